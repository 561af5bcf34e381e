"""All that one search has to show, and its form as JSON."""

import secrets
from collections.abc import Sequence
from typing import Any

import msgspec

from hearth.engines import EngineError, Source
from hearth.privacy.gate import Disclosure
from hearth.ranking import SiteHeat
from hearth.search.hits import Hit
from hearth.search.request import SearchRequest
from hearth.search.retrieval import with_hint
from hearth.store.pages import Page
from hearth.visit import moment


class Sidelines(msgspec.Struct, frozen=True):
    """What the device alone has to say about a query; there even when every engine fails."""

    history: Sequence[Page] = ()
    sites: Sequence[SiteHeat] = ()
    lenses: Sequence[str] = ()  # the user's main interests


class Outcome(msgspec.Struct, frozen=True, kw_only=True):
    id: str = msgspec.field(default_factory=lambda: secrets.token_urlsafe(6))
    request: SearchRequest
    source: Source
    hits: Sequence[Hit]
    blocked: int
    senses: Sequence[str]
    sidelines: Sidelines
    disclosure: Disclosure
    failure: EngineError | None
    complete: bool  # false while later pages of the fifty are still on their way
    has_more: bool

    @property
    def sent(self) -> list[str]:
        """The texts that the engine received, word for word."""
        query, hint = self.request.query, self.disclosure.hint
        queries = [query, with_hint(query, hint)] if hint else [query]
        return [self.source.on_the_wire(query) for query in queries]

    def as_json(self) -> dict[str, Any]:
        """SearXNG's shape, extended."""
        failure = self.failure
        return {
            "query": self.request.query.text,
            "number_of_results": len(self.hits),
            "results": [self._hit_as_json(hit) for hit in self.hits],
            "answers": [],
            "corrections": [],
            "infoboxes": [],
            "suggestions": [],
            "unresponsive_engines": [[self.source.name, failure.kind.value]] if failure else [],
            "problem": str(failure) if failure else None,
            "history": [page_as_json(page) for page in self.sidelines.history],
            "sites": [{"site": site.site, "heat": site.heat} for site in self.sidelines.sites],
            "senses": self.senses,
            "disclosure": msgspec.structs.asdict(self.disclosure)
            | {"engine": self.source.operator, "sent": self.sent},
        }

    def _hit_as_json(self, hit: Hit) -> dict[str, Any]:
        result, is_image = hit.result, self.request.query.category == "images"
        return hit.as_json() | {
            "engine": self.source.name,
            "engines": [self.source.name],
            "category": "images" if is_image else "general",
            "score": 1 / hit.rank,
            "positions": [hit.engine_rank],
            **({"img_src": result.image, "thumbnail_src": result.thumbnail} if is_image else {}),
        }


def page_as_json(page: Page) -> dict[str, Any]:
    return {
        "url": page.url,
        "title": page.title,
        "content": page.text,
        "topic": page.topic,
        "visited_at": moment(page.last_at),
    }
