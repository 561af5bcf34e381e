"""python -m benchmarks.ranking DATA"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import msgspec

from benchmarks.ranking.fitting import fit, named, observe_all
from benchmarks.ranking.replay import Replay, everyone
from hearth.ranking.model import WEIGHTS_FILE, Variant

parser = argparse.ArgumentParser(description=f"Fits the ranking model and writes {WEIGHTS_FILE}.")
parser.add_argument("data", type=Path, help="the folder with the public data sets")
people, weights = everyone(parser.parse_args().data), {}
with TemporaryDirectory() as folder:
    replay = Replay(Path(folder))
    for variant in get_args(Variant):
        examples = observe_all(replay, people, variant)
        weights[variant] = named(fit(examples, range(len(examples.searches))))
WEIGHTS_FILE.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")
