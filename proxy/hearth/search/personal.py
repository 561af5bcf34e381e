"""The part of a search that reads the profile. It is slow enough to belong in a thread."""

from collections.abc import Sequence
from functools import partial

import msgspec
from msgspec.structs import replace

from hearth.engines import Result
from hearth.history.suggestions import completions, pages_read
from hearth.privacy.budget import INTEREST_PAGES
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.ranking.adaptation import Adaptation
from hearth.ranking.context import Context
from hearth.ranking.ranker import Ranker
from hearth.ranking.result_encoder import encoder_for
from hearth.ranking.scoring import Scoring
from hearth.ranking.top_sites import SiteHeat, hottest_sites
from hearth.recommend.advisor import Advisor
from hearth.recommend.dismissals import not_dismissed
from hearth.recommend.images import images_in_order
from hearth.recommend.related import Related
from hearth.recommend.remarks import circle_ratings, remarks_on
from hearth.rules.site_rules import Rules
from hearth.search.hits import Hit, arranged
from hearth.search.request import SearchRequest
from hearth.store import images
from hearth.store.pages import Page
from hearth.topics.model import ModelLoader

_OWN_PAGES = 3
_TOP_SITES = 6
_SUGGESTIONS = 8
_LENSES = 12


class LocalResults(msgspec.Struct, frozen=True):
    """Results from the profile alone, which are shown even when every engine fails."""

    history: Sequence[Page] = ()
    sites: Sequence[SiteHeat] = ()
    related: Sequence[Related] = ()
    lenses: Sequence[str] = ()  # the user's main interests


class Personaliser:
    def __init__(
        self, profile: Profile, models: ModelLoader, ranker: Ranker, advisor: Advisor
    ) -> None:
        self._profile, self._ranker, self._advisor = profile, ranker, advisor
        self._models = models
        self.rules = Rules(profile.db)
        self.adaptation = Adaptation(profile.db)

    def begin(self, request: SearchRequest, visibility: Visibility) -> Scoring:
        return self._ranker.begin(
            request.query.text,
            visibility=visibility,
            only=request.only,
            without=request.without,
            circle_ratings=partial(circle_ratings, self._profile.db),
        )

    def order(
        self, request: SearchRequest, scoring: Scoring, visibility: Visibility, before: int = 0
    ) -> list[Hit]:
        db = self._profile.db
        ranked, verdicts = scoring.finish(self.adaptation.multipliers()), {}
        if request.query.category == "images":
            text, like = request.query.text, request.like
            ranked = images_in_order(db, visibility, text, ranked, like)
            verdicts = images.verdicts(db, [item.result.image or "" for item in ranked])
        hits = arranged(ranked, self.rules, verdicts, db, before)
        remarks = remarks_on(db, [hit.result for hit in hits], visibility)
        return [replace(hit, circles=said) for hit, said in zip(hits, remarks, strict=True)]

    def rerank(
        self, request: SearchRequest, results: list[Result], visibility: Visibility
    ) -> list[Hit]:
        """Order results that the user got elsewhere. Nothing is sent or recorded."""
        scoring = self.begin(request, visibility)
        scoring.add(results, encoder_for(self._models.current(), results))
        return self.order(request, scoring, visibility)

    def local_results(self, text: str, context: Context) -> LocalResults:
        visibility = context.scope.visibility
        return LocalResults(
            history=pages_read(self._profile, text, visibility, _OWN_PAGES, context.language),
            sites=self.top_sites(context)[:_TOP_SITES],
            related=self._advisor.related_queries(text, visibility),
            lenses=_main_interests(self._profile),
        )

    def top_sites(self, context: Context) -> list[SiteHeat]:
        warm = {one.site: one for one in hottest_sites(context)}
        names = not_dismissed(self._profile.db, warm)
        rules = self.rules.judge([(f"https://{name}/", "") for name in names])
        return [warm[name] for name, rule in zip(names, rules, strict=True) if rule != "block"]

    def suggestions(self, typed: str, visibility: Visibility) -> list[str]:
        """Past queries that start with what was typed, then ones that are related to it."""
        found = completions(self._profile.db, typed, visibility, _SUGGESTIONS)
        if len(found) < _SUGGESTIONS and typed.strip():
            found += (r.query for r in self._advisor.related_queries(typed, visibility))
        return list(dict.fromkeys(found))[:_SUGGESTIONS]


def _main_interests(profile: Profile) -> list[str]:
    policy, counts = profile.policy(), profile.pages_by_topic()
    shown = [
        topic
        for topic, count in counts.items()
        if count >= INTEREST_PAGES and not (policy.is_sealed(topic) or policy.is_muted(topic))
    ]
    return sorted(shown, key=lambda topic: -counts[topic])[:_LENSES]
