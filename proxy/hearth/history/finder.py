"""Finding a page that the user has read, by its words and by its meaning together."""

import math
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from hearth.engines import TimeRange
from hearth.errors import HearthError
from hearth.history.passages import best_passage
from hearth.history.vocabulary import Vocabulary
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.ranking.worth import faded
from hearth.store import page_search, pages
from hearth.store.cache import VersionedCache
from hearth.store.fulltext import matching, matching_groups, matching_phrases
from hearth.store.page_search import PageFilter, Usage
from hearth.store.pages import Page
from hearth.text.languages import noise_margin
from hearth.text.query_syntax import ParsedQuery, parse_query
from hearth.text.terms import has_run, terms, words
from hearth.text.urls import parse_site, stored_address, with_scheme
from hearth.text.vectors import Vectors
from hearth.topics.model import ModelLoader
from hearth.visit import moment

# Candidates are limited in number, so that a common word costs the same in any size of history.
WITH_ALL_WORDS = 600
OF_EACH_KIND = 150
MOST_TERMS = 8
# The least cosine for a page that has only some of the words, and for one that has none.
CLOSE_WITH_WORDS, CLOSE = 0.25, 0.4
VARIANT = 0.5  # the weight of a variant, relative to the typed word

# Gives a vector's cosine with the given pages, and with a given number of its nearest pages.
Cosines = Callable[[Vectors, Sequence[int], int], dict[int, float]]
_DAYS: dict[TimeRange, int] = {"day": 1, "week": 7, "month": 31, "year": 366}


@dataclass(frozen=True)
class HistoryWeights:
    """Relative to the cosine, which weighs 1. `python -m benchmarks DATA history` fits them."""

    words: float = 0.1  # BM25, as a share of the best page's
    all_words: float = 0.4  # BM25 once more, for a page that has every word
    in_order: float = 0.2  # the words stand next to each other
    in_title: float = 0.6  # the query word for word, by its share of the title
    usage: float = 0.03  # times the logarithm of how often, how long and how lately it was read


class FoundPages(NamedTuple):
    pages: list[Page]  # each with the passage that matches as its text
    terms: list[str]  # to mark in them
    is_by_day: bool = False  # there were no words to search for, so these are the latest visits


class Match(NamedTuple):
    page_id: int
    topic: str | None
    words: float
    all_words: float
    in_order: bool
    cosine: float
    in_title: float
    usage: float

    def score(self, weights: HistoryWeights) -> float:
        return (
            self.cosine
            + weights.words * self.words
            + weights.all_words * self.all_words
            + weights.in_order * self.in_order
            + weights.in_title * self.in_title
            + weights.usage * self.usage
        )


class PageFinder:
    def __init__(self, profile: Profile, models: ModelLoader, cosines: Cosines) -> None:
        self._profile, self._db, self._models, self._cosines = profile, profile.db, models, cosines
        self._vocabulary = VersionedCache[Vocabulary]()

    def find(
        self,
        typed: str,
        visibility: Visibility,
        *,
        within: TimeRange | None = None,
        limit: int,
        offset: int = 0,
    ) -> FoundPages:
        query, shown = parse_query(typed), slice(offset, offset + limit)
        if query.text:
            visibility = visibility.beside_query(query.text)
        topics = self._profile.pages_by_topic()
        among = page_filter(query, visibility.hidden_among(topics), within)
        # A page that is only doubtful is shown to someone who names it or types its words.
        when_named = replace(among, hidden_topics=visibility.hidden_from_query(topics))
        if pasted := self._at_address(query, when_named):
            return FoundPages(self._with_passages(pasted[shown], []), [])
        if not words(query.text):
            return self._by_day(among, shown)
        groups = self.with_variants(query.text)
        matches = [
            match
            for match in self.matches(query.text, groups, when_named)
            if match.all_words or not visibility.hides_topic(match.topic)
        ]
        best = sorted(matches, key=lambda one: (-one.score(HistoryWeights()), -one.page_id))
        sought = list(dict.fromkeys(chain.from_iterable(groups)))
        found = self._with_passages([match.page_id for match in best[shown]], sought)
        return FoundPages(found, sought)

    def matches(self, text: str, groups: list[list[str]], among: PageFilter) -> list[Match]:
        """The pages worth showing, with their signals. A group is a term and then its variants."""
        all_words, some_words = self._by_words(text, groups, among)
        cosines = self._by_meaning(text, [*all_words, *some_words])
        model = self._models.current()
        close = CLOSE + (noise_margin(model.encoder.language_of(text)) if model else 0)
        fitting = all_words.keys() | {
            page_id
            for page_id, cosine in cosines.items()
            if cosine >= (CLOSE_WITH_WORDS if page_id in some_words else close)
        }
        exact = page_search.bm25(self._db, matching((g[0] for g in groups), "OR"), fitting)
        loose = page_search.bm25(self._db, matching(_variants(groups), "OR"), fitting)
        relevance = _shares({p: exact.get(p, 0) + VARIANT * loose.get(p, 0) for p in fitting})
        # Variants must not reorder the pages that have the very words.
        complete = {page_id: VARIANT * relevance[page_id] for page_id in all_words}
        complete |= _shares({p: exact.get(p, 1) for p, is_exact in all_words.items() if is_exact})
        phrase = matching_phrases([terms(text)], "AND")
        in_order = set(
            page_search.newest_matching(self._db, phrase, among, OF_EACH_KIND) if phrase else ()
        )
        return [
            Match(
                page_id=page_id,
                topic=usage.topic,
                words=relevance.get(page_id, 0),
                all_words=complete.get(page_id, 0),
                in_order=page_id in in_order,
                cosine=cosines.get(page_id, 0),
                in_title=_share_of_title(text, usage.title) if page_id in all_words else 0,
                usage=usage_score(usage),
            )
            for page_id, usage in page_search.usage(self._db, fitting, among).items()
        ]

    def with_variants(self, text: str) -> list[list[str]]:
        vocabulary = self._vocabulary.get(self._db.version().epoch, lambda: Vocabulary(self._db))
        vocabulary.catch_up()
        asked = list(dict.fromkeys(terms(text)))[:MOST_TERMS]
        return [[term, *vocabulary.variants(term)] for term in asked]

    def _by_words(
        self, text: str, groups: list[list[str]], among: PageFilter
    ) -> tuple[dict[int, bool], set[int]]:
        """The pages with all the words (True if as typed, False if as variants), and with some."""
        if not groups:  # only function words, as in "The Who", and the index holds none of those
            titled = page_search.titled(self._db, words(text), among, OF_EACH_KIND)
            return dict.fromkeys(titled, True), set()

        def newest(expression: str, limit: int = OF_EACH_KIND) -> list[int]:
            return page_search.newest_matching(self._db, expression, among, limit)

        exact = matching(group[0] for group in groups)
        exactly = newest(exact, WITH_ALL_WORDS)
        if len(exactly) == WITH_ALL_WORDS:
            return dict.fromkeys(exactly + newest(f"title : ({exact})"), True), set()
        loosely = newest(matching_groups(groups))
        some = {page for group in groups if groups[1:] for page in newest(matching(group, "OR"))}
        return dict.fromkeys(loosely, False) | dict.fromkeys(exactly, True), some

    def _by_meaning(self, text: str, page_ids: list[int]) -> dict[int, float]:
        if (model := self._models.current()) is None:
            return {}
        return self._cosines(model.encoder.encode_one(text), page_ids, OF_EACH_KIND)

    def _at_address(self, query: ParsedQuery, among: PageFilter) -> list[int]:
        """The page whose address was pasted, with or without its scheme."""
        if " " in query.text or "." not in query.text:
            return []
        address = stored_address(with_scheme(query.text))
        known = pages.by_key(self._db, [address.key] if address else [])
        return list(page_search.usage(self._db, [page.id for page in known.values()], among))

    def _by_day(self, among: PageFilter, shown: slice) -> FoundPages:
        visits = list(islice(self._once_a_day(among), shown.start, shown.stop))
        found = {page.id: page for page in self._with_passages([page for page, _ in visits], [])}
        dated = [found[page]._replace(last_at=at) for page, at in visits if page in found]
        return FoundPages(dated, [], is_by_day=True)

    def _once_a_day(self, among: PageFilter) -> Iterator[tuple[int, float]]:
        seen = set()
        for page_id, at in page_search.visits_newest_first(self._db, among):
            if (page_and_day := (page_id, date.fromtimestamp(at))) not in seen:
                seen.add(page_and_day)
                yield page_id, at

    def _with_passages(self, page_ids: list[int], sought: Sequence[str]) -> list[Page]:
        # With nothing sought the passage is the page's opening, which `Page.text` already holds.
        texts = page_search.texts(self._db, page_ids) if sought else {}
        sought = sought[: 2 * MOST_TERMS]
        return [
            page._replace(text=best_passage(texts.get(page.id, page.text), sought))
            for page in pages.by_id(self._db, page_ids)
        ]


def usage_score(usage: Usage) -> float:
    return math.log1p(faded(usage.worth, max(0.0, time.time() - usage.last_at)))


def page_as_json(page: Page) -> dict[str, Any]:
    return {
        "url": page.url,
        "title": page.title,
        "content": page.text,
        "topic": page.topic,
        "visited_at": moment(page.last_at),
    }


def _variants(groups: list[list[str]]) -> list[str]:
    """All variants, each term's closest first, since an expression takes only so many terms."""
    return [variant for rank in zip_longest(*groups) for variant in rank if variant][len(groups) :]


def _shares(scores: dict[int, float]) -> dict[int, float]:
    best = max(scores.values(), default=0) or 1
    return {page_id: score / best for page_id, score in scores.items()}


def _share_of_title(text: str, title: str) -> float:
    asked, said = words(text), words(title)
    return math.sqrt(len(" ".join(asked)) / len(" ".join(said))) if has_run(said, asked) else 0


def page_filter(
    query: ParsedQuery, hidden_topics: Collection[str], within: TimeRange | None = None
) -> PageFilter:
    recent = time.time() - _DAYS[within] * 86_400 if within else 0
    return PageFilter(
        hidden_topics=hidden_topics,
        sites=[parse_site(site.lstrip(".")) for site in query.sites],
        excluded_sites=[parse_site(site.lstrip(".")) for site in query.excluded_sites],
        required=matching_phrases(map(terms, query.phrases), "AND"),
        excluded=matching_phrases(map(terms, query.excluded), "OR"),
        start=max(recent, _start_of(query.after) if query.after else 0),
        end=_start_of(query.before) if query.before else math.inf,
    )


def _start_of(typed: str) -> float:
    """Local midnight at the start of a day, a month or a year."""
    for form in ("%Y-%m-%d", "%Y-%m", "%Y"):
        with suppress(ValueError, OverflowError, OSError):
            return datetime.strptime(typed.replace("/", "-"), form).timestamp()
    raise HearthError(f"{typed[:40]!r} is not a date; write it like 2026-03-14, 2026-03 or 2026.")
