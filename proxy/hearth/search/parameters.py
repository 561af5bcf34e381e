"""The parameters of a search: SearXNG's, and a few of Hearth's own."""

import re
from typing import Literal, cast, get_args
from urllib.parse import urlencode

import msgspec

from hearth.config import SafeSearch
from hearth.engines import Category, Query, TimeRange
from hearth.errors import HearthError
from hearth.profile import Profile
from hearth.search.request import SearchRequest, query_text

Tab = Literal["general", "images", "news", "videos", "history"]
TABS: dict[Category, Tab] = {
    "web": "general",
    "images": "images",
    "news": "news",
    "videos": "videos",
}

_SAFE_SEARCH: tuple[SafeSearch, ...] = ("off", "moderate", "strict")
# Engines take language and country; a script (zh-Hans-CN) or a wider area (es-419) is dropped.
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:-[a-z]{4})?(?:(-[a-z]{2})|-[0-9]{3})?")


class Parameters(msgspec.Struct, frozen=True, omit_defaults=True):
    q: str = ""
    format: Literal["html", "json"] = "html"
    categories: str = "general"
    engines: str | None = None
    pageno: int = 1
    time_range: TimeRange | None = None
    language: str | None = None
    safesearch: Literal[0, 1, 2] | None = None
    private: bool = False
    only: str | None = None
    without: str | None = None
    like: str | None = None
    sealed: bool = False  # in my history, show sealed pages too
    order: Literal["hearth", "engine"] = "hearth"
    sense: str | None = None  # the label of the one meaning to show
    view: str | None = None  # an outcome that was shown before
    retry: str | None = None  # an outcome whose failed engines are to be asked again

    @property
    def tab(self) -> Tab:
        first = self.categories.partition(",")[0].strip()
        return cast(Tab, first) if first in get_args(Tab) else "general"

    @property
    def shown_order(self) -> str:
        """A lens or "more like this" is a way of ranking, so it overrides the engine's order."""
        return "hearth" if self.only or self.without or self.like else self.order

    def request(self, profile: Profile) -> SearchRequest:
        usual = profile.config.read().search
        query = Query(
            query_text(self.q),
            category=next((category for category, tab in TABS.items() if tab == self.tab), "web"),
            time_range=self.time_range,
            language=self._language(usual.language),
            safe_search=usual.safe_search
            if self.safesearch is None
            else _SAFE_SEARCH[self.safesearch],
        )
        only, without = (lens and profile.require_topic(lens) for lens in (self.only, self.without))
        return SearchRequest(
            query,
            engine=self.engines,
            page=self.pageno,
            private=self.private,
            only=only,
            without=without,
            like=self.like,
        )

    def link(self, **changes: object) -> str:
        """This search with some parameters changed: from its first page, and ranked afresh."""
        afresh = {
            "pageno": 1,
            "order": self.shown_order,
            "sense": None,
            "view": None,
            "retry": None,
        }
        changed = msgspec.structs.replace(self, **(afresh | changes))
        fields = msgspec.to_builtins(changed).items()
        return "/search?" + urlencode([(name, "true" if v is True else v) for name, v in fields])

    def _language(self, usual: str | None) -> str | None:
        if self.language in (None, "auto"):
            return usual
        if self.language == "all":
            return None
        if tag := _LANGUAGE_TAG.fullmatch(str(self.language).lower().replace("_", "-")):
            return f"{tag[1]}{(tag[2] or '').upper()}"
        raise HearthError("Write the language like en or en-GB, or as all.")
