"""The embedded engine, which models a server that accepts a generalised profile."""

import asyncio
from collections.abc import Mapping, Sequence

import numpy as np

from hearth.engines import Category, OnSent, Pager, Priority, Query, Result
from hearth.engines.adapter import PageRequest, ReplyPage
from hearth.store.corpus import Corpus
from hearth.text.vectors import Vectors
from hearth.topics import lineage
from hearth.topics.model import LanguageModel

_PAGE_SIZE = 50


class EmbeddedEngine:
    name = operator = "embedded"
    label = "the sample engine"
    categories: tuple[Category, ...] = ("web", "images")

    def __init__(self, documents: Sequence[Result], model: LanguageModel | None) -> None:
        self._model = model
        self._corpora = {
            "web": Corpus([document for document in documents if not document.image]),
            "images": Corpus([document for document in documents if document.image]),
        }

    def direct_link(self, query: Query) -> str:
        return ""

    def on_the_wire(self, query: Query) -> str:
        return query.text

    def has_room_for_hint(self) -> bool:
        return True

    def end_pause(self, category: Category) -> None:
        """It refuses nothing, so it is never paused."""

    def search(self, query: Query, on_sent: OnSent | None = None) -> Pager:
        return self.search_with_profile(query, {}, on_sent)

    def search_with_profile(
        self, query: Query, profile: Mapping[str, float], on_sent: OnSent | None = None
    ) -> Pager:
        async def fetch(asked: PageRequest, _: Priority) -> ReplyPage:
            if on_sent:
                on_sent(" + ".join([query.text, *profile]), asked.page)
            found = await asyncio.to_thread(self._find, query, profile)
            end = _PAGE_SIZE * asked.page
            return ReplyPage(found[end - _PAGE_SIZE : end], more=len(found) > end)

        return Pager(PageRequest(query), fetch, max_requests=2)

    def _find(self, query: Query, profile: Mapping[str, float]) -> list[Result]:
        corpus = self._corpora.get(query.category)
        found = corpus.search(query.text) if corpus else []
        if profile and found and self._model:
            fit = self._fit(self._model, found, profile)
            borda = np.arange(len(found)) + np.argsort(np.argsort(-fit, kind="stable"))
            found = [found[place] for place in np.argsort(borda, kind="stable")]
        return found

    def _fit(
        self, model: LanguageModel, found: list[Result], profile: Mapping[str, float]
    ) -> Vectors:
        """Each document's match with each topic or its best subtopic, weighted by mass."""
        texts = [f"{document.title} {document.content}" for document in found]
        scores = model.classifier.scores(model.encoder.encode(texts))
        fit = np.zeros(len(found), dtype=np.float32)
        for topic, mass in profile.items():
            under = [topic in lineage(path) for path in model.classifier.paths]
            fit += mass * scores[:, under].max(axis=1)
        return fit
