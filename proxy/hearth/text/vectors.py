"""Unit vectors, and the one-byte-a-dimension form in which they are stored."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Pooling = Literal["mean", "first"]  # how the vectors of a text's tokens become one

# No component of a sentence vector comes near 127 / 400, so a fixed scale loses next to nothing.
SCALE = 400.0
RIDGE = 0.3


def normalised(vectors: Vectors) -> Vectors:
    """A vector of zeros stays as it is."""
    lengths: Vectors = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return vectors / lengths


def ridge_regression(sources: Vectors, targets: Vectors) -> Vectors:
    """The matrix that best takes each source to its target, and so one space into another."""
    penalty = RIDGE * np.eye(sources.shape[1])
    return np.linalg.solve(sources.T @ sources + penalty, sources.T @ targets).astype(np.float32)


def pooled(tokens: Vectors, pooling: Pooling) -> Vectors:
    return normalised(tokens.mean(axis=0) if pooling == "mean" else tokens[0])


def quantise(vectors: Vectors) -> NDArray[np.int8]:
    return np.asarray(np.clip(np.rint(vectors * SCALE), -127, 127), dtype=np.int8)


def restore(quantised: NDArray[np.int8]) -> Vectors:
    return quantised.astype(np.float32) / np.float32(SCALE)
