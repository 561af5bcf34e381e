"""What goes to an engine, and what comes back."""

from typing import Literal

import msgspec

from hearth.config import SafeSearch

Category = Literal["web", "images"]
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
    thumbnail: str | None = None
    image: str | None = None
