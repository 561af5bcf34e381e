"""The user interest hierarchy: the terms of the user's pages, from general to specific."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import chain, pairwise

import msgspec
import numpy as np
from numpy.typing import NDArray

from hearth.store.pages import Page
from hearth.text.terms import FUNCTION_WORDS, fold, stem, terms, without_function_words, words
from hearth.uih.correlation import Shares, find_phrases, jaccard
from hearth.uih.dhc import TermCluster, cluster_terms, max_children

MAX_PAGES = 2000
TIGHT = 30  # terms; a larger cluster is too loose for its terms to stand in for each other
MAX_TERMS = 1500  # in the tree; the number of pairs is quadratic in this


class Hierarchy(msgspec.Struct, frozen=True):
    root: TermCluster = TermCluster([])
    pages: int = 0
    frequency: dict[str, int] = {}  # document frequency of terms and bigrams, where it is above 1
    depth: dict[str, int] = {}  # this and the following fields cover only the terms in the tree
    cluster_number: dict[str, int] = {}  # of its deepest tight cluster, if it is in one
    spelling: dict[str, str] = {}
    page_ids: dict[str, list[int]] = {}

    def rarities(self, of_terms: Sequence[str]) -> NDArray[np.float64]:
        pages_with = np.array([self.frequency.get(term, 1) for term in of_terms], np.float64)
        return np.log((self.pages + 2) / (pages_with + 0.5))

    def cluster_mates(self, of_terms: Collection[str]) -> list[str]:
        """The other terms of the tight clusters that these terms are in."""
        numbers = {self.cluster_number[term] for term in of_terms if term in self.cluster_number}
        return [t for t, n in self.cluster_number.items() if n in numbers and t not in of_terms]

    def all_page_ids(self) -> list[int]:
        return sorted(set(chain.from_iterable(self.page_ids.values())))


class Cluster(msgspec.Struct, frozen=True):
    """A branch of the hierarchy, for people to read."""

    words: list[str]  # commonest first; each is on at least one of the pages
    page_ids: list[int]
    topics: list[str | None]  # of those pages, in the same order
    children: list["Cluster"]


def with_pairs(found: Sequence[str]) -> list[str]:
    """The terms, followed by their bigrams."""
    return [*found, *map(" ".join, pairwise(found))]


def build_hierarchy(
    pages: Sequence[Page], language_of: Callable[[str], str] | None = None
) -> Hierarchy:
    texts = [f"{page.title}. {page.text}" for page in pages]
    if language_of:
        texts = [without_function_words(text, language_of(text)) for text in texts]
    in_order = [terms(text) for text in texts]
    held = [set(with_pairs(found)) for found in in_order]
    counts = Counter(chain.from_iterable(held))
    frequency = {term: count for term, count in sorted(counts.items()) if count > 1}
    spelt = [spellings(text) for text in texts]
    vocabulary = _vocabulary(
        frequency, find_phrases(in_order) & _written_unbroken(spelt, frequency)
    )
    page_ids = defaultdict(list)
    for page, found in zip(pages, held, strict=True):
        found &= vocabulary
        for term in found:
            page_ids[term].append(page.id)
    root = _cluster(held)
    spelling = _commonest_spellings(spelt, vocabulary)
    return Hierarchy(
        root=root,
        pages=len(pages),
        frequency=frequency,
        depth=root.depths(),
        cluster_number=_tight_clusters(root),
        spelling=spelling,
        page_ids=page_ids,
    )


def readable_clusters(
    hierarchy: Hierarchy, topics: Mapping[int, str | None], without: Collection[str] = ()
) -> list[Cluster]:
    """The branches below the root, largest first. `topics` has each page's topic.

    Pages under the topics in `without` are left out, and so are the words that depend on them.
    """
    counted = {page for page, topic in topics.items() if topic not in without}
    pages_with = {
        term: kept
        for term, pages in hierarchy.page_ids.items()
        if len(kept := [page for page in pages if page in counted]) > 1
    }

    def children(parent: TermCluster) -> list[Cluster]:
        # With fewer words it is a set phrase, such as "frequently asked questions".
        subjects = [c for c in map(readable, parent.children) if len(terms(" ".join(c.words))) > 3]
        return sorted(subjects, key=lambda child: -len(child.page_ids))

    def readable(cluster: TermCluster) -> Cluster:
        its_terms = [term for term in cluster.terms if term in pages_with]
        hits = Counter(page for term in its_terms for page in pages_with[term])
        page_ids = [page for page, count in hits.most_common() if count > 1]
        commonest = sorted(its_terms, key=lambda term: -len(pages_with[term]))
        spelt = without_repeats([hierarchy.spelling[term] for term in commonest])
        return Cluster(spelt, page_ids, [topics[page] for page in page_ids], children(cluster))

    return children(hierarchy.root)


def without_repeats(phrases: Sequence[str]) -> list[str]:
    """Drop phrases that repeat a word. Two-word phrases take precedence over single words."""
    said: set[str] = set()
    kept = set()
    for phrase in sorted(phrases, key=lambda phrase: " " not in phrase):
        if said.isdisjoint(its_terms := terms(phrase)):
            said.update(its_terms)
            kept.add(phrase)
    return [phrase for phrase in phrases if phrase in kept]


def spellings(text: str) -> dict[str, str]:
    """The spelling of each term in a text, and of each bigram whose words are adjacent there."""
    said, folded = [word for word in words(text) if word not in FUNCTION_WORDS], fold(text)
    spelt = zip(with_pairs([stem(word) for word in said]), with_pairs(said), strict=True)
    return {term: spelling for term, spelling in spelt if " " not in term or spelling in folded}


def _cluster(pages: Sequence[set[str]]) -> TermCluster:
    """DHC, tuned for the short texts of a history, on which AEMI finds only the commonest words."""

    def discounted_jaccard(a: Shares, b: Shares, both: Shares) -> Shares:
        return jaccard(a, b, both - 0.5 / max(len(pages), 1))  # one co-occurrence may be chance

    return cluster_terms(pages, discounted_jaccard, partial(max_children, first=1))


def _tight_clusters(root: TermCluster) -> dict[str, int]:
    tight = [part for depth, part in root.walk() if depth and len(part.terms) <= TIGHT]
    return {term: number for number, part in enumerate(tight) for term in part.terms}


def _vocabulary(frequency: Mapping[str, int], phrases: set[str]) -> set[str]:
    fit = [term for term in frequency if term in phrases or (term.isalpha() and len(term) > 1)]
    return set(sorted(fit, key=lambda term: -frequency[term])[:MAX_TERMS])


def _written_unbroken(spelt: Sequence[dict[str, str]], frequency: Mapping[str, int]) -> set[str]:
    """The terms and bigrams that are mostly written unbroken, unlike “snakes, lizards”."""
    times = Counter(chain.from_iterable(spelt))
    return {term for term, pages in frequency.items() if 2 * times[term] > pages}


def _commonest_spellings(spelt: Sequence[dict[str, str]], vocabulary: set[str]) -> dict[str, str]:
    seen = Counter(pair for page in spelt for pair in page.items() if pair[0] in vocabulary)
    return dict(pair for pair, _ in reversed(seen.most_common()))  # the commonest is written last
