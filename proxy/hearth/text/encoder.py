"""Sentence vectors from a MiniLM-style ONNX model."""

import copy
import os
from collections.abc import Callable, Container, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hearth.errors import HearthError
from hearth.text.languages import LanguageDetector
from hearth.text.terms import ENGLISH
from hearth.text.vectors import Pooling, Vectors, pooled

MAX_TOKENS = 128
MAX_CHARACTERS = 8 * MAX_TOKENS
_VOCABULARY_BATCH = 40

EncodeOne = Callable[[str, int], Vectors]


def open_session(model: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    onnxruntime.disable_telemetry_events()  # Windows has a channel of its own
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


class Encoder:
    """Encodes every text on its own.

    The int8 model scales its activations per batch, so in a batch a sealed page would shift the
    vectors of its neighbours, and through them what is sent. Threads take the place of batching.
    """

    def __init__(
        self,
        model: Path,
        tokenizer: Path,
        pooling: Pooling = "mean",
        english_words: Container[str] = (),
    ) -> None:
        """`english_words` add to the model's own vocabulary when a text's language is judged."""
        try:
            self._session = open_session(model)
            rules = Tokenizer.from_file(str(tokenizer))
        except Exception as error:  # both libraries raise bare Exceptions
            raise HearthError(f"The model in {tokenizer.parent} cannot be read: {error}") from None
        rules.padding = rules.truncation = None
        self._tokenizer = rules.compile()
        self._inputs = [field.name for field in self._session.get_inputs()]
        self._pooling = pooling
        self._encode_foreign: EncodeOne | None = None
        self._threads = ThreadPoolExecutor(min(4, os.cpu_count() or 1), "encoder")
        self.languages = LanguageDetector(lambda w: w in english_words or self._is_one_token(w))
        self.language_of = self.languages.detect
        self.vocabulary_size: int = self._tokenizer.get_vocab_size()
        self.dimensions = len(self.encode_one(""))

    def extended(self, encode_foreign: EncodeOne) -> "Encoder":
        """This encoder, with texts in other languages sent to one that gives the same vectors."""
        extended = copy.copy(self)
        extended._encode_foreign = encode_foreign
        return extended

    def encode(self, texts: Sequence[str], max_tokens: int = MAX_TOKENS) -> Vectors:
        """One row of unit length per text."""
        rows = list(self._threads.map(lambda text: self.encode_one(text, max_tokens), texts))
        return np.array(rows, dtype=np.float32).reshape(len(texts), self.dimensions)

    def encode_one(self, text: str, max_tokens: int = MAX_TOKENS) -> Vectors:
        if self._encode_foreign and self.language_of(text) != ENGLISH:
            return self._encode_foreign(text, max_tokens)
        return self.encode_as_english(text, max_tokens)

    def encode_as_english(self, text: str, max_tokens: int = MAX_TOKENS) -> Vectors:
        tokens = self.tokens(text)
        ids = np.array([tokens[:-1][: max_tokens - 1] + tokens[-1:]], dtype=np.int64)
        return pooled(self._states(ids)[0], self._pooling)

    def encode_vocabulary(self) -> Vectors:
        """A row for each token as a text of its own. These are public, so they are batched."""
        table = np.empty((self.vocabulary_size, self.dimensions), np.float32)
        start, end = self.tokens("")

        def fill(first: int) -> None:
            tokens = range(first, min(first + _VOCABULARY_BATCH, len(table)))
            ids = np.array([(start, token, end) for token in tokens], dtype=np.int64)
            table[tokens] = self._states(ids).mean(axis=1)

        list(self._threads.map(fill, range(0, len(table), _VOCABULARY_BATCH)))
        return table

    def tokens(self, text: str) -> list[int]:
        """With the marks for a text's start and end."""
        return list(self._tokenizer.encode(text[:MAX_CHARACTERS]).ids)

    def _states(self, ids: NDArray[np.int64]) -> Vectors:
        """Text × token × dimension."""
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states: Vectors = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return states

    def _is_one_token(self, word: str) -> bool:
        """The model's vocabulary doubles as a list of English words."""
        return len(self.tokens(word)) == 3
