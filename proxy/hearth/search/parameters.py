"""A search as clients spell it: SearXNG's parameters, and a few of Hearth's own."""

from typing import Literal
from urllib.parse import urlencode

import msgspec

from hearth.config import Language, SafeSearch
from hearth.engines import Query, TimeRange
from hearth.errors import HearthError
from hearth.profile import Profile
from hearth.search.request import SearchRequest, query_text

Tab = Literal["general", "images", "history"]

_SAFE_SEARCH: tuple[SafeSearch, ...] = ("off", "moderate", "strict")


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
    view: str | None = None  # an outcome that was shown before

    @property
    def tab(self) -> Tab:
        first = self.categories.partition(",")[0].strip()
        return "images" if first == "images" else "history" if first == "history" else "general"

    def request(self, profile: Profile) -> SearchRequest:
        usual = profile.config.read().search
        query = Query(
            query_text(self.q),
            "images" if self.tab == "images" else "web",
            self.time_range,
            self._language(usual.language),
            usual.safe_search if self.safesearch is None else _SAFE_SEARCH[self.safesearch],
        )
        only, without = (lens and profile.require_topic(lens) for lens in (self.only, self.without))
        engine = self.engines and self.engines.partition(",")[0].strip()  # one query, one engine
        return SearchRequest(query, engine, self.pageno, self.private, only, without, self.like)

    def link(self, **changes: object) -> str:
        """This search with some parameters changed: from its first page, and ranked afresh."""
        changed = msgspec.structs.replace(self, **({"pageno": 1, "view": None} | changes))
        return f"/search?{urlencode(msgspec.to_builtins(changed))}"

    def _language(self, usual: str | None) -> str | None:
        if self.language in (None, "auto"):
            return usual
        if self.language == "all":
            return None
        language, dash, region = str(self.language).replace("_", "-").partition("-")
        try:
            return str(msgspec.convert(language.lower() + dash + region.upper(), Language))
        except msgspec.ValidationError:
            raise HearthError("Write the language like en or en-GB, or as all.") from None
