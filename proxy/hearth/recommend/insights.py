"""The Insights page: whether Hearth's order helps this user, and what their clicks have changed."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from statistics import fmean

import msgspec

from hearth.ranking.adaptation import (
    FEWEST_CLICKS,
    TUNING,
    Adaptation,
    ClickModel,
    OrderComparison,
    Verdict,
)
from hearth.ranking.model import PERSONAL_SIGNALS, Signal
from hearth.store import Database, visits
from hearth.store.visits import ClickRanks
from hearth.visit import moment

PLOTTED_CLICKS, PLOTTED_WEEKS = 20_000, 26

_LABELS: dict[Signal, str] = {
    "reading": "What you have read",
    "clusters": "Your groups of words",
    "sitting": "Your last few minutes",
    "site heat": "Your usual sites",
    "choices": "Pages that you chose before",
    "ratings": "Your ratings",
    "circles": "Your circles",
}
_HEADLINES: dict[Verdict, str] = {
    "hearth": "Hearth’s order is helping you.",
    "engine": "The engine’s order serves you better.",
    "unclear": "Your clicks do not clearly favour either order.",
}


class Week(msgspec.Struct, frozen=True):
    start: date
    choices: int
    hearth: float  # the mean rank of the chosen results
    engine: float


class Weight(msgspec.Struct, frozen=True):
    signal: Signal
    label: str
    multiplier: float


class Insights(msgspec.Struct, frozen=True):
    verdict: Verdict
    headline: str
    evidence: str
    clicks: int  # those that the verdict and the weights rest on
    gain: float | None
    interval: tuple[float, float] | None
    tuning: bool
    weights: list[Weight]
    strength: float  # the mean of the multipliers
    why: str
    choices: int  # those in `weeks`
    hearth: float | None
    engine: float | None
    weeks: list[Week]


def insights(db: Database, adaptation: Adaptation) -> Insights:
    model, tuning, multipliers = adaptation.model(), TUNING.get(db), adaptation.multipliers()
    comparison, is_enough = model.comparison(), model.clicks >= FEWEST_CLICKS
    weights = [Weight(s, _LABELS[s], multipliers.get(s, 1.0)) for s in PERSONAL_SIGNALS]
    by_week = _choices_by_week(db)
    choices = [choice for week in by_week.values() for choice in week]
    hearth, engine = _mean_ranks(choices) if choices else (None, None)
    return Insights(
        verdict=comparison.verdict,
        headline=_HEADLINES[comparison.verdict] if is_enough else "It is too early to tell.",
        evidence=_evidence(comparison, model.clicks),
        clicks=model.clicks,
        gain=comparison.gain if is_enough else None,
        interval=(comparison.low, comparison.high) if is_enough else None,
        tuning=tuning,
        weights=weights,
        strength=fmean(weight.multiplier for weight in weights),
        why=_about_weights(model, tuning=tuning),
        choices=len(choices),
        hearth=hearth,
        engine=engine,
        weeks=[Week(start, len(week), *_mean_ranks(week)) for start, week in by_week.items()],
    )


def _evidence(comparison: OrderComparison, clicks: int) -> str:
    if clicks < FEWEST_CLICKS:
        return f"Hearth needs at least {FEWEST_CLICKS} clicks on results pages, and has {clicks}."
    gain, low, high = (round(100 * share) for share in comparison)
    how_often = f"in {abs(gain)} {'more' if gain > 0 else 'fewer'} searches out of 100 than"
    return (
        "The best estimate is that personalising puts the result that you want first "
        f"{how_often if gain else 'about as often as'} the engine does "
        f"(95% interval: {low} to {high}). This rests on your last {clicks} clicks, "
        "and allows for the pull of whatever is on top."
    )


def _about_weights(model: ClickModel, *, tuning: bool) -> str:
    if not tuning:
        return "Tuning is off, so every signal has its usual weight."
    if model.is_switched_off:
        return "Your clicks have brought back the engine’s order, until they say otherwise."
    if set(model.multipliers.values()) == {1}:
        return "Your clicks have given no reason to change the usual weights."
    return "Your clicks have changed these weights. The usual weight is 1, and 0 is off."


def _choices_by_week(db: Database) -> dict[date, list[ClickRanks]]:
    by_week: dict[date, list[ClickRanks]] = defaultdict(list)
    for choice in visits.newest_ranks(db, PLOTTED_CLICKS):
        day = moment(choice.at).date()
        by_week[day - timedelta(day.weekday())].append(choice)
    return {start: by_week[start] for start in sorted(by_week)[-PLOTTED_WEEKS:]}


def _mean_ranks(choices: Sequence[ClickRanks]) -> tuple[float, float]:
    return fmean(c.rank for c in choices), fmean(c.engine_rank for c in choices)
