"""What a search is ranked with, and one result as the signals see it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hearth.engines.model import Result
from hearth.ranking.choices import Choices
from hearth.ranking.library import CandidatePages, Library
from hearth.ranking.scope import Scope
from hearth.ranking.site_heat import UsualSites
from hearth.ranking.sitting import Sitting
from hearth.ranking.term_space import Bag, TermSpace
from hearth.store import Database
from hearth.store.pages import Page
from hearth.text.query_syntax import ParsedQuery
from hearth.text.vectors import Vectors
from hearth.uih.hierarchy import Hierarchy

# For each result, what the followed circles think of it, weighted by trust: from -1 to 1.
CircleRatings = Callable[[Sequence[Result]], Sequence[float]]


@dataclass(frozen=True)
class Context:
    """All that can be known before the engine has answered."""

    db: Database
    library: Library
    hierarchy: Hierarchy
    scope: Scope
    is_classic: bool
    circle_ratings: CircleRatings | None
    now: float
    query: ParsedQuery
    language: str  # of the query
    query_vector: Vectors | None
    candidates: CandidatePages
    term_space: TermSpace
    sitting: Sitting
    earlier_query_vectors: Vectors | None
    usual_sites: UsualSites
    rating_heat: dict[str, float]
    choices: Choices


class Entry(NamedTuple):
    result: Result
    hinted: bool
    key: str
    site: str
    domain: str
    title_terms: frozenset[str]
    snippet_bag: Bag
    page: Page | None  # if the user has read it
    bag: Bag  # from the stored text, where there is one
    vector: Vectors | None = None  # likewise; set when the results are compared
    days_read: int = 0
    is_just_left: bool = False  # opened in this sitting, and on no other day

    @property
    def read_page(self) -> Page | None:
        """The page whose stored text stands in for the snippet, if any."""
        return None if self.bag is self.snippet_bag else self.page
