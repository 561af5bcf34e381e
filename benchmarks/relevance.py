"""Ranking quality on ordinary and on ambiguous searches, with each signal switched off in turn.

Every figure is cross-validated: a search is ranked by a model that was fitted without its person
(for regulars and sittings) or without its query (for the rest). No hints are sent.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

import numpy as np

from benchmarks.ranking.fitting import Examples, fit, observe_all
from benchmarks.ranking.replay import Replay, everyone
from benchmarks.ranking.searches import Person, Search
from hearth.ranking.model import Model, Signal, Variant
from hearth.ranking.scoring import Scoring

FOLDS = 4
FITTED_SIGNALS: tuple[Signal, ...] = "site heat", "sitting", "reading", "clusters"


def run(data: Path) -> dict[str, Any]:
    """Per method and measure: the mean, and its 95% interval."""
    people = everyone(data)
    with TemporaryDirectory() as folder:
        replay = Replay(Path(folder))
        models = {
            variant: _cross_validated(observe_all(replay, people, variant))
            for variant in get_args(Variant)
        }
        return figures(_orders(replay, people, models))


def figures(orders: Iterator[tuple[str, Search, list[int]]]) -> dict[str, Any]:
    rows: dict[str, Any] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for method, search, order in orders:
        for measure, value in _measures(search, order).items():
            rows[method][measure][search.group].append(value)
    return {name: {m: _summary(groups) for m, groups in row.items()} for name, row in rows.items()}


def _fold(search: Search) -> int:
    return zlib.crc32(search.group.encode()) % FOLDS


def _cross_validated(examples: Examples) -> list[Model]:
    """For each fold, a model that has not seen it."""
    folds = np.array([_fold(search) for search in examples.searches])
    return [fit(examples, np.flatnonzero(folds != fold)) for fold in range(FOLDS)]


def _orders(
    replay: Replay, people: Sequence[Person], models: dict[Variant, list[Model]]
) -> Iterator[tuple[str, Search, list[int]]]:
    """Each method's order for each of the reported searches."""

    def order(search: Search, scoring: Scoring, off: Signal | None = None) -> list[int]:
        ranked = scoring.finish({off: 0} if off else None, models[scoring.variant][_fold(search)])
        return [one.engine_rank - 1 for one in ranked]

    for person in people:
        if not any(isinstance(step, Search) and step.is_reported for step in person.steps):
            continue
        served = partial(replay.searches, person, as_served=True)
        for search, scoring in served("with vectors"):
            yield "the engine's order", search, list(range(len(search.results)))
            yield "Hearth", search, order(search, scoring)
            for signal in FITTED_SIGNALS:
                yield f"no {signal}", search, order(search, scoring, signal)
        for search, scoring in served("terms alone"):
            yield "no encoder", search, order(search, scoring)
        for search, scoring in served("other languages"):
            yield "other languages", search, order(search, scoring)
        for search, scoring in served("with vectors", method="classic"):
            yield "classic", search, order(search, scoring)


def _measures(search: Search, order: list[int]) -> dict[str, float]:
    grades = [search.grades[position] for position in order]
    match search.kind:
        case "by name":
            return {"by name, first": order[0] == 0, "by name, in top 3": 0 in order[:3]}
        case "no interest":
            kept = sum(position < 10 for position in order[:10]) / 10
            return {"no interest, first in top 3": 0 in order[:3], "no interest, top 10 kept": kept}
        case "regulars":
            return {"regulars, reciprocal rank": 1 / (1 + grades.index(1)) if 1 in grades else 0}
    return {f"{search.kind}, nDCG@10": _gain(grades) / _gain(search.best_grades)}


def _gain(grades: list[int]) -> float:
    return sum((2**grade - 1) / math.log2(place + 2) for place, grade in enumerate(grades[:10]))


def _summary(groups: dict[str, list[float]]) -> dict[str, float]:
    """The bootstrap draws whole people or queries, as their searches are not independent."""
    sums, sizes = np.array([(sum(values), len(values)) for values in groups.values()]).T
    drawn = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.percentile(sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), [2.5, 97.5])
    return {"mean": float(sums.sum() / sizes.sum()), "low": float(low), "high": float(high)}
