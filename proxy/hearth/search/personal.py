"""The part of a search that reads the profile. It is slow enough to belong in a thread."""

from collections.abc import Sequence

import msgspec

from hearth.engines import Result
from hearth.profile import Profile
from hearth.ranking.meaning import encode_results
from hearth.ranking.ranker import Ranker, SiteHeat
from hearth.ranking.rules import Rules
from hearth.ranking.scoring import Scoring
from hearth.recommend.advisor import Advisor
from hearth.recommend.related import Related
from hearth.search import local
from hearth.search.hits import Hit, arranged
from hearth.search.request import SearchRequest
from hearth.store.pages import Page

_OWN_PAGES = 3
_TOP_SITES = 6
_SUGGESTIONS = 8


class Sidelines(msgspec.Struct, frozen=True):
    """What the device alone has to say about a query; there even when every engine fails."""

    history: Sequence[Page] = ()
    sites: Sequence[SiteHeat] = ()
    related: Sequence[Related] = ()
    lenses: Sequence[str] = ()  # the user's main interests


class Personaliser:
    def __init__(self, profile: Profile, ranker: Ranker, advisor: Advisor) -> None:
        self._profile, self._ranker, self._advisor = profile, ranker, advisor
        self._rules = Rules(profile.db)

    def begin(self, request: SearchRequest, topic: str | None) -> Scoring:
        policy = self._profile.policy()
        return self._ranker.begin(
            request.query.text,
            policy=policy,
            query_is_sealed=policy.is_sealed(topic),
            only=request.only,
            without=request.without,
            strength=self._advisor.strength(),
        )

    def order(self, request: SearchRequest, scoring: Scoring, before: int = 0) -> list[Hit]:
        ranked, verdicts = scoring.finish(), {}
        if request.query.category == "images":
            ranked = self._advisor.order_images(request.query.text, ranked, request.like)
            verdicts = self._advisor.image_verdicts([item.result.image or "" for item in ranked])
        return arranged(ranked, self._rules, verdicts, self._profile.db, before)

    def rerank(self, request: SearchRequest, results: list[Result]) -> list[Hit]:
        """Order results that the user got elsewhere. Nothing is sent or recorded."""
        scoring = self.begin(request, self._profile.topic_of_query(request.query.text))
        reader = self._profile.reader
        scoring.add(results, encode_results(reader.encoder, results) if reader else None)
        return self.order(request, scoring)

    def sidelines(self, text: str, topic: str | None) -> Sidelines:
        sealed = self._profile.policy().is_sealed(topic)
        return Sidelines(
            history=local.own_pages(self._profile, text, with_sealed=sealed, limit=_OWN_PAGES),
            sites=self.top_sites(text, with_sealed=sealed)[:_TOP_SITES],
            related=self._advisor.related_queries(text, with_sealed=sealed),
            lenses=local.main_interests(self._profile),
        )

    def top_sites(self, text: str, *, with_sealed: bool) -> list[SiteHeat]:
        policy = self._profile.policy()
        warm = {
            site.site: site
            for site in self._ranker.site_heat(text)
            if site.heat > 0 and (with_sealed or not policy.is_sealed(site.topic))
        }
        names = self._advisor.without_dismissed_sites(list(warm))
        rules = self._rules.judge([(f"https://{name}/", "") for name in names])
        return [warm[name] for name, rule in zip(names, rules, strict=True) if rule != "block"]

    def suggestions(self, typed: str) -> list[str]:
        """Past queries that start with what was typed, then ones that are related to it."""
        found = local.completions(self._profile, typed, _SUGGESTIONS)
        if len(found) < _SUGGESTIONS and typed.strip():
            found += (r.query for r in self._advisor.related_queries(typed, with_sealed=False))
        return list(dict.fromkeys(found))[:_SUGGESTIONS]
