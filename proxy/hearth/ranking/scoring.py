"""One search: results come in page by page, and leave in the reader's order."""

from collections.abc import Sequence

import msgspec
import numpy as np

from hearth.engines.model import Result
from hearth.ranking import senses
from hearth.ranking.classic import classic_order
from hearth.ranking.context import Context, Entry, View
from hearth.ranking.evidence import Evidence, no_evidence, weigh
from hearth.ranking.fusion import fuse, personal_scores
from hearth.ranking.meaning import common_ground, cosines_apart_from
from hearth.ranking.reasons import is_visited, reasons
from hearth.ranking.witnesses import EvidencePages
from hearth.ranking.wording import Matrix
from hearth.store import pages
from hearth.store.pages import Page
from hearth.text.urls import page_key, site_of
from hearth.text.vectors import Vectors

HOT = 0.25  # the personal score that shows as three quarters of full heat


class Ranked(msgspec.Struct, frozen=True):
    result: Result
    engine_rank: int  # from 1; hinted results follow the bare ones
    hinted: bool
    heat: float  # from 0 to 1
    why: list[str]
    visited: bool
    sense: int  # its position in `Scoring.senses()`


class Scoring:
    """For one thread at a time."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._entries: list[Entry] = []  # in the engine's order
        self._witnesses = EvidencePages(context)
        self._mutual: Matrix = np.zeros((0, 0))
        self._senses: tuple[list[int], int] = [], 0

    def add(
        self, results: Sequence[Result], vectors: Vectors | None, *, hinted: bool = False
    ) -> None:
        """Take a page of results, with their vectors from `encode_results` if there is a model."""
        if not results:
            return
        if self._context.query_vector is None:
            vectors = None
        keys = [page_key(result.url) for result in results]
        read = pages.by_key(self._context.db, keys)
        new = [
            self._entry(result, hinted, key, read.get(key), None if vectors is None else vectors[i])
            for i, (result, key) in enumerate(zip(results, keys, strict=True))
        ]
        self._entries = sorted(self._entries + new, key=lambda entry: entry.hinted)
        self._mutual = self._mutual_likeness()
        self._senses = senses.group(self._mutual)
        if vectors is None:
            self._witnesses.follow_terms([entry.scored.bag for entry in self._entries])
        else:
            self._witnesses.follow_meaning(np.array([entry.scored.vector for entry in new]))

    def finish(self) -> list[Ranked]:
        """All results so far, best first."""
        context, entries = self._context, self._entries
        if not entries:
            return []
        order, heat, evidence = self._judge()
        order.sort(key=lambda i: -context.choices.habit(entries[i].key))
        why, (sense, _) = reasons(context, entries, evidence, order), self._senses
        return [
            Ranked(
                result=entries[i].result,
                engine_rank=i + 1,
                hinted=entries[i].hinted,
                heat=float(heat[i]),
                why=why[i],
                visited=is_visited(context, entries[i]),
                sense=sense[i],
            )
            for i in order
        ]

    def senses(self) -> list[str]:
        """A short label for each group of similar results."""
        spelt = [entry.spelling for entry in self._entries]
        return senses.label(self._context.query, spelt, *self._senses)

    def _judge(self) -> tuple[list[int], Matrix, Evidence]:
        context, entries = self._context, self._entries
        evidence = no_evidence(len(entries))
        if context.is_classic:
            return *classic_order(context, entries), evidence
        if self._witnesses.picked:
            evidence = weigh(context, entries, self._witnesses.picked, self._mutual)
        personal = personal_scores(context, entries, evidence)
        heat = np.tanh(np.maximum(personal, 0) / HOT)
        return fuse(context, entries, evidence, personal), heat, evidence

    def _entry(
        self, result: Result, hinted: bool, key: str, page: Page | None, vector: Vectors | None
    ) -> Entry:
        context = self._context
        snippet = scored = View(
            context.wording.bag(result.title, result.content, result.url), vector
        )
        if page and page.text and context.scope.admits(page.topic):
            stored = None if vector is None else context.library.vector(page.id)
            bag = context.wording.bag(page.title, page.text, page.url)
            scored = View(bag, vector if stored is None else stored)
        site, spelling = site_of(result.url), senses.telling_words(result)
        return Entry(result, hinted, key, site, spelling, page, snippet, scored)

    def _mutual_likeness(self) -> Matrix:
        """Between results, from their snippets alone."""
        context, snippets = self._context, [entry.snippet for entry in self._entries]
        likeness = context.wording.mutual_likeness([snippet.bag for snippet in snippets])
        if context.query_vector is None or snippets[0].vector is None:
            return likeness
        vectors = np.array([snippet.vector for snippet in snippets])
        common = common_ground(context.query_vector, vectors)
        return context.weights.terms * likeness + cosines_apart_from(common, vectors, vectors)
