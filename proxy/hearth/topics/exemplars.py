"""The taxonomy's own phrases as vectors: encoded once, which takes seconds, and then cached."""

import io
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

import numpy as np

from hearth.drafts import write_whole
from hearth.text.terms import terms
from hearth.text.vectors import Vectors
from hearth.topics.taxonomy import Taxonomy, Topic

if TYPE_CHECKING:
    from hearth.text.encoder import Encoder


@dataclass(frozen=True)
class Exemplars:
    sealed: Vectors  # one row per phrase of a topic that is sealed by default
    unsealed: Vectors
    means: Vectors  # one row per topic, in tree order
    vocabulary: frozenset[str]  # the terms of all phrases

    @classmethod
    def cached(
        cls, taxonomy: Taxonomy, encoder: "Encoder", stem: Path, version: str
    ) -> "Exemplars":
        file = stem.with_name(f"{stem.name}-{version}.npz")
        with suppress(OSError, ValueError, EOFError, KeyError, BadZipFile):  # absent or damaged
            return cls._read(file)
        exemplars = cls._encode(list(taxonomy.topics.values()), encoder)
        with suppress(OSError):  # a full disk costs time at the next start, and no more
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file, exemplars._packed())
            for outdated in set(file.parent.glob(f"{stem.name}-*.npz")) - {file}:
                outdated.unlink()
        return exemplars

    @classmethod
    def _encode(cls, topics: list[Topic], encoder: "Encoder") -> "Exemplars":
        vectors = [encoder.encode(_phrases(topic)) for topic in topics]
        is_sealed = np.repeat([topic.sealed for topic in topics], [len(rows) for rows in vectors])
        every = np.concatenate(vectors)
        return cls(
            sealed=every[is_sealed],
            unsealed=every[~is_sealed],
            means=np.array([rows.mean(axis=0) for rows in vectors]),
            vocabulary=frozenset(terms(" ".join(p for topic in topics for p in _phrases(topic)))),
        )

    @classmethod
    def _read(cls, file: Path) -> "Exemplars":
        with file.open("rb") as stream, np.load(stream) as arrays:
            vocabulary = frozenset(arrays["vocabulary"].item().split())
            return cls(arrays["sealed"], arrays["unsealed"], arrays["means"], vocabulary)

    def _packed(self) -> bytes:
        content = io.BytesIO()
        np.savez(
            content,
            sealed=self.sealed,
            unsealed=self.unsealed,
            means=self.means,
            vocabulary=" ".join(self.vocabulary),
        )
        return content.getvalue()


def _phrases(topic: Topic) -> list[str]:
    return [topic.name, f"{topic.name}: {topic.description}", topic.hint, *topic.examples]
