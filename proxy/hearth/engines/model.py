"""What goes to an engine, and what comes back."""

from datetime import datetime
from typing import Literal

import msgspec

from hearth.config import SafeSearch

Category = Literal["web", "images", "news", "videos"]
TimeRange = Literal["day", "week", "month", "year"]


class Query(msgspec.Struct, frozen=True):
    text: str
    category: Category = "web"
    time_range: TimeRange | None = None
    language: str | None = None  # "en" or "en-GB"
    safe_search: SafeSearch = "moderate"


class Result(msgspec.Struct, frozen=True):
    """Plain text and an http(s) link, as the engine gave them."""

    url: str
    title: str
    content: str = ""
    thumbnail: str | None = None  # of an image or a video
    image: str | None = None
    published: datetime | None = None  # with a time zone


class InstantAnswer(msgspec.Struct, frozen=True):
    text: str
    url: str | None = None  # its source


class Infobox(msgspec.Struct, frozen=True):
    title: str
    content: str = ""
    url: str | None = None  # its source
    facts: tuple[tuple[str, str], ...] = ()  # label and value
    links: tuple[tuple[str, str], ...] = ()  # title and address


class Extras(msgspec.Struct, frozen=True):
    """What an engine sends beside its results. All of it is plain text or an http(s) link."""

    corrections: tuple[str, ...] = ()  # the query, spelled another way
    answers: tuple[InstantAnswer, ...] = ()
    infoboxes: tuple[Infobox, ...] = ()
    related: tuple[str, ...] = ()  # related searches
