import pytest

from hearth.actions.word_groups import showable, visible_clusters, word_groups
from hearth.privacy.visibility import Visibility
from hearth.topics import Mark, Policy
from hearth.uih.hierarchy import Cluster
from hearth.visit import Visit
from privacy.world import learn


def cluster(word, topics, *children):
    return Cluster([word], list(range(len(topics))), topics, list(children))


def outline(groups):
    return {group.words[0]: outline(group.children) for group in groups}


CLUSTERS = [
    cluster(
        "diet",
        ["Food", "Food", "Health"],
        cluster("insulin", ["Health"]),
        cluster("bread", ["Food", None], cluster("yeast", ["Food"])),
    ),
    cluster("chess", ["Games"], cluster("chess", ["Games"], cluster("gambit", ["Games"]))),
]
CHESS = {"chess": {"gambit": {}}}


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ({}, {"bread": {"yeast": {}}} | CHESS),
        ({"Food": Mark(sealed=True)}, CHESS),
        ({"Health": Mark(sealed=False)}, {"diet": {"bread": {"yeast": {}}, "insulin": {}}} | CHESS),
    ],
)
def test_one_sealed_page_hides_a_group_but_not_its_open_parts(taxonomy, marks, expected):
    policy = Policy(taxonomy, marks)
    assert outline(word_groups(showable(CLUSTERS, Visibility(policy, None)), policy)) == expected


def test_a_group_says_what_it_rests_on(taxonomy):
    groups = word_groups(CLUSTERS, Policy(taxonomy, {}))
    assert [(g.pages, g.topic, g.sealed) for g in groups] == [
        (3, "Food", True),
        (1, "Games", False),
    ]


def test_a_doubtful_page_is_left_out_of_its_group_and_does_not_hide_it(hearth):
    titles = [f"Chess openings: gambit, bishop and knight, part {n}" for n in range(3)]
    titles += [f"Espresso grinder, beans and milk frother, part {n}" for n in range(3)]
    titles += ["Wie man mit dem Gambit und dem Bishop in Chess immer gewinnen kann"]
    learn(hearth, [Visit(f"https://a.example/{n}", title) for n, title in enumerate(titles)])
    hearth.ranker.maintain()

    def chess(asked):
        visibility = hearth.visibility(asked=asked)
        groups = word_groups(visible_clusters(hearth.ranker, visibility), visibility.policy)
        return [(g.pages, g.sealed) for g in groups if "gambit" in " ".join(g.words)]

    assert (chess(asked=False), chess(asked=True)) == ([(3, False)], [(4, False)])
