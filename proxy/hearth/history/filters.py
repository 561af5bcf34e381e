"""From a query's operators to a filter on the stored pages."""

import math
import time
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from hearth.engines import TimeRange
from hearth.errors import HearthError
from hearth.store.fulltext import matching_phrases
from hearth.store.page_search import PageFilter
from hearth.text.query_syntax import ParsedQuery
from hearth.text.terms import terms
from hearth.text.urls import parse_site

_DAYS: dict[TimeRange, int] = {"day": 1, "week": 7, "month": 31, "year": 366}


def page_filter(
    query: ParsedQuery, hidden_topics: Collection[str], within: TimeRange | None = None
) -> PageFilter:
    recent = time.time() - _DAYS[within] * 86_400 if within else 0
    return PageFilter(
        hidden_topics=hidden_topics,
        sites=[parse_site(site.lstrip(".")) for site in query.sites],
        excluded_sites=[parse_site(site.lstrip(".")) for site in query.excluded_sites],
        required=matching_phrases(map(terms, query.phrases), "AND"),
        excluded=matching_phrases(map(terms, query.excluded), "OR"),
        start=max(recent, _start_of(query.after) if query.after else 0),
        end=_start_of(query.before) if query.before else math.inf,
    )


def _start_of(typed: str) -> float:
    """Local midnight at the start of a day, a month or a year."""
    for form in ("%Y-%m-%d", "%Y-%m", "%Y"):
        with suppress(ValueError, OverflowError, OSError):
            return datetime.strptime(typed.replace("/", "-"), form).timestamp()
    raise HearthError(f"{typed[:40]!r} is not a date; write it like 2026-03-14, 2026-03 or 2026.")
