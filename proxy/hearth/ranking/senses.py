"""Groups of similar results, such as the cat and the car, named by the results' own words."""

import re
from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from itertools import chain

import numpy as np

from hearth.engines.model import Result
from hearth.ranking.term_space import ADDRESS_NOISE, MAX_CHARACTERS, Matrix
from hearth.text.function_words import FUNCTION_WORDS_BY_LANGUAGE
from hearth.text.terms import fold, terms
from hearth.uih.hierarchy import spellings, without_repeats

MAX_SENSES = 6
FEWEST_RESULTS = 2
LEAST_LIKENESS = 0.08  # the mean over all pairs across two groups, for them to merge
OTHER = "other"
_FILLERS = """web site website home official welcome online information find first free include
    known like made make may must new next one others previous see shall two use way well get
    provide search contact pdf wikipedia encyclopedia dont best top good great world
    show share newsletter subscribe login following test buy"""
# Results come in any language, whatever the query's is.
_IDLE = frozenset(terms(" ".join([_FILLERS, *FUNCTION_WORDS_BY_LANGUAGE.values()]))) | ADDRESS_NOISE
# A group is worth a name when one term is in this much of it, and this much of its use is there.
LEAST_COVER, LEAST_OWNERSHIP = 0.4, 0.7
_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\b\d+\b")
_RESULTS_PER_USE = 12  # so in fifty results a term must be in four, and in ten in two


def group(mutual: Matrix) -> tuple[list[int], int]:
    """Each result's sense, numbered by size, and the number given to ungrouped results."""
    labels = _link(mutual)
    largest = Counter(labels).most_common(MAX_SENSES)
    senses = {label: n for n, (label, count) in enumerate(largest) if count >= FEWEST_RESULTS}
    return [senses.get(label, len(senses)) for label in labels], len(senses)


def _link(mutual: Matrix) -> list[int]:
    """Average linkage. scipy's would load most of scipy into every server, for about 50 points."""
    labels, sizes = np.arange(len(mutual)), np.ones(len(mutual))
    means = mutual.astype(np.float64)
    np.fill_diagonal(means, -np.inf)
    while means.max(initial=-np.inf) >= LEAST_LIKENESS:
        one, other = divmod(int(means.argmax()), len(means))
        together = sizes[one] + sizes[other]
        merged = (sizes[one] * means[one] + sizes[other] * means[other]) / together
        means[one] = means[:, one] = merged
        means[other] = means[:, other] = -np.inf
        labels[labels == other], sizes[one] = one, together
    linked: list[int] = labels.tolist()
    return linked


def label(query: str, results: Sequence[Result], senses: list[int], strays: int) -> list[str]:
    """For each sense, the terms that many of its results use and few others do.

    A group with no such term is a chance likeness, and its label is empty.
    """
    texts = [f"{result.title}. {result.content}"[:MAX_CHARACTERS] for result in results]
    spelt = [spellings(text) for text in texts]
    idle = _IDLE.union(terms(query))
    fewest = max(FEWEST_RESULTS, len(spelt) // _RESULTS_PER_USE)
    everywhere = Counter(chain.from_iterable(spelt))
    labels = []
    for sense in range(strays):
        members = [i for i, its in enumerate(senses) if its == sense]
        here = Counter(chain.from_iterable(spelt[i] for i in members))
        least = max(fewest, LEAST_COVER * len(members))
        telling = {
            term: next(_as_written(spelt[i][term], texts[i]) for i in members if term in spelt[i])
            for term, count in here.items()
            if count >= least
            and count >= LEAST_OWNERSHIP * everywhere[term]
            and idle.isdisjoint(term.split())
        }
        fit = [term for term, words in telling.items() if _is_fit_to_show(words)]
        best = nlargest(3, fit, key=lambda term: here[term] ** 2 / everywhere[term])
        named = [telling[term] for term in best]
        labels.append(", ".join(without_repeats(named)[:2]))
    return labels + [OTHER] * (strays in senses)


def _as_written(words: str, text: str) -> str:
    """Folded words with the accents that they have in the text."""
    accented = {fold(word): word.lower() for word in _WORD.findall(text) if not word.isascii()}
    return " ".join(accented.get(word, word) for word in words.split())


def _is_fit_to_show(words: str) -> bool:
    return len(words) > 2 and not _NUMBER.search(words)
