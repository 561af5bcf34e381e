"""Recording that the user chose a result, together with the list that they chose it from."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from hearth.learning.intake import Tally, draft, record
from hearth.profile import Profile
from hearth.ranking.model import SIGNALS
from hearth.search.hits import Hit
from hearth.search.outcome import Outcome
from hearth.store import impressions
from hearth.store.impressions import MAX_SHOWN, Click, Impression, ShownResult
from hearth.visit import Visit


def record_click(
    profile: Profile, visit: Visit, outcome: Outcome | None, shown: Sequence[int] | None = None
) -> Tally:
    """`shown` lists the ranks of the outcome's results as they stood on the screen.

    Without the outcome, the click is a visit that says nothing about the order.
    """
    if outcome and outcome.request.private:
        tally = Tally()
        tally.skipped["from a private search"] += 1
        return tally
    hits = _on_screen(outcome, shown) if outcome else []
    chosen = next((i for i, hit in enumerate(hits) if hit.result.url == visit.url), None)
    entry = draft(visit, live=True)
    if outcome is None or chosen is None or isinstance(entry, str):
        return record(profile, [visit], live=True)
    query, hit = outcome.request.query, hits[chosen]
    visit = replace(visit, query=query.text, rank=hit.rank, engine_rank=_engine_rank(hit))
    with profile.db.transaction():
        if impressions.has_click(profile.db, outcome.id, entry.key):
            return Tally()
        tally = record(profile, [visit], live=True)
        # Images lie in a grid, and the classic method has no signals to weigh.
        if tally.visits and hit.contributions and query.category != "images":
            impression = Impression(list(SIGNALS), list(map(_as_shown, hits)), chosen)
            click = Click(entry.url, query.text, time.time(), outcome.id, impression)
            impressions.add_click(profile.db, entry.key, click)
    return tally


def _on_screen(outcome: Outcome, shown: Sequence[int] | None) -> list[Hit]:
    by_rank = {hit.rank: hit for hit in outcome.hits}
    ranks = by_rank if shown is None else dict.fromkeys(shown)
    return [by_rank[rank] for rank in ranks if rank in by_rank][:MAX_SHOWN]


def _engine_rank(hit: Hit) -> int | None:
    return None if hit.hinted else hit.engine_rank


def _as_shown(hit: Hit) -> ShownResult:
    contributions = [round(hit.contributions[signal], 2) for signal in SIGNALS]
    return ShownResult(hit.rank, _engine_rank(hit), contributions)
