"""Pairs of terms that meet more often than chance would have it.

Importing nltk takes 70 MiB that a process never gives back, so this file also runs as a short-lived
program of its own. It is handed counts, and never a word.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

FEWEST_PAGES = 3
LEAST_LIKELIHOOD_RATIO = 10.83  # chance reaches this once in a thousand


def find_phrases(pages: Sequence[Sequence[str]]) -> set[str]:
    """Each page is its terms in order. A phrase is two of them with a space between."""
    singles = Counter(chain.from_iterable(pages))
    pairs = Counter(chain.from_iterable(set(pairwise(page)) for page in pages))
    common = [(a, b) for (a, b), count in pairs.items() if count >= FEWEST_PAGES and a != b]
    if not common:
        return set()
    total = singles.total()
    tables = [(pairs[a, b], (singles[a], singles[b]), total) for a, b in common]
    ratios = subprocess.check_output(
        [sys.executable, "-P", __file__], input=json.dumps(tables).encode()
    )
    return {
        f"{a} {b}"
        for (a, b), ratio in zip(common, json.loads(ratios), strict=True)
        if ratio >= LEAST_LIKELIHOOD_RATIO and pairs[a, b] * total > singles[a] * singles[b]
    }


if __name__ == "__main__":
    from nltk.metrics import BigramAssocMeasures

    print(json.dumps([BigramAssocMeasures.likelihood_ratio(*t) for t in json.load(sys.stdin)]))
