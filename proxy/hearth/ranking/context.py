"""What a search is ranked with, and one result as the signals see it."""

from dataclasses import dataclass
from typing import NamedTuple

from hearth.engines.model import Result
from hearth.ranking.choices import Choices
from hearth.ranking.library import CandidatePages, Library
from hearth.ranking.scope import Scope
from hearth.ranking.weights import Weights
from hearth.ranking.wording import Bag, TermSpace
from hearth.store import Database
from hearth.store.pages import Page
from hearth.text.vectors import Vectors
from hearth.uih.hierarchy import Hierarchy


@dataclass(frozen=True)
class Context:
    """All that can be known before the engine has answered."""

    db: Database
    library: Library
    hierarchy: Hierarchy
    weights: Weights
    scope: Scope
    is_classic: bool
    strength: float
    query: str
    query_vector: Vectors | None
    shelf: CandidatePages
    wording: TermSpace
    site_heat: dict[str, float]
    choices: Choices
    chosen_sites: set[str]  # for this and similar queries; those that may be named


class View(NamedTuple):
    """A text as its terms, and as a vector if there is a model."""

    bag: Bag
    vector: Vectors | None


class Entry(NamedTuple):
    result: Result
    hinted: bool
    key: str
    site: str
    spelling: dict[str, str]  # the words behind its terms
    page: Page | None  # if the user has read it
    snippet: View  # from the result alone
    scored: View  # from the stored text, where there is one
