"""Static embeddings: a sentence vector estimated as a sum over its tokens, a hundred times faster.

The table of token vectors is distilled on the device from the encoder itself, much as Model2Vec
(Tulkens and van Dongen, 2024) does it, and mapped into the encoder's space. So an estimate can be
compared with a stored vector.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hearth.text.vectors import Vectors, normalised, ridge_regression

if TYPE_CHECKING:
    from hearth.text.encoder import Encoder

_HALF_WEIGHT_RANK = 300  # commoner words than this say little about a text


class StaticEncoder:
    def __init__(self, encoder: "Encoder", table: NDArray[np.int8]) -> None:
        self._encoder, self._table = encoder, table

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length per text, or of zeros for a text without words."""
        return _summed(_bags(self._encoder, texts), self._table)


def distil(encoder: "Encoder", phrases: Sequence[str], targets: Vectors) -> NDArray[np.int8]:
    """The table for `StaticEncoder`. `targets` are the encoder's vectors for the phrases."""
    table = encoder.encode_vocabulary()
    table -= table.mean(axis=0)
    # A vocabulary lists its marks and letters first, and then its words from the commonest on.
    ranks = np.maximum(np.arange(len(table)) - encoder.tokens("the")[1], 0)
    table *= (ranks / (ranks + _HALF_WEIGHT_RANK))[:, None]
    projection = ridge_regression(_summed(_bags(encoder, phrases), table), targets)
    for part in np.array_split(table, 32):  # in place, as a copy would be the peak of memory
        part[:] = part @ projection
    table *= 127 / max(table.max(), -table.min())
    return np.rint(table, out=table).astype(np.int8)


def _bags(encoder: "Encoder", texts: Sequence[str]) -> "sparse.csr_array[np.float32]":
    """Text × token: the square root of the count, so that repeating a word adds little."""
    tokens = [encoder.tokens(text)[1:-1] for text in texts]
    starts = np.cumsum([0, *map(len, tokens)])
    columns = np.array([token for row in tokens for token in row], np.intp)
    shape = len(texts), encoder.vocabulary_size
    bags = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=shape)
    bags.sum_duplicates()
    bags.data **= 0.5
    return bags


def _summed(bags: "sparse.csr_array[np.float32]", table: NDArray[np.int8] | Vectors) -> Vectors:
    used = np.unique(bags.indices)
    return normalised(bags[:, used] @ table[used].astype(np.float32))
