"""What a search needs of an engine, be it outside or on the device."""

from collections.abc import Callable, Collection, Mapping
from typing import Protocol, runtime_checkable

from hearth.engines.model import Category, Query
from hearth.engines.paging import Pager

# Called with the text and the page number of each request that may have reached the engine.
OnSent = Callable[[str, int], None]


class Source(Protocol):
    @property
    def name(self) -> str:
        """What parameters and JSON call it. No two of the user's engines share a name."""

    @property
    def label(self) -> str: ...

    @property
    def operator(self) -> str:
        """Who receives the query. The ledger is kept per operator."""

    @property
    def categories(self) -> Collection[Category]: ...

    def direct_link(self, query: Query) -> str:
        """The engine's own results page; empty if it has none."""

    def on_the_wire(self, query: Query) -> str:
        """The query's text exactly as it will be sent."""

    def has_room_for_hint(self) -> bool:
        """Whether the engine's rate limit leaves a request to spare."""

    def end_pause(self, category: Category) -> None:
        """The user wants to try again although the engine has refused a request."""

    def search(self, query: Query, on_sent: OnSent | None = None) -> Pager:
        """Sends nothing until the pages are asked for."""


@runtime_checkable
class ProfileSource(Protocol):
    """An engine that is given a whole generalised profile in place of a hint."""

    def search_with_profile(
        self, query: Query, profile: Mapping[str, float], on_sent: OnSent | None = None
    ) -> Pager:
        """The profile gives each of its topics a weight."""
