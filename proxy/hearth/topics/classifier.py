"""Files one text under one topic, or under none."""

import io
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from hearth.folders import write_whole
from hearth.text.encoder import Encoder, Vectors
from hearth.text.terms import tidy, words
from hearth.topics.taxonomy import Taxonomy

PAGE_CHARACTERS = 400


class Classifier:
    def __init__(self, taxonomy: Taxonomy, encoder: Encoder, cache: Path) -> None:
        self.paths: list[str] = list(taxonomy.topics)
        self.version: str = f"{cache.name}-{taxonomy.digest}-0"
        self._sealed = np.array([topic.sealed for topic in taxonomy.topics.values()])
        file = cache.with_name(f"{self.version}.npy")
        if not file.exists():
            means = [encoder.encode(t.examples).mean(axis=0) for t in taxonomy.topics.values()]
            content = io.BytesIO()
            np.save(content, means / np.linalg.norm(means, axis=1, keepdims=True))
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file, content.getvalue())
        self.centroids: Vectors = np.load(file)

    @staticmethod
    def page_text(title: str, text: str, url: str) -> str:
        """What is encoded for a page."""
        said = tidy(f"{title[:PAGE_CHARACTERS]} {text[:PAGE_CHARACTERS]}")
        if len(said.split()) >= 3:
            return said
        return " ".join([said, *words(unquote(url.partition("//")[2][:200]))]).strip()

    @staticmethod
    def is_readable(text: str) -> bool:
        return 2 * sum(letter.isascii() for letter in text) > len(text)

    def scores(self, vectors: Vectors) -> Vectors:
        """The cosine of each vector with each topic, in the order of `paths`."""
        return vectors @ self.centroids.T

    def file_page(self, text: str, vector: Vectors) -> str | None:
        scores = self.scores(vector) + 0.04 * self._sealed
        best = int(scores.argmax())
        is_clear = scores[best] > 0.2 and self.is_readable(text)
        return self.paths[best] if self._sealed[best] or is_clear else None

    def file_query(self, text: str, vector: Vectors) -> str | None:
        return self.file_page(text, vector)
