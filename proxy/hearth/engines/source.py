"""What a search needs of an engine, be it outside or on the device."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from typing import Protocol, runtime_checkable

from hearth.engines.model import Category, Query, Result

# Given the text as it will be sent and the page number. If it raises, nothing is sent.
BeforeRequest = Callable[[str, int], Awaitable[None]]


class Paging(Protocol):
    @property
    def exhausted(self) -> bool:
        """Whether the engine has no more to give."""

    def pages(self, wanted: int = 50) -> AsyncIterator[list[Result]]:
        """Each page's new results, until `wanted` have come. Call again for more."""


class Source(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def label(self) -> str: ...

    @property
    def operator(self) -> str:
        """Who receives the query: the key of the ledger."""

    @property
    def categories(self) -> Collection[Category]: ...

    def direct_link(self, query: Query) -> str:
        """The engine's own results page."""

    def on_the_wire(self, query: Query) -> str:
        """The query's text exactly as it will be sent."""

    def search(self, query: Query, before_request: BeforeRequest | None = None) -> Paging:
        """Sends nothing until the pages are asked for."""


@runtime_checkable
class ProfileSource(Protocol):
    """An engine that is given a whole generalised profile in place of a hint."""

    def search_with_profile(
        self,
        query: Query,
        profile: Mapping[str, float],
        before_request: BeforeRequest | None = None,
    ) -> Paging:
        """The profile gives each of its topics a mass."""
