import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.errors import HearthError
from hearth.topics import Mark
from privacy.budgets import PATHS, SEALED, TEN, budget, page_counts, thresholds, topics

FREE = Mark(sensitivity=0)


def test_an_interest_is_an_unsealed_topic_with_three_pages_of_its_own():
    pages = {"A": 3, "A/0/0": 2, "A/0/1": 2, "B/0/0": 7, "C/0": 5, "D/0/0": 9, "Gone": 9, "": 9}
    assert budget(pages, marks={"C": Mark(sealed=True)}).interests == {"A": 3, "B/0/0": 7}


@pytest.mark.parametrize(
    ("told", "marks", "charges"),
    [
        pytest.param({}, {}, {"B/0/0": 1}, id="an interest"),
        pytest.param({}, {}, {"A/2": 1, "A/2/0": 1}, id="an inner interest, then one below"),
        pytest.param({}, {}, {"B/0": 0.25, "C": 0.25}, id="ancestors"),
        pytest.param({}, {}, {"A/0": 2 / 5}, id="a parent of many interests"),
        pytest.param({"B/0/0": 1}, {}, {"B/0/0": 0}, id="a repeat"),
        pytest.param({"B/0/0": 1}, {}, {"B/0": 0.25}, id="a told topic's parent is no repeat"),
        pytest.param({"A/0": 0.25}, {}, {"A/0/0": 1, "A/0/1": 1}, id="under a told parent"),
        pytest.param({}, {"B": Mark(sensitivity=3)}, {"B/0/0": 3, "A/0/0": 1}, id="raised"),
        pytest.param({}, {"B": Mark(sensitivity=0.1)}, {"B/0/0": 0.25}, id="lowered"),
        pytest.param({}, {"B": FREE}, {"B/0/0": 0, "B/1": 0, "B": 0}, id="a free branch"),
        pytest.param(
            {},
            {"B": FREE, "B/0/0": Mark(sensitivity=1)},
            {"B": 0.25, "B/1/0": 0},
            id="not free above a sensitive interest",
        ),
        pytest.param(
            {"B/0/0": 1},
            {"A/0/0": FREE},
            {"A/0/0": 1 / 5},
            id="a free topic pays for the parent that it gives away",
        ),
    ],
)
def test_charges(told, marks, charges):
    assert budget(told=told, marks=marks).charge(charges) == pytest.approx(charges)


def test_a_topic_named_twice_pays_once_and_asking_spends_nothing():
    ten = budget()
    assert ten.charge(["A/0/0", "A/0/0"]) == pytest.approx({"A/0/0": 1})
    assert ten.charge(["A/0"]) == budget().charge(["A/0"])
    assert ten.risk == 0


@pytest.mark.parametrize("topic", ["Gone", "", "A/2/*"])
def test_only_taxonomy_topics_have_a_charge(topic):
    with pytest.raises(HearthError, match="no topic"):
        budget().charge([topic])


@pytest.mark.parametrize(
    ("pages", "told", "risk"),
    [
        (None, {}, 0),
        ({}, {}, 0),
        ({}, {"A": 0}, 0),
        ({}, {"A": 0.25}, 1),
        (None, {"A/0/0": 1, "B": 0.25}, 0.125),
        (None, {"D/0/0": 1, "C/3/3": 1, "Gone/Away": 1}, 0.3),
    ],
)
def test_risk(pages, told, risk):
    assert budget(pages, told).risk == risk


@pytest.mark.parametrize(
    ("named", "told", "threshold", "fits"),
    [
        (["A/0/0"], {}, 0.1, True),
        (["A/0/0"], {}, 0.099, False),
        (["A/0/0", "B"], {}, 0.1, False),
        (["A/0/0"], {"B": 0.25}, 0.1, False),
        (["A/0/0"], {"A/0/0": 1}, 0.1, True),
        (["A/0/0"], {"A/0/0": 1, "B": 0.25}, 0.1, False),
        (["A/0/0"], {"Gone": 1, "D/0/0": 1}, 0.3, True),
        (["D/0/0"], {"D/0/0": 1}, 1, False),
        (["C/3/3"], {"C/3/3": 1}, 1, False),
        (["A/2/1"], {}, 1, False),
        (["Gone"], {}, 1, False),
        ([""], {}, 1, False),
    ],
)
def test_fits(named, told, threshold, fits):
    assert budget(told=told).fits(named, threshold) is fits


def test_not_even_a_free_topic_fits_a_threshold_of_zero():
    free = budget(marks={"B": FREE})
    assert free.fits(["B"], 1e-9)
    assert not free.fits(["B"], 0)


def test_the_sealed_parent_of_an_unsealed_interest_is_never_named():
    opened = budget({"D/0/0": 3}, marks={"D/0/0": Mark(sealed=False)})
    assert opened.affordable(1) == [("D/0/0", pytest.approx(1))]


def test_affordable():
    four = budget(dict.fromkeys(["A/0/0", "B/0/0", "C/0/0", "C/1/0"], 3), {"A/0/0": 1})
    ancestors = dict.fromkeys(["A", "A/0", "B", "B/0", "C", "C/0", "C/1"], 0.25)
    assert dict(four.affordable(0.4)) == ancestors | {"A/0/0": 0}
    assert four.affordable(0.25) == [("A/0/0", 0)]


@given(page_counts, thresholds)
def test_sealed_pages_change_nothing(pages, threshold):
    without = budget({topic: n for topic, n in pages.items() if topic not in SEALED}, {"A": 0.25})
    with_them = budget(pages | dict.fromkeys(SEALED, 50), {"A": 0.25})
    assert with_them.risk == without.risk
    assert with_them.affordable(threshold) == without.affordable(threshold)


@given(page_counts, thresholds, st.permutations(PATHS))
def test_no_run_of_hints_names_more_than_the_threshold_share(pages, threshold, wanted):
    told = {}
    for topic in wanted:
        if (now := budget(pages, told)).fits([topic], threshold):
            told |= now.charge([topic])
    end = budget(pages, told)
    assert end.risk <= threshold + 1e-9
    assert len(told.keys() & end.interests.keys()) <= threshold * len(end.interests) + 1e-9


@given(st.dictionaries(topics, st.just(0.25), max_size=6), st.floats(1, 1000))
def test_raising_one_branch_makes_no_interest_and_no_other_branch_cheaper(told, sensitivity):
    before = budget(told=told)
    after = budget(told=told, marks={"B": Mark(sensitivity=sensitivity)})
    assert after.risk == before.risk
    for topic in [*TEN, "A", "A/0", "C/0"]:
        assert after.charge([topic])[topic] >= before.charge([topic])[topic] - 1e-9
