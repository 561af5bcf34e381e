from itertools import pairwise

import numpy as np
import pytest

from benchmarks.feedback import (
    ATTENTIONS,
    TASTES,
    ResultList,
    has_engines_order,
    reciprocal_rank,
    simulate,
)
from hearth.ranking.adaptation import FEWEST_CLICKS, ClickModel
from hearth.ranking.model import PERSONAL_SIGNALS, SIGNALS
from hearth.store.impressions import Impression, ShownResult

DEFAULTS = dict.fromkeys(PERSONAL_SIGNALS, 1)
each_kind_of_attention = pytest.mark.parametrize("seed", range(len(ATTENTIONS)))


@pytest.fixture(scope="module")
def lists():
    """Twenty results, of which a few are on favourite sites and a few are like pages read."""
    chance, made = np.random.default_rng(0), []
    for _ in range(200):
        is_favourite, is_alike = chance.random((2, 20)) < 0.12
        contributions = np.zeros((20, len(SIGNALS)))
        contributions[:, 0] = -np.log(np.arange(1, 21))
        contributions[:, SIGNALS.index("site heat")] = is_favourite * chance.uniform(0.5, 2, 20)
        contributions[:, SIGNALS.index("reading")] = is_alike * chance.uniform(0, 4, 20)
        made.append(ResultList(contributions, is_favourite))
    return made


@each_kind_of_attention
def test_who_prefers_the_engines_order_gets_it_back(lists, seed):
    *_, model = simulate(lists, TASTES["engine"], seed, every=10)
    assert not has_engines_order(lists, DEFAULTS)
    assert has_engines_order(lists, model.multipliers)
    assert model.comparison().verdict == "engine"
    assert model.multipliers["ratings"] == model.multipliers["circles"] == 1


@each_kind_of_attention
def test_who_has_favourite_sites_gains(lists, seed):
    taste = TASTES["favourite sites"]
    *_, model = simulate(lists, taste, seed, every=10)
    before, after = (reciprocal_rank(lists, taste, m) for m in (DEFAULTS, model.multipliers))
    assert after > 1.1 * before
    assert model.comparison().verdict == "hearth"


@each_kind_of_attention
def test_who_clicks_by_position_alone_changes_nothing(lists, seed):
    for model in simulate(lists, TASTES["random"], seed, searches=300, every=30):
        assert model.multipliers == DEFAULTS
        assert model.comparison().verdict == "unclear"


@pytest.mark.parametrize("taste", TASTES)
def test_no_single_click_reverses_the_verdict(lists, taste):
    verdicts = [m.comparison().verdict for m in simulate(lists, TASTES[taste], 0, searches=40)]
    assert {"hearth", "engine"} not in map(set, pairwise(verdicts))


def test_a_few_clicks_change_nothing_however_telling():
    lifted = [ShownResult(rank, rank + 1, [-5.0, 20.0]) for rank in range(1, 50)]
    last = Impression(["engine", "reading"], [*lifted, ShownResult(50, 1, [0, 0])], chosen=49)
    model = ClickModel([last] * (FEWEST_CLICKS - 1))
    assert (model.multipliers, model.comparison().verdict) == (DEFAULTS, "unclear")


def test_one_contrary_click_does_not_outweigh_the_others():
    signals = ["engine", "reading"]
    rest = [ShownResult(rank, rank - 1, [-np.log(rank - 1), 0]) for rank in range(2, 31)]
    lifted = ShownResult(1, 30, [-3.4, 7])
    pleased = Impression(signals, [lifted, *rest], chosen=0)
    in_engines_order = Impression(signals, [*rest, lifted], chosen=0)
    model = ClickModel([pleased] * 12 + [in_engines_order])
    assert model.multipliers["reading"] >= 1
    assert model.comparison().gain >= 0
