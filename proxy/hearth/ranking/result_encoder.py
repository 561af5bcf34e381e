"""Sentence vectors for the results of one query: exact for a few, and estimated for the rest."""

import threading
from collections.abc import Sequence
from functools import partial

import numpy as np

from hearth.engines.model import Result
from hearth.ranking.model import Variant
from hearth.text.terms import ENGLISH
from hearth.text.vectors import Vectors, normalised
from hearth.topics.exemplars import Encode
from hearth.topics.model import LanguageModel

RESULT_TOKENS = 48
ALWAYS_EXACT = 10  # the engine's first results
_SAMPLED_CHARACTERS = 50  # of each snippet, to tell the language
# Of the kernel that carries an estimate's error over to similar results: the part that all results
# share, and the noise.
_SHARED, _NOISE = 0.3, 0.4


class ResultEncoder:
    """Encoding is most of a search's work, so each result is encoded at most once."""

    def __init__(self, model: LanguageModel, variant: Variant = "with vectors") -> None:
        self.variant = variant
        self._lock = threading.Lock()
        self._exact: dict[str, Vectors] = {}
        self._estimates: dict[str, Vectors] = {}
        self._encode_exactly = partial(model.encoder.encode, max_tokens=RESULT_TOKENS)
        self._estimate = model.static_encoder.encode

    def encode(self, results: Sequence[Result], also_exact: Sequence[int] = ()) -> Vectors:
        """A row per result, from the arguments alone, whatever was encoded before.

        The privacy gate passes no `also_exact`, so the profile does not enter what it sees.
        """
        texts = [f"{result.title} {result.content}" for result in results]
        rows = [*range(min(ALWAYS_EXACT, len(texts))), *also_exact]
        exact = self._once(self._encode_exactly, self._exact, [texts[row] for row in rows])
        if len(rows) == len(texts):
            return exact[np.argsort(rows)]
        return _corrected(self._once(self._estimate, self._estimates, texts), rows, exact)

    def _once(self, encode: Encode, known: dict[str, Vectors], texts: list[str]) -> Vectors:
        with self._lock:
            if new := [text for text in texts if text not in known]:
                known.update(zip(new, encode(new), strict=True))
            return np.array([known[text] for text in texts])


def encoder_for(model: LanguageModel | None, results: Sequence[Result]) -> ResultEncoder | None:
    """None if no model reads these results. To the English one, all German texts look alike."""
    if model is None or not results:
        return None
    openings = ((r.content or r.title)[:_SAMPLED_CHARACTERS] for r in results[:ALWAYS_EXACT])
    if model.encoder.language_of(" ".join(openings)) == ENGLISH:
        return ResultEncoder(model)
    return ResultEncoder(model, "other languages") if model.is_multilingual else None


def _corrected(estimates: Vectors, rows: list[int], exact: Vectors) -> Vectors:
    """Kernel ridge regression: results with like words have estimates that are wrong alike."""
    distinct = normalised(estimates - estimates.mean(axis=0))
    kernel = distinct @ distinct[rows].T + _SHARED
    weights = kernel @ np.linalg.inv(kernel[rows] + _NOISE * np.eye(len(rows), dtype=np.float32))
    vectors = normalised(estimates + weights @ (exact - estimates[rows]))
    vectors[rows] = exact
    return vectors
