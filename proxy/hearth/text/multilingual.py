"""A second encoder for other languages, whose vectors are mapped into the English one's space."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

from hearth.errors import HearthError
from hearth.text.encoder import MAX_CHARACTERS, MAX_TOKENS, open_session
from hearth.text.terms import tidy
from hearth.text.vectors import Pooling, Vectors, normalised, pooled, ridge_regression

# The model numbers its tokens as XLM-R does: four marks first, then SentencePiece's shifted by one.
_START, _END, _UNKNOWN = 0, 2, 3


def convert_weights(weights: Path, config: Path, graph: Path, table: Path) -> None:
    files = map(str, (weights, config, graph, table))
    command = [sys.executable, "-P", "-m", "hearth.text.conversion", *files]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or "the program was stopped"
        raise HearthError(f"The model in {weights.parent} could not be converted: {cause}")


class MultilingualEncoder:
    """Runs what `convert_weights` wrote. Its vectors are in the model's own space."""

    def __init__(self, graph: Path, table: Path, pieces: Path, pooling: Pooling) -> None:
        self._session = open_session(graph)
        self._tokenizer = SentencePieceProcessor(model_proto=pieces.read_bytes())
        self._table = _TokenTable(table)
        self._pooling = pooling

    def encode_one(self, text: str, max_tokens: int = MAX_TOKENS) -> Vectors:
        pieces = self._tokenizer.encode(tidy(text[:MAX_CHARACTERS]))[: max_tokens - 2]
        ids = [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces), _END]
        feed = {
            "tokens": self._table.rows(ids)[np.newaxis],
            "positions": np.arange(len(ids), dtype=np.int64),
        }
        return pooled(self._session.run(None, feed)[0][0], self._pooling)


class _TokenTable:
    """Reads rows as they are needed. A memory map would soon keep all 97 MB resident."""

    def __init__(self, file: Path) -> None:
        layout = np.load(file, mmap_mode="r")
        self._file, self._start, self._type = file, layout.offset, layout.dtype

    def rows(self, ids: Sequence[int]) -> Vectors:
        size, chunks = self._type.itemsize, []
        with self._file.open("rb", buffering=0) as file:
            for number in ids:
                file.seek(self._start + number * size)
                chunks.append(file.read(size))
        found = np.frombuffer(b"".join(chunks), self._type)
        vectors: Vectors = found["row"] * found["scale"][:, np.newaxis]
        return vectors


def fit_projection(
    encode: Callable[[str], Vectors], phrases: Sequence[str], targets: Vectors
) -> Vectors:
    """The matrix that best takes each phrase's vector to its target, by ridge regression."""
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as threads:
        return ridge_regression(np.array(list(threads.map(encode, phrases))), targets)


def project(vector: Vectors, projection: Vectors) -> Vectors:
    return normalised(np.einsum("i,ij->j", vector, projection))  # `@` would wake BLAS's threads
