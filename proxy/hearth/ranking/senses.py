"""Groups of similar results, such as the cat and the car. Nothing of the profile enters."""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from hearth.engines.model import Result
from hearth.ranking.uih import spelt_terms, without_parts
from hearth.ranking.wording import ADDRESS_NOISE, MAX_CHARACTERS, Matrix
from hearth.text.terms import fold, terms

MAX_SENSES = 6
FEWEST_RESULTS = 2
LEAST_LIKENESS = 0.08  # the mean over all pairs across two groups, for them to merge
OTHER = "other"
FILLERS = terms("web site website home official welcome online information")


def group(mutual: Matrix) -> tuple[list[int], int]:
    """Each result's sense, largest first, and the number that the strays left over get."""
    size = len(mutual)
    if size < FEWEST_RESULTS:
        return [0] * size, 0
    distances = np.maximum(2 - mutual[np.triu_indices(size, 1)], 0)
    labels = fcluster(linkage(distances, "average"), 2 - LEAST_LIKENESS, "distance").tolist()
    largest = Counter(labels).most_common(MAX_SENSES)
    senses = {label: n for n, (label, count) in enumerate(largest) if count >= FEWEST_RESULTS}
    return [senses.get(label, len(senses)) for label in labels], len(senses)


def spellings(result: Result) -> dict[str, str]:
    """The result's terms, and the pairs of them that it says in one breath, with their words."""
    said = f"{result.title}. {result.content}"[:MAX_CHARACTERS]
    folded = fold(said)
    return {
        term: words
        for term, words in spelt_terms(said)
        if len(words) > 2 and not words.isdigit() and words in folded
    }


def label(query: str, spelt: Sequence[dict[str, str]], senses: list[int], strays: int) -> list[str]:
    """For each sense, the terms that many of its results use and few others do."""
    idle = {*terms(query), *ADDRESS_NOISE, *FILLERS}
    everywhere = Counter(term for words in spelt for term in words)
    labels = []
    for sense in range(strays):
        members = [words for words, its in zip(spelt, senses, strict=True) if its == sense]
        here = Counter(term for words in members for term in words)
        telling = [term for term in here if idle.isdisjoint(term.split())]
        best = nlargest(3, telling, key=lambda term: here[term] ** 2 / everywhere[term])
        named = [next(words[term] for words in members if term in words) for term in best]
        labels.append(", ".join(without_parts(named)[:2]) or query)
    return labels + [OTHER] * (strays in senses)
