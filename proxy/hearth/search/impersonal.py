"""What a search-only device is shown: the results in the user's order, and nothing of the history.

The fields that may pass are listed here, so a field that is added elsewhere stays hidden until
someone decides that it holds only what the engine sent.
"""

from typing import Any

from msgspec import Struct

from hearth.privacy.gate import Disclosure
from hearth.search.hits import Hit
from hearth.search.outcome import Outcome
from hearth.search.personal import LocalResults

_OUTCOME_FIELDS = ("id", "request", "found_by", "extras", "calculation", "complete", "has_more")
_HIT_FIELDS = ("result", "site", "rank")


def without_history(outcome: Outcome) -> Outcome:
    return Outcome(
        **_only(_OUTCOME_FIELDS, outcome),
        # How far a result moved would say how much the user has read about it.
        hits=[Hit(**_only(_HIT_FIELDS, hit), engine_rank=hit.rank) for hit in outcome.hits],
        # What was sent may name a topic, and listing only the rest would mislead.
        reports=[report._replace(sent=()) for report in outcome.reports],
        disclosure=Disclosure(risk=0),
        blocked=0,
        senses=(),
        local_results=LocalResults(),
        thumbnails=(),
    )


def _only(names: tuple[str, ...], fields: Struct) -> dict[str, Any]:
    return {name: getattr(fields, name) for name in names}
