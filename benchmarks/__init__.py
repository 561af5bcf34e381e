"""Measurements of quality, privacy, time and memory. docs/benchmarks.md reports them."""

import gzip
import json
import math
import os
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the `hearth` command does
sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for the stand-ins and drivers


def load(data: Path, name: str) -> Any:
    return json.loads(gzip.decompress((data / f"{name}.json.gz").read_bytes()))


def ndcg(ranked: Sequence[object], wanted: Collection[object]) -> float:
    """Of the top ten."""
    gains = [1 / math.log2(place + 2) for place in range(10)]
    found = sum(gain for gain, item in zip(gains, ranked, strict=False) if item in wanted)
    return found / sum(gains[: len(wanted)])
