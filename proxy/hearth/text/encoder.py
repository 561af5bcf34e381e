"""Sentence vectors from a MiniLM-style ONNX model."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from hearth.errors import HearthError
from hearth.text.vectors import Vectors

MAX_TOKENS = 128
_MAX_CHARACTERS = 8 * MAX_TOKENS


class Encoder:
    """Encodes every text on its own.

    The int8 model scales its activations per batch, so in a batch a sealed page would shift the
    vectors of its neighbours, and through them what is sent. Threads take the place of batching.
    """

    def __init__(self, model: Path, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()  # Windows has a channel of its own
        try:
            self._session = onnxruntime.InferenceSession(
                str(model), options, providers=["CPUExecutionProvider"]
            )
            rules = Tokenizer.from_file(str(tokenizer))
        except Exception as error:  # both libraries raise bare Exceptions
            raise HearthError(f"The model in {tokenizer.parent} cannot be read: {error}") from None
        rules.padding = rules.truncation = None
        self._tokenizer = rules.compile()
        self._inputs = [field.name for field in self._session.get_inputs()]
        self._threads = ThreadPoolExecutor(min(4, os.cpu_count() or 1), "encoder")
        self.dimensions = len(self.encode_one(""))

    def encode(self, texts: Sequence[str], max_tokens: int = MAX_TOKENS) -> Vectors:
        """One row of unit length per text."""
        rows = list(self._threads.map(lambda text: self.encode_one(text, max_tokens), texts))
        return np.array(rows, dtype=np.float32).reshape(len(texts), self.dimensions)

    def encode_one(self, text: str, max_tokens: int = MAX_TOKENS) -> Vectors:
        tokens = list(self._tokenizer.encode(text[:_MAX_CHARACTERS]).ids)
        ids = np.array([tokens[:-1][: max_tokens - 1] + tokens[-1:]], dtype=np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        mean: Vectors = states[0].mean(axis=0)
        return mean / np.linalg.norm(mean)
