"""What the user's choices say about Hearth's order: how strongly to personalise, and the trend."""

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from statistics import fmean

import msgspec

from hearth.store import Database, visits
from hearth.store.preferences import Preference
from hearth.store.visits import ClickRanks
from hearth.visit import moment

TUNING = Preference("tune strength", bool, True)

REACH = 0.5  # the strength stays within this of 1
RECENT = 500  # choices that it is learned from
CAUTION = 30.0  # the weight of imagined choices that favour neither order
DEEPEST = 50  # a choice from further down weighs no more than one from here
PLOTTED, WEEKS = 20_000, 26


class Week(msgspec.Struct, frozen=True):
    start: date
    choices: int
    hearth: float  # the mean rank of the chosen results
    engine: float


class Insights(msgspec.Struct, frozen=True):
    choices: int
    hearth: float | None
    engine: float | None
    weeks: list[Week]
    tuning: bool
    strength: float
    why: str


def strength(db: Database) -> float:
    return learn_strength(visits.newest_ranks(db, RECENT)) if TUNING.get(db) else 1.0


def learn_strength(choices: Sequence[ClickRanks]) -> float:
    """Above 1 if the choices favour Hearth's order over the engine's, and below if not.

    Whatever is on top gets chosen, good or not. Taking the chance of being looked at as 1 / rank,
    each choice's gain is divided by that chance, so choosing by position alone gains nothing.
    """
    gains = [
        min(choice.rank, DEEPEST) * (_discount(choice.rank) - _discount(choice.engine_rank))
        for choice in choices
    ]
    return 1 + REACH * sum(gains) / (sum(map(abs, gains)) + CAUTION)


def insights(db: Database) -> Insights:
    by_week: dict[date, list[ClickRanks]] = defaultdict(list)
    for choice in visits.newest_ranks(db, PLOTTED):
        day = moment(choice.at).date()
        by_week[day - timedelta(day.weekday())].append(choice)
    starts = sorted(by_week)[-WEEKS:]
    weeks = [Week(start, len(by_week[start]), *_means(by_week[start])) for start in starts]
    choices = [choice for start in starts for choice in by_week[start]]
    hearth, engine = _means(choices) if choices else (None, None)
    tuning, learned = TUNING.get(db), strength(db)
    return Insights(len(choices), hearth, engine, weeks, tuning, learned, _why(learned, tuning))


def _discount(rank: int) -> float:
    return 1 / math.log2(1 + rank)


def _means(choices: Sequence[ClickRanks]) -> tuple[float, float]:
    return fmean(c.rank for c in choices), fmean(c.engine_rank for c in choices)


def _why(learned: float, tuning: bool) -> str:
    if not tuning:
        return "Tuning is off, so Hearth personalises at its usual strength."
    if learned >= 1.05:
        return "You tend to choose results that Hearth moved up, so it personalises more."
    if learned <= 0.95:
        return "You tend to choose results that Hearth moved down, so it personalises less."
    return "Your choices do not yet clearly favour either order."
