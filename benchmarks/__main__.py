"""python -m benchmarks DATA [NAME ...]"""

import argparse
import json
from importlib import import_module
from pathlib import Path

from benchmarks.plots import PLOTS

NAMES = (
    "relevance",
    "sealing",
    "privacy",
    "generalisation",
    "feedback",
    "recommendations",
    "history",
    "speed",
    "front",
    "soak",
)

parser = argparse.ArgumentParser(description="Prints each benchmark's figures as JSON.")
parser.add_argument("data", type=Path, help="the folder with the public data sets")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(NAMES)} (default: all)")
parser.add_argument("--plots", type=Path, metavar="FOLDER", help="draw the plots into this folder")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")

for name in arguments.names or NAMES:
    figures = import_module(f"benchmarks.{name}").run(arguments.data)
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 3))
    print(json.dumps({name: rounded}, indent=1, ensure_ascii=False), flush=True)
    if arguments.plots and name in PLOTS:
        file, draw = PLOTS[name]
        draw(figures).savefig(arguments.plots / file, dpi=120)
