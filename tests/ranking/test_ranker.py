"""Ranking as a search sees it, on a real profile with the real encoder."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from hearth.engines import Result
from hearth.learning.forgetting import Target, forget
from hearth.profile import Profile
from hearth.ranking.model import PERSONAL_SIGNALS, SIGNALS
from hearth.ranking.ranker import Ranker
from hearth.store import marks
from hearth.topics import Mark
from readers import (
    BREAD,
    CARS,
    CAT_RESULTS,
    CATS,
    ENGINE_ORDER,
    JAGUAR,
    SPORTS_CARS,
    WILDLIFE,
    Person,
    listed,
    sites,
)

GIT = "rebase", "stash", "merge", "checkout", "switch", "bisect"


@pytest.mark.parametrize("method", ["hearth", "classic"])
def test_an_empty_profile_keeps_the_engines_order_and_says_nothing(person, method):
    person.profile.config.update({"ranking.method": method})
    ranked = person.searches()
    assert [(r.engine_rank, r.heat, r.why) for r in ranked] == [(n, 0, []) for n in range(1, 11)]


def test_unrelated_reading_changes_nothing(person):
    person.reads(BREAD)
    ranked = person.searches()
    assert sites(ranked) == ENGINE_ORDER
    assert not any(r.why for r in ranked)


def test_the_readers_sense_comes_first_with_reasons(naturalist):
    first, second, *rest = ranked = naturalist.searches()
    assert set(sites(ranked)[:2]) == CAT_RESULTS
    assert first.why[0] == "You read about Wildlife"
    assert first.why[1] in [f"Like “{title}”, which you read" for title, _ in CATS]
    assert first.like_url.startswith("https://read.example/")
    assert 1 >= second.heat > 0.5 > max(r.heat for r in rest)
    assert not any(r.why for r in rest)


def test_without_a_model_terms_and_heat_rank(person):
    person.models.problem = "There is no model."
    person.reads([*CATS, *BREAD, ("Jaguar tracks", "The big cat hunts prey in the rainforest.")])
    assert person.models.current() is None
    assert set(sites(person.searches())[:3]) == {*CAT_RESULTS, ENGINE_ORDER[0]}


def test_classic_lifts_the_hierarchys_terms_but_not_muted_ones(naturalist):
    naturalist.profile.config.update({"ranking.method": "classic"})
    assert sites(naturalist.searches()).index("zoo") < ENGINE_ORDER.index("zoo")
    marks.write(naturalist.profile.db, "Science", Mark(muted=True))
    assert sites(naturalist.searches()) == ENGINE_ORDER


@pytest.mark.parametrize(
    ("lens", "cats_lead"),
    [
        ({"only": "Science"}, True),
        ({"only": "Science/Bio"}, False),
        ({"only": "Transport"}, False),
        ({"without": WILDLIFE}, False),
        ({"without": "Transport"}, True),
    ],
)
def test_lenses(naturalist, lens, cats_lead):
    naturalist.reads(CARS, SPORTS_CARS)
    assert (set(sites(naturalist.searches(**lens))[:2]) == CAT_RESULTS) == cats_lead


def test_muted_pages_never_count(naturalist):
    marks.write(naturalist.profile.db, "Science", Mark(muted=True))
    assert sites(naturalist.searches()) == ENGINE_ORDER


def test_multipliers_scale_a_signal_and_zero_gives_the_engines_order_back(naturalist):
    weak, strong = (naturalist.searches(multipliers={"reading": m})[0] for m in (0.5, 1.5))
    assert 0 < weak.heat < strong.heat
    ranked = naturalist.searches(multipliers=dict.fromkeys(PERSONAL_SIGNALS, 0))
    assert sites(ranked) == ENGINE_ORDER
    assert not any(r.why or r.heat for r in ranked)


def test_the_order_is_that_of_the_summed_contributions(naturalist):
    ranked = naturalist.searches()
    scores = [sum(r.contributions.values()) for r in ranked]
    assert scores == sorted(scores, reverse=True)
    assert tuple(ranked[0].contributions) == SIGNALS
    assert max(SIGNALS, key=ranked[0].contributions.get) == "reading"


@pytest.mark.parametrize(("rating", "direction"), [(1, -1), (-1, 1)])
def test_what_circles_think_moves_a_result(person, rating, direction):
    def ratings(results):
        return [rating * (result == JAGUAR[5]) for result in results]

    assert (sites(person.searches(circle_ratings=ratings)).index("garage") - 5) * direction > 0


def test_a_page_without_vectors_is_ranked_with_the_rest(naturalist):
    scoring = naturalist.begins()
    scoring.add(JAGUAR[:3], None)
    naturalist.adds(scoring, JAGUAR[3:])
    scoring.add(listed("late.example/|Jaguar keyrings|Gifts for drivers."), None)
    ranked = scoring.finish()
    assert (set(sites(ranked)[:2]), len(ranked)) == (CAT_RESULTS, 11)


@pytest.mark.parametrize("has_vectors", [True, False])
def test_a_page_asked_for_by_name_stays_first(person, has_vectors):
    read = [(f"git-{name} Documentation", f"Use git {name} on a branch.") for name in GIT]
    person.reads(read, site="git")
    scoring = person.begins("git worktree")
    results = listed(
        "git.example/worktree|git-worktree Documentation|Manage multiple working trees.",
        *(f"blog-{name}.example/|Git {name} tips|Use git {name} in a worktree." for name in GIT),
    )
    person.adds(scoring, results) if has_vectors else scoring.add(results, None)
    assert scoring.finish()[0].engine_rank == 1


def test_sealed_pages_help_the_order_and_are_named_only_for_a_sealed_query(naturalist):
    naturalist.visits(JAGUAR[7].url, "Jaguar facts", JAGUAR[7].content, WILDLIFE, query="jaguar")
    naturalist.learns()
    marks.write(naturalist.profile.db, WILDLIFE, Mark(sealed=True))
    quiet, frank = (naturalist.searches(query_is_sealed=sealed) for sealed in (False, True))
    assert sites(quiet) == sites(frank)
    assert set(sites(quiet)[:2]) == CAT_RESULTS
    assert not any(r.why or r.visited for r in quiet)
    assert [(r.result, r.why[0]) for r in frank if r.visited] == [
        (JAGUAR[7], "You chose this before")
    ]


@pytest.mark.parametrize("method", ["hearth", "classic"])
def test_a_result_chosen_twice_comes_first(naturalist, method):
    naturalist.profile.config.update({"ranking.method": method})
    for _ in range(2):
        naturalist.chooses("garage", query="Jaguar ")
    first = naturalist.searches()[0]
    assert (sites([first]), first.visited, first.why[0]) == (
        ["garage"],
        True,
        "You chose this before",
    )


def test_a_page_already_read_is_scored_on_its_stored_text(naturalist):
    blank = Result("https://blank.example/", "Home", "Turn on scripts to see this page.")

    def heat():
        return next(r.heat for r in naturalist.searches([*JAGUAR, blank]) if r.result == blank)

    assert heat() < 0.25
    naturalist.visits(blank.url, "Jaguars", "A spotted big cat and rainforest predator.", WILDLIFE)
    naturalist.learns()
    assert heat() > 0.75


def test_hinted_results_follow_the_bare_ones_and_can_lead(naturalist):
    scoring = naturalist.begins()
    naturalist.adds(scoring, JAGUAR[:4])
    naturalist.adds(scoring, [JAGUAR[7]], hinted=True)
    naturalist.adds(scoring, JAGUAR[4:7])
    first = scoring.finish()[0]
    assert (first.result, first.hinted, first.engine_rank) == (JAGUAR[7], True, 8)


def test_the_order_does_not_depend_on_how_results_arrive(naturalist):
    scoring = naturalist.begins()
    assert (scoring.finish(), scoring.senses()) == ([], [])
    for start in range(0, 13, 3):
        naturalist.adds(scoring, JAGUAR[start : start + 3])
        scoring.finish()
    assert sites(scoring.finish()) == sites(naturalist.searches())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("query", ["jaguar", "the", "東京", 'C++ "', ""])
@pytest.mark.parametrize(
    "texts", [[""], ["", ""], ["same", "same", "same"], ["東京のラーメン", "ЖЕЛЕЗО", "cat " * 9999]]
)
def test_odd_lists_are_ranked_whole(naturalist, query, texts):
    results = [Result(f"https://r{n}.example/", text, text) for n, text in enumerate(texts)]
    scoring = naturalist.begins(query)
    naturalist.adds(scoring, results)
    ranked = scoring.finish()
    assert {r.result for r in ranked} == set(results)
    assert all(0 <= r.heat <= 1 and r.sense < len(scoring.senses()) for r in ranked)


def test_senses_come_from_the_results_alone(person):
    def grouped():
        scoring = person.begins()
        person.adds(scoring, JAGUAR)
        ranked, labels = scoring.finish(), scoring.senses()
        return {site: labels[r.sense] for site, r in zip(sites(ranked), ranked, strict=True)}

    senses = grouped()
    assert "cat" in senses["zoo"]
    assert senses["wild"] == senses["zoo"] != senses["dealer"] == senses["motoring"]
    person.reads(CATS + CARS)
    assert grouped() == senses


@pytest.mark.parametrize(
    ("query", "has_been_there", "stays"),
    [("jaguar", False, False), ("jaguar", True, True), ("www.jaguar.example", False, True)],
)
def test_the_way_to_a_site_stays_first(naturalist, query, has_been_there, stays):
    if has_been_there:
        naturalist.reads([("Sign in", "")], site="jaguar")
    ranked = naturalist.searches([JAGUAR[2], *JAGUAR[3:]], query=query)
    assert (sites(ranked)[0] == "jaguar") == stays


def test_on_one_subject_the_engines_first_result_stays_near_the_top(naturalist):
    texts = [
        "Species profile of the wild cat: size, weight, range and lifespan.",
        *(text for _, text in CATS),
        *(JAGUAR[n].content for n in (7, 9)),
    ]
    results = [Result(f"https://r{n}.example/", "Panthera", text) for n, text in enumerate(texts)]
    assert "r0" in sites(naturalist.searches(results, query="panthera"))[:3]


def test_site_heat_starts_at_choices_and_reaches_related_neighbours(person):
    for site, title in [
        ("next", "How a car mechanic replaces worn brakes"),
        ("astray", "Knitting socks"),
    ]:
        person.visits(f"https://{site}.example/", title, topic=SPORTS_CARS, referrer=JAGUAR[5].url)
    person.visits(JAGUAR[5].url, "", links=("https://never-read.example/",))
    person.chooses("garage", query="jaguar repairs")
    same, similar = (person.top_sites(query) for query in ("jaguar repairs", "repairs"))
    assert [s.site for s in same] == ["garage.example", "next.example"]
    assert same[0].heat > similar[0].heat > 0
    assert person.top_sites("sourdough") == []


def test_top_sites_are_those_that_the_query_reaches_whatever_is_rated(naturalist):
    naturalist.reads(BREAD, site="bakery")
    naturalist.rates("bakery", 5)
    [plain] = naturalist.top_sites("big cats")
    naturalist.rates("read", 5)
    naturalist.searches()
    [liked] = naturalist.top_sites("big cats")
    assert plain.site == liked.site == "read.example"
    assert liked.heat > plain.heat


@pytest.mark.parametrize(
    ("sealed", "why"), [(False, ["You rated arcade.example 5 of 5"]), (True, [])]
)
def test_a_result_that_a_rating_lifts_says_so_unless_that_is_sealed(person, sealed, why):
    person.reads(BREAD, WILDLIFE, site="arcade")
    person.rates("arcade", 5)
    marks.write(person.profile.db, WILDLIFE, Mark(sealed=sealed))
    assert [r.why[-1:] for r in person.searches()[:6] if r.result == JAGUAR[8]] == [why]


def test_results_unlike_the_reading_keep_the_engines_order(naturalist):
    rest = [r.engine_rank for r in naturalist.searches() if not r.heat]
    assert len(rest) > 3
    assert rest == sorted(rest)


def test_a_site_with_mostly_sealed_pages_shows_only_when_asked(person):
    marks.write(person.profile.db, "Science", Mark(sealed=True))
    person.reads(CARS, SPORTS_CARS)
    for page, topic in zip(CATS, ["Science", "Science/Biology", WILDLIFE], strict=True):
        person.reads([page], topic)
    assert person.top_sites("porsche") == []
    assert [s.site for s in person.top_sites("porsche", asked=True)] == ["read.example"]


@pytest.mark.parametrize(("rating", "direction"), [(5, -1), (1, 1)])
def test_ratings_warm_or_cool_a_site_and_its_neighbours(person, rating, direction):
    person.visits("https://hub.example/", "Links", links=(JAGUAR[8].url,))
    person.learns()
    before = sites(person.searches()).index("arcade")
    person.rates("hub", rating)
    assert (sites(person.searches()).index("arcade") - before) * direction > 0


def test_what_another_process_learns_or_forgets_shows_at_once(person, folders):
    assert sites(person.searches()) == ENGINE_ORDER
    with closing(Profile.open(folders)) as other:
        Person(other).reads(CATS + CARS[:1] + CARS, WILDLIFE)
        assert sites(person.searches()) != ENGINE_ORDER
        assert person.ranker.clusters()
        forget(other, Target(site="read.example"))
    assert sites(person.searches()) == ENGINE_ORDER
    assert person.ranker.clusters() == []


def test_vectors_of_another_model_do_not_count(naturalist):
    naturalist.profile.db.run("UPDATE filings SET model = 'another'")
    assert sites(Person(naturalist.profile).searches()) == ENGINE_ORDER


def test_maintaining_an_unchanged_profile_writes_nothing(naturalist):
    version = naturalist.profile.db.version()
    Ranker(naturalist.profile, naturalist.models).maintain()
    assert naturalist.profile.db.version() == version


def test_searches_run_while_pages_are_learned(naturalist):
    with ThreadPoolExecutor(3) as threads:
        learning = threads.submit(naturalist.reads, [(f"Loaf {n}", "Bake it.") for n in range(30)])
        leaders = set(threads.map(lambda _: sites(naturalist.searches())[0], range(10)))
        learning.result()
    assert leaders <= CAT_RESULTS
