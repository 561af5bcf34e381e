"""What an engine's file provides: a description, a pure request builder and a pure parser."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from hearth.engines.model import Category, Query, Result
from hearth.net.messages import Reply, Request


@dataclass(frozen=True)
class Ask:
    """All that a request is built from."""

    query: Query  # with its text already shielded
    url: str | None = None  # the user's address for the engine, in place of the usual one
    key: str = field(default="", repr=False)
    page: int = 1
    cursor: Mapping[str, str] = field(default_factory=dict)  # from the page before

    def address(self, usual: str, path: str) -> str:
        return (self.url or usual).rstrip("/") + path

    @property
    def language(self) -> str:
        """`en` of `en-GB`; empty for any language."""
        return (self.query.language or "").partition("-")[0]

    @property
    def region(self) -> str:
        """`GB` of `en-GB`; empty for any region."""
        return (self.query.language or "").partition("-")[2]


@dataclass(frozen=True)
class ReplyPage:
    results: list[Result]  # not yet checked or tidied
    more: bool
    cursor: Mapping[str, str] = field(default_factory=dict)
    preliminary: bool = False  # only hands out a token for the request that follows


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str
    label: str
    note: str
    request: Callable[[Ask], Request]
    parse: Callable[[Reply, Ask], ReplyPage]
    link: Callable[[Ask], str]
    shield: Callable[[str], str] = str
    categories: tuple[Category, ...] = ("web",)
    needs_key: bool = False
    key_url: str | None = None
    max_requests: int = 5
    parses_html: bool = False


def present(**fields: str | None) -> dict[str, str]:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value}
