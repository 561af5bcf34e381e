"""The record of a visit, in which imports, the extension and clicks all arrive."""

from datetime import UTC, datetime
from typing import Annotated, Literal

import msgspec

MAX_QUERY_LENGTH = 1000

Rank = Annotated[int, msgspec.Meta(ge=1, le=10_000)]
# Who timed a visit: a history file, Hearth or its extension, or Google's My Activity.
VisitSource = Literal["history", "live", "activity"]
Moment = Annotated[datetime, msgspec.Meta(tz=True)]


class Visit(msgspec.Struct, omit_defaults=True):
    """One view of a page, or a bookmark of it. The same URL at the same time is one visit."""

    url: str
    title: str | None = None
    text: str | None = None
    visited_at: datetime | None = None
    referrer: str | None = None
    query: str | None = None  # the search that led here
    seconds: Annotated[float, msgspec.Meta(ge=0)] | None = None  # time on the page
    links: tuple[str, ...] = ()  # addresses that the page links to; only their sites are kept
    bookmark: bool = False  # marks the page, and is not itself a visit
    rank: Rank | None = None  # for a chosen result: where Hearth showed it
    engine_rank: Rank | None = None
    source: VisitSource = "history"


def moment(seconds: float) -> datetime:
    """A time from the store, in the form that goes into JSON."""
    return datetime.fromtimestamp(seconds, UTC)
