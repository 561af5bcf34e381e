"""Sentence vectors for the results of one query: exact for a few, and estimated for the rest."""

import threading
from collections.abc import Sequence

import numpy as np

from hearth.engines.model import Result
from hearth.text.vectors import Vectors, normalised
from hearth.topics.model import LanguageModel

RESULT_TOKENS = 48
ALWAYS_EXACT = 10  # the engine's first results
# Of the kernel that carries an estimate's error over to similar results: the part that all results
# share, and the noise.
_SHARED, _NOISE = 0.3, 0.4


class ResultEncoder:
    """Encoding is most of a search's work, so each result is encoded at most once."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        self._lock = threading.Lock()
        self._exact: dict[str, Vectors] = {}

    def encode(self, results: Sequence[Result], also_exact: Sequence[int] = ()) -> Vectors:
        """A row per result, from the arguments alone, whatever was encoded before.

        The privacy gate passes no `also_exact`, so the profile does not enter what it sees.
        """
        texts = [f"{result.title} {result.content}" for result in results]
        rows = [*range(min(ALWAYS_EXACT, len(texts))), *also_exact]
        exact = self._exactly([texts[row] for row in rows])
        if len(rows) == len(texts):
            return exact[np.argsort(rows)]
        return _corrected(self._model.static_encoder.encode(texts), rows, exact)

    def _exactly(self, texts: list[str]) -> Vectors:
        with self._lock:
            new = [text for text in texts if text not in self._exact]
            self._exact |= zip(new, self._model.encoder.encode(new, RESULT_TOKENS), strict=True)
            return np.array([self._exact[text] for text in texts])


def _corrected(estimates: Vectors, rows: list[int], exact: Vectors) -> Vectors:
    """Kernel ridge regression: results with like words have estimates that are wrong alike."""
    distinct = normalised(estimates - estimates.mean(axis=0))
    kernel = distinct @ distinct[rows].T + _SHARED
    weights = kernel @ np.linalg.inv(kernel[rows] + _NOISE * np.eye(len(rows), dtype=np.float32))
    vectors = normalised(estimates + weights @ (exact - estimates[rows]))
    vectors[rows] = exact
    return vectors
