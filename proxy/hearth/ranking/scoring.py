"""One search: results come in page by page, and leave in the user's order."""

from collections.abc import Sequence

import msgspec
import numpy as np

from hearth.engines.model import Result
from hearth.privacy.clarity import is_clear
from hearth.ranking import senses
from hearth.ranking.affinity import diffusion_among
from hearth.ranking.classic import classic_points
from hearth.ranking.constraints import constrained_order
from hearth.ranking.context import Context, Entry
from hearth.ranking.evidence import Comparison, EvidencePages, compare, most_promising
from hearth.ranking.lookalikes import find_lookalikes
from hearth.ranking.meaning import common_ground, cosines_apart_from, familiarity
from hearth.ranking.model import (
    SIGNALS,
    Model,
    Multipliers,
    Observations,
    Signal,
    Variant,
    contributions,
    fitted_model,
)
from hearth.ranking.observations import observe
from hearth.ranking.reasons import Reasons, is_visited
from hearth.ranking.result_encoder import ALWAYS_EXACT, ResultEncoder
from hearth.ranking.term_space import Matrix
from hearth.store import pages, recent
from hearth.store.pages import Page
from hearth.text.languages import FOREIGN_MARGIN
from hearth.text.terms import terms
from hearth.text.urls import page_key, registrable_domain, site_of
from hearth.text.vectors import Vectors

HOT = 3.0  # the personal part of a score that shows as three quarters of full heat
EXACT_BARE, EXACT_HINTED = 8, 4  # results that are encoded besides the first ten
SURE = 0.5  # the certainty that some read page is about what the user means


class Ranked(msgspec.Struct, frozen=True):
    result: Result
    engine_rank: int  # from 1; hinted results follow the bare ones
    hinted: bool
    heat: float  # from 0 to 1
    why: list[str]
    visited: bool
    sense: int  # its position in `Scoring.senses()`
    # In log-odds, before the user's multipliers. The classic method has none.
    contributions: dict[Signal, float] = {}
    like_url: str | None = None  # the read page that `why` names


class Scoring:
    """For one thread at a time."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._entries: list[Entry] = []  # in the engine's order
        self._evidence = EvidencePages(context)
        self._encoder: ResultEncoder | None = None
        self._senses: tuple[list[int], int] = [], 0
        self._observed: tuple[Observations, Comparison] | None = None

    @property
    def variant(self) -> Variant:
        """Which weights apply."""
        return self._encoder.variant if self._encoder else "terms alone"

    def add(
        self, results: Sequence[Result], encoder: ResultEncoder | None, *, hinted: bool = False
    ) -> None:
        """Take a page of results. Without an encoder, their terms must do."""
        keys = [page_key(result.url) for result in results]
        read = pages.by_key(self.context.db, keys)
        new = [
            self._entry(result, hinted, key, read.get(key))
            for result, key in zip(results, keys, strict=True)
        ]
        self._entries = sorted(self._entries + new, key=lambda entry: entry.hinted)
        if encoder and self.context.query_vector is not None:
            self._encoder = encoder
        self._observed = None

    def observations(self) -> Observations:
        """What the model sees of the results so far."""
        return self._observe()[0]

    def finish(
        self, multipliers: Multipliers | None = None, model: Model | None = None
    ) -> list[Ranked]:
        """All results so far, best first.

        `multipliers` scale each signal's contribution, and 0 switches one off. Cross-validation
        passes a `model` of its own.
        """
        context, entries = self.context, self._entries
        if not entries:
            return []
        seen, comparison = self._observe()
        model = model or fitted_model(self.variant)
        judgement = model.judge(seen)
        lookalikes = find_lookalikes(context, entries, comparison.pages)
        parts = contributions(seen, judgement)
        parts[lookalikes, 1:] = np.minimum(parts[lookalikes, 1:], 0)  # all but the engine's
        weighted = parts * [(multipliers or {}).get(signal, 1.0) for signal in SIGNALS]
        if context.is_classic:
            scores, heat = classic_points(context, entries)
            weighted[:] = 0
        else:
            scores = weighted.sum(axis=1)
            heat = np.tanh(np.maximum(weighted[:, 1:].sum(axis=1), 0) / HOT)
        is_sure = judgement.shares.sum(axis=0).max() > SURE
        order = constrained_order(context, entries, scores, lookalikes, knows_the_sense=is_sure)
        margin = FOREIGN_MARGIN if self.variant == "other languages" else 0
        reasons = Reasons(context, entries, comparison, judgement.shares, margin)
        why = reasons.of_all(order, weighted)
        return [
            Ranked(
                result=entries[i].result,
                engine_rank=i + 1,
                hinted=entries[i].hinted,
                heat=float(heat[i]),
                why=why[i],
                like_url=reasons.quoted.get(i),
                visited=is_visited(context, entries[i]),
                sense=self._senses[0][i],
                contributions={}
                if context.is_classic
                else dict(zip(SIGNALS, parts[i].tolist(), strict=True)),
            )
            for i in order
        ]

    def senses(self) -> list[str]:
        """A short label for each group of similar results. A clear search has just one sense."""
        if self._entries:
            self._observe()
        query, results = self.context.query.text, [entry.result for entry in self._entries]
        if is_clear(query, results):
            return [""] * len(set(self._senses[0]))
        return senses.label(query, results, *self._senses)

    def _observe(self) -> tuple[Observations, Comparison]:
        if self._observed is None:
            context, entries = self.context, self._entries
            vectors = self._snippet_vectors()
            mutual = self._mutual_likeness(vectors)
            diffusion, self._senses = diffusion_among(mutual), senses.group(mutual)
            if vectors is None:
                picked = self._evidence.by_terms(entries)
                familiar: Vectors = np.zeros(len(entries), np.float32)
            else:
                for row, entry in enumerate(entries):
                    page = entry.read_page
                    if page and (stored := context.library.vector(page.id)) is not None:
                        vectors[row] = stored
                    entries[row] = entry._replace(vector=vectors[row])
                cosines = vectors @ context.candidates.vectors.T
                picked, familiar = self._evidence.by_meaning(cosines), familiarity(cosines)
            comparison = compare(context, entries, vectors, picked, diffusion)
            seen = observe(context, entries, vectors, familiar, comparison, diffusion)
            self._observed = seen, comparison
        return self._observed

    def _snippet_vectors(self) -> Vectors | None:
        """Exact for the results that could reach the top. The bare ones are chosen first."""
        if (encoder := self._encoder) is None:
            return None
        results, exact = [entry.result for entry in self._entries], list[int]()
        bare = sum(not entry.hinted for entry in self._entries)
        for start, end, count in (0, bare, EXACT_BARE), (bare, len(results), EXACT_HINTED):
            if among := range(max(start, ALWAYS_EXACT), end):
                estimates = encoder.encode(results[:end], exact)
                exact += most_promising(self.context, estimates, among, count)
        return encoder.encode(results, exact)

    def _entry(self, result: Result, hinted: bool, key: str, page: Page | None) -> Entry:
        context, site = self.context, site_of(result.url)
        bag = context.term_space.bag(result.title, result.content, result.url)
        entry = Entry(
            result=result,
            hinted=hinted,
            key=key,
            site=site,
            domain=registrable_domain(site),
            title_terms=frozenset(terms(result.title)),
            snippet_bag=bag,
            page=page,
            bag=bag,
        )
        return self._as_read(entry, page) if page and context.scope.admits(page.topic) else entry

    def _as_read(self, entry: Entry, page: Page) -> Entry:
        context = self.context
        last_at, days = recent.returns(context.db, page.id)
        is_just_left = last_at > context.sitting.since and days == 1
        entry = entry._replace(days_read=days, is_just_left=is_just_left)
        if not page.text:
            return entry
        return entry._replace(bag=context.term_space.bag(page.title, page.text, page.url))

    def _mutual_likeness(self, vectors: Vectors | None) -> Matrix:
        """Between results, from their snippets alone."""
        context = self.context
        likeness = context.term_space.mutual_likeness([e.snippet_bag for e in self._entries])
        if vectors is None or context.query_vector is None:
            return likeness
        common = common_ground(context.query_vector, vectors)
        return likeness + cosines_apart_from(common, vectors, vectors)
