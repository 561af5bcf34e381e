"""What the user asks for."""

import msgspec

from hearth.engines import Query
from hearth.errors import HearthError
from hearth.text.terms import tidy
from hearth.visit import MAX_QUERY_LENGTH

MAX_PAGE = 5


class SearchRequest(msgspec.Struct, frozen=True):
    query: Query
    engine: str | None = None  # a name or an operator; by default, those in the settings in turn
    page: int = 1  # of up to 50 results each
    private: bool = False  # not personalised, sent without a hint and not recorded
    only: str | None = None  # lenses: rank as if this topic were my only interest…
    without: str | None = None  # …or as if it were none of mine
    like: str | None = None  # an image among the results: put those like it first

    def __post_init__(self) -> None:
        checked_page(self.page, MAX_PAGE)


def checked_page(number: int, last: int) -> int:
    if not 1 <= number <= last:
        raise HearthError(f"The page number must be from 1 to {last}.")
    return number


def query_text(typed: str) -> str:
    if len(typed) > MAX_QUERY_LENGTH:
        raise HearthError(f"A query may have at most {MAX_QUERY_LENGTH:,} characters.")
    if not (text := tidy(typed)):
        raise HearthError("The query is empty.")
    return text
