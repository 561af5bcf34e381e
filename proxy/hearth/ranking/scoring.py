"""One search: results come in page by page, and leave in the reader's order."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from hearth.engines.model import Result
from hearth.text.urls import page_key
from hearth.text.vectors import Vectors

if TYPE_CHECKING:
    from hearth.text.encoder import Encoder


class Ranked(msgspec.Struct, frozen=True):
    result: Result
    engine_rank: int
    hinted: bool
    heat: float
    why: list[str]
    visited: bool
    sense: int


def encode_results(encoder: "Encoder", results: Sequence[Result]) -> Vectors:
    return encoder.encode([f"{result.title} {result.content}" for result in results], 48)


class Scoring:
    def __init__(
        self, read: Vectors, topics: list[str | None], chosen: dict[str, int], strength: float
    ) -> None:
        self._read, self._topics, self._chosen, self._strength = read, topics, chosen, strength
        self._found: list[tuple[bool, Result, float, str | None]] = []

    def add(
        self, results: Sequence[Result], vectors: Vectors | None, *, hinted: bool = False
    ) -> None:
        for row, result in enumerate(results):
            heat, topic = 0.0, None
            if vectors is not None and len(self._read):
                likeness = self._read @ vectors[row]
                heat = float(np.clip(2 * (likeness.max() - 0.45), 0, 1))
                topic = self._topics[likeness.argmax()] if heat else None
            self._found.append((hinted, result, heat, topic))

    def finish(self) -> list[Ranked]:
        found = enumerate(sorted(self._found, key=lambda item: item[0]), 1)
        ranked = [
            Ranked(result, rank, hinted, heat, _why(topic), False, 0)
            for rank, (hinted, result, heat, topic) in found
        ]
        return sorted(ranked, key=self._score, reverse=True)

    def senses(self) -> list[str]:
        return ["all"] if self._found else []

    def _score(self, ranked: Ranked) -> tuple[bool, float]:
        is_habit = self._chosen.get(page_key(ranked.result.url), 0) >= 2
        return is_habit, self._strength * ranked.heat - 0.1 * np.log(ranked.engine_rank)


def _why(topic: str | None) -> list[str]:
    return [f"You read about {topic.rpartition('/')[2]}"] if topic else []
