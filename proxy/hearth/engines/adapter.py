"""What an adapter provides: a description of its engine, a request builder and a reply parser."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from hearth.engines.model import Category, Extras, Query, Result
from hearth.net.messages import Reply, Request

ALL_CATEGORIES: tuple[Category, ...] = ("web", "images", "news", "videos")


@dataclass(frozen=True)
class PageRequest:
    """All that an adapter may build a request from."""

    query: Query  # with the engine's commands already quoted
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
    more: bool  # whether another page may follow
    extras: Extras = field(default_factory=Extras)
    cursor: Mapping[str, str] = field(default_factory=dict)
    preliminary: bool = False  # only hands out a token for the request that follows
    allowed_per_second: float | None = None  # where the engine says how fast the key may ask


@dataclass(frozen=True, kw_only=True)
class Kind:
    """One kind of engine. Its functions are pure, so they are tested without a network."""

    name: str
    label: str
    note: str
    request: Callable[[PageRequest], Request]
    parse: Callable[[Reply, PageRequest], ReplyPage]
    link: Callable[[PageRequest], str]  # to the engine's own results page, if it has one
    quote_commands: Callable[[str], str] = str  # so that the engine takes them as plain words
    categories: tuple[Category, ...] = ("web",)
    needs_key: bool = False
    key_url: str | None = None
    max_requests: int = 5  # for one results page of Hearth's
    needs_cursor: bool = False  # a page can only be asked for once the one before has come
    requests_per_second: float = 0  # 0 is no limit
    requests_per_minute: int = 0


def non_empty(**fields: str | None) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value}


def quote_commands(text: str, commands: re.Pattern[str], mark: str) -> str:
    """Quote with `mark` each word that the engine would take as a command of its own."""
    words, in_phrase = [], False
    for word in text.split(" "):
        if commands.fullmatch(word):
            # Commands are found inside a quoted phrase too, where a double quote would end it.
            quote = "'" if in_phrase else mark
            words.append(f"{quote}{word}{quote}")
        else:
            words.append(word)
        in_phrase ^= word.count('"') % 2 == 1
    return " ".join(words)
