"""Everything that one search has to show, and its form as JSON."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from hearth.engines import EngineError, Extras, Source
from hearth.engines.model import Infobox, InstantAnswer
from hearth.history.finder import page_as_json
from hearth.privacy.gate import Disclosure
from hearth.recommend.dismissals import not_dismissed
from hearth.search.hits import Hit
from hearth.search.parameters import TABS
from hearth.search.personal import LocalResults
from hearth.search.request import SearchRequest
from hearth.search.retrieval.fetching import EngineReport
from hearth.store import Database, dismissals, images


class Outcome(msgspec.Struct, frozen=True, kw_only=True):
    id: str = msgspec.field(default_factory=lambda: secrets.token_urlsafe(6))
    request: SearchRequest
    reports: Sequence[EngineReport]  # on each engine that was asked, in that order
    hits: Sequence[Hit]
    found_by: Mapping[str, Sequence[str]]  # the engines' names, by a result's address
    extras: Extras
    calculation: str | None = None  # if the query is a sum or a conversion
    blocked: int
    senses: Sequence[str]
    local_results: LocalResults
    disclosure: Disclosure
    complete: bool  # false while deeper pages are still on their way
    has_more: bool
    thumbnails: tuple[str, ...]  # in the engine's order, those of blocked sites too

    @property
    def answering(self) -> list[EngineReport]:
        return [report for report in self.reports if report.answered]

    @property
    def failures(self) -> list[EngineReport]:
        return [report for report in self.reports if report.failure]

    @property
    def lacks_results(self) -> bool:
        """Whether results are missing because of a failure that no other engine made up for."""
        return not self.answering or any(report.failure for report in self.answering)

    @property
    def source(self) -> Source:
        """The first engine that answered, or else the first that was asked."""
        return self._main.source

    @property
    def sent(self) -> Sequence[str]:
        return self._main.sent

    @property
    def failure(self) -> EngineError | None:
        return self._main.failure

    @property
    def _main(self) -> EngineReport:
        return (self.answering or self.reports)[0]

    def finders(self, hit: Hit) -> list[Source]:
        names = self.found_by.get(hit.result.url, ())
        return [report.source for report in self.reports if report.source.name in names]

    def as_json(self) -> dict[str, Any]:
        """SearXNG's shape, extended."""
        extras, own = self.extras, self.local_results
        suggestions = [*(related.query for related in own.related), *extras.related]
        worked_out = [InstantAnswer(self.calculation)] if self.calculation else []
        return {
            "query": self.request.query.text,
            "number_of_results": len(self.hits),
            "results": [self._hit_as_json(hit) for hit in self.hits],
            "answers": [
                {"answer": one.text, "url": one.url} for one in (*worked_out, *extras.answers)
            ],
            "corrections": extras.corrections,
            "infoboxes": [_infobox_as_json(box) for box in extras.infoboxes],
            "suggestions": list(dict.fromkeys(suggestions)),
            "unresponsive_engines": [
                [report.source.name, report.failure.kind.value]
                for report in self.reports
                if report.failure
            ],
            "problem": str(self.failure) if self.failure else None,
            "asked": [_report_as_json(report) for report in self.reports],
            "has_more": self.has_more,
            "history": [page_as_json(page) for page in own.history],
            "sites": [{"site": site.site, "heat": site.heat} for site in own.sites],
            "senses": self.senses,
            "disclosure": msgspec.structs.asdict(self.disclosure)
            | {"engine": self.source.operator, "sent": self.sent},
        }

    def _hit_as_json(self, hit: Hit) -> dict[str, Any]:
        result, category = hit.result, self.request.query.category
        engines = [source.name for source in self.finders(hit)]
        pictures = {
            "images": {"img_src": result.image, "thumbnail_src": result.thumbnail},
            "videos": {"thumbnail": result.thumbnail},
        }
        return hit.as_json() | {
            "publishedDate": result.published and result.published.isoformat(),
            "engine": engines[0],
            "engines": engines,
            "category": TABS[category],
            "score": 1 / hit.rank,
            "positions": [hit.engine_rank],
            **pictures.get(category, {}),
        }


def _report_as_json(report: EngineReport) -> dict[str, Any]:
    return {
        "engine": report.source.name,
        "label": report.source.label,
        "sent": report.sent,
        "answered": report.answered,
        "problem": str(report.failure) if report.failure else None,
    }


def _infobox_as_json(box: Infobox) -> dict[str, Any]:
    return {
        "infobox": box.title,
        "id": box.url,
        "content": box.content,
        "attributes": [{"label": label, "value": value} for label, value in box.facts],
        "urls": [{"title": title, "url": url} for title, url in box.links],
    }


def with_later_choices(outcome: Outcome, db: Database) -> Outcome:
    """Update an outcome that is shown again with later likes and dismissals. Its order stays."""
    if outcome.request.private:
        return outcome
    own = outcome.local_results
    verdicts = images.verdicts(db, [hit.result.image for hit in outcome.hits if hit.result.image])
    wanted_sites = not_dismissed(db, (one.site for one in own.sites))
    unwanted_queries = {query.text for query in dismissals.queries(db)}
    return replace(
        outcome,
        hits=[
            replace(hit, verdict=verdicts.get(hit.result.image or "", 0)) for hit in outcome.hits
        ],
        local_results=replace(
            own,
            sites=[one for one in own.sites if one.site in wanted_sites],
            related=[one for one in own.related if one.query not in unwanted_queries],
        ),
    )
