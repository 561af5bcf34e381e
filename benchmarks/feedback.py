"""Learning from clicks, with simulated users who look mostly at the top of the page.

The result lists and what each signal says of them come from the real ranker, on real people's
histories. Only the clicks are simulated.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from benchmarks import load
from benchmarks.ranking.replay import Replay
from benchmarks.ranking.searches import regulars
from hearth.ranking.adaptation import ClickModel
from hearth.ranking.model import SIGNALS, Multipliers
from hearth.ranking.term_space import Matrix
from hearth.store.impressions import KEPT_IMPRESSIONS, Impression, ShownResult
from hearth.text.urls import site_of

PEOPLE, USERS, SEARCHES = 30, 20, 100
FAVOURITE_PAGES = 2  # a site is a favourite from so many pages in the history


class ResultList(NamedTuple):
    """In the engine's order."""

    contributions: Matrix  # result × signal
    is_favourite: Matrix

    def order(self, multipliers: Multipliers) -> Matrix:
        scores = self.contributions @ [multipliers.get(signal, 1) for signal in SIGNALS]
        return np.argsort(-scores, kind="stable")


Taste = Callable[[ResultList], Matrix]  # how much each result appeals, once it is looked at
Attention = Callable[[Matrix], Matrix]  # the chance that each position is looked at

TASTES: dict[str, Taste] = {
    "engine": lambda listed: 1 / np.arange(1, len(listed.is_favourite) + 1),
    "favourite sites": lambda listed: 1 + 19 * listed.is_favourite,
    "random": lambda listed: np.ones(len(listed.is_favourite)),
}
# Only the first of these is among the curves that the click model knows.
ATTENTIONS: tuple[Attention, ...] = (
    lambda position: 1 / position,
    lambda position: 0.75**position + 0.02,
    lambda position: np.where(position <= 10, 1, 0.1) / np.log2(1 + position),
    lambda position: position**-1.3,
)


def simulate(
    lists: Sequence[ResultList], taste: Taste, seed: int, searches: int = SEARCHES, every: int = 1
) -> Iterator[ClickModel]:
    """One user's model, fitted again after `every` clicks. Each list is ranked by the latest."""
    chance, attention = np.random.default_rng(seed), ATTENTIONS[seed % len(ATTENTIONS)]
    clicks: list[Impression] = []
    multipliers: Multipliers = {}
    for number in range(1, searches + 1):
        listed = lists[chance.integers(len(lists))]
        order = listed.order(multipliers).tolist()
        odds = taste(listed)[order] * attention(np.arange(1.0, len(order) + 1))
        shown = [
            ShownResult(rank, i + 1, listed.contributions[i].tolist())
            for rank, i in enumerate(order, 1)
        ]
        chosen = int(chance.choice(len(order), p=odds / odds.sum()))
        clicks.append(Impression(list(SIGNALS), shown, chosen))
        if number % every == 0:
            model = ClickModel(clicks[-KEPT_IMPRESSIONS:])
            multipliers = model.multipliers
            yield model


def reciprocal_rank(lists: Sequence[ResultList], taste: Taste, multipliers: Multipliers) -> float:
    """Of the result that the user would choose if they looked at all."""
    appeals = (taste(listed)[listed.order(multipliers)] for listed in lists)
    return fmean(
        (appeal / appeal.sum()) @ (1 / np.arange(1, len(appeal) + 1)) for appeal in appeals
    )


def has_engines_order(lists: Sequence[ResultList], multipliers: Multipliers) -> bool:
    return all((np.diff(listed.order(multipliers)) > 0).all() for listed in lists)


def real_lists(data: Path) -> list[ResultList]:
    everyone = regulars(load(data, "people"), load(data, "directory"))
    lists = []
    with TemporaryDirectory() as folder:
        replay = Replay(Path(folder))
        for person in islice(everyone, 0, 2 * PEOPLE, 2):  # every other one is a drawn variation
            pages = Counter(site_of(visit.url) for visit in person.history)
            for _, scoring in replay.searches(person, "with vectors", as_served=True):
                ranked = sorted(scoring.finish(), key=lambda one: one.engine_rank)
                parts = [[one.contributions[signal] for signal in SIGNALS] for one in ranked]
                read = np.array([pages[site_of(one.result.url)] for one in ranked])
                lists.append(ResultList(np.array(parts), read >= FAVOURITE_PAGES))
    return lists


def measure(lists: Sequence[ResultList], taste: Taste, seeds: range) -> dict[str, Any]:
    finals, verdicts, flips, ever_changed, ever_judged = [], [], 0, 0, 0
    for seed in seeds:
        steps = [(m.multipliers, m.comparison().verdict) for m in simulate(lists, taste, seed)]
        finals.append(steps[-1][0])
        verdicts.append(steps[-1][1])
        flips += sum({a[1], b[1]} == {"hearth", "engine"} for a, b in pairwise(steps))
        ever_changed += any(set(multipliers.values()) != {1} for multipliers, _ in steps)
        ever_judged += any(verdict != "unclear" for _, verdict in steps)
    return {
        "reciprocal rank": {
            "engine": reciprocal_rank(lists, taste, dict.fromkeys(SIGNALS[1:], 0)),
            "defaults": reciprocal_rank(lists, taste, {}),
            "adapted": fmean(reciprocal_rank(lists, taste, final) for final in finals),
        },
        "users with the engine's order": sum(has_engines_order(lists, final) for final in finals),
        "users whose weights ever changed": ever_changed,
        "users who ever had a verdict": ever_judged,
        "last verdicts": Counter(verdicts),
        "clicks that reversed a verdict": flips,
    }


def run(data: Path) -> dict[str, Any]:
    lists = real_lists(data)
    figures = {name: measure(lists, taste, range(USERS)) for name, taste in TASTES.items()}
    return {"lists": len(lists), "users": USERS, "searches": SEARCHES} | figures
