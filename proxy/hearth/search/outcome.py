"""All that one search has to show, and its form as JSON."""

import secrets
from collections.abc import Sequence
from typing import Any

import msgspec

from hearth.engines import EngineError, Extras, Source
from hearth.history.finder import page_as_json
from hearth.privacy.gate import Disclosure
from hearth.search.hits import Hit
from hearth.search.personal import LocalResults
from hearth.search.request import SearchRequest


class Outcome(msgspec.Struct, frozen=True, kw_only=True):
    id: str = msgspec.field(default_factory=lambda: secrets.token_urlsafe(6))
    request: SearchRequest
    source: Source
    hits: Sequence[Hit]
    extras: Extras = Extras()
    blocked: int
    senses: Sequence[str]
    local_results: LocalResults
    disclosure: Disclosure
    sent: Sequence[str]  # word for word; empty when the engine was being left alone
    failure: EngineError | None
    complete: bool  # false while later pages of the fifty are still on their way
    has_more: bool
    thumbnails: tuple[str, ...]  # in the engine's order, those of blocked sites too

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
            "suggestions": [related.query for related in self.local_results.related],
            "unresponsive_engines": [[self.source.name, failure.kind.value]] if failure else [],
            "problem": str(failure) if failure else None,
            "history": [page_as_json(page) for page in self.local_results.history],
            "sites": [{"site": site.site, "heat": site.heat} for site in self.local_results.sites],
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
