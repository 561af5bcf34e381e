import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.learning.intake import record
from hearth.recommend.feedback import TUNING, insights, learn_strength, strength
from hearth.store.visits import ClickRanks
from hearth.visit import Visit, moment

MONDAY = 1_704_067_200  # 1 January 2024


@pytest.mark.parametrize(
    ("ranks", "low", "high"),
    [
        ([], 1, 1),
        ([(3, 3)] * 100, 1, 1),
        ([(1, 30)] * 3, 1, 1.05),
        ([(1, 30)] * 300, 1.4, 1.5),
        ([(12, 1)] * 50, 0.5, 0.6),
    ],
)
def test_strength_follows_the_evidence(ranks, low, high):
    assert low <= learn_strength([ClickRanks(0, *pair) for pair in ranks]) <= high


@given(st.lists(st.builds(ClickRanks, st.just(0), st.integers(1, 10_000), st.integers(1, 10_000))))
def test_strength_stays_in_bounds(choices):
    assert 0.5 < learn_strength(choices) < 1.5


def test_choosing_by_position_alone_teaches_nothing():
    dice, places = random.Random(0), range(1, 51)
    shown = dice.choices(places, [1 / place for place in places], k=5000)
    choices = [ClickRanks(0, rank, dice.choice(places)) for rank in shown]
    assert sum(c.rank for c in choices) < sum(c.engine_rank for c in choices) / 2
    assert learn_strength(choices) == pytest.approx(1, abs=0.05)


def test_weeks_and_the_switch(hearth, profile):
    days = [(0, 1, 9), (6, 3, 11), (7, 2, 4), (8, None, None)]
    for day, rank, engine_rank in days:
        at = moment(MONDAY + 86_400 * day)
        record(
            profile,
            [Visit("https://a.example/", None, None, at, rank=rank, engine_rank=engine_rank)],
        )
    found = insights(profile.db)
    weeks = [(str(week.start), week.choices, week.hearth, week.engine) for week in found.weeks]
    assert weeks == [("2024-01-01", 2, 2, 10), ("2024-01-08", 1, 2, 4)]
    assert (found.choices, found.hearth, found.engine) == (3, 2, 8)
    assert strength(hearth.profile.db) == found.strength > 1
    TUNING.set(profile.db, False)
    assert strength(hearth.profile.db) == 1
