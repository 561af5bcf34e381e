"""Which sense of a query the user prefers, judged from counts of unsealed pages alone."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hearth.privacy.budget import Budget
from hearth.text.terms import terms
from hearth.text.vectors import Vectors
from hearth.topics import Classifier, Topic, lineage
from hearth.topics.taxonomy import bundled_taxonomy

# Thresholds on the cosine between two topics.
CLOSE = 0.3  # above this, reading on one topic is evidence for the other
ALIKE = 0.8  # above this, a result on one topic also serves an interest in the other
SMOOTHING = 0.25  # softmax temperature for borrowing the phrases of nearby topics

LEAST_PAGES = 2  # one page may be misfiled, or read by chance
TITLE_BONUS = 2  # a page with the query in its title is about it; others may only mention it
SIZE_DISCOUNT = 0.6  # a large topic has a few pages with almost any word
LEAST_SUPPORT = 0.5  # one mention in the topic itself counts 1
FIRM = 0.3  # as a share of the greatest support that the mentions could give
CLOSENESS_WEIGHT = 0.1  # relative to the chance that a hint finds the pages
RUNNER_UP = 0.8  # a second sense needs this share of the first one's weight
MAIN_INTEREST = 0.05  # a main interest has this share of the pages in all interests


class UnsealedCounts(NamedTuple):
    """All that the gate learns of the history: numbers of pages, for each unsealed topic."""

    pages: Mapping[str, int]
    mentioning: Counter[str]  # those that contain the query's words
    in_title: Counter[str]  # and those that have them in the title
    filed_by: str | None = None  # the version of the model that filed the first of them

    def share(self, topic: str) -> float:
        return self.mentioning[topic] / self.pages[topic]


class TopicPreference:
    """`weights` holds the topics that fit and may be named, best first, and may be empty."""

    def __init__(
        self,
        classifier: Classifier,
        budget: Budget,
        counts: UnsealedCounts,
        results: Vectors,
    ) -> None:
        self._topics = budget.topics
        self._centroids = classifier.centroids
        self._row = {path: row for row, path in enumerate(classifier.paths)}
        nearest = classifier.scores(results).argmax(axis=1)
        self._offered = Counter(classifier.paths[row] for row in nearest)

        read = {t: n + TITLE_BONUS * counts.in_title[t] for t, n in counts.mentioning.items()}
        support = self._support_from(sorted(budget.nameable), read, CLOSE)
        strongest = max(support.values(), default=0)
        if counts.mentioning.total() >= LEAST_PAGES and strongest >= LEAST_SUPPORT:
            self.is_firm = strongest >= FIRM * sum(read.values())
            candidates = [topic for topic in support if support[topic]]
            self.weights = self._by_mentions(candidates, read, counts)
        else:
            self.is_firm = True  # only close matches count there
            self.weights = _front_runners(self._by_main_interests(budget))

    def relevance(self) -> dict[str, float]:
        """The query's topics, T(q). The results and the user's pages have equal weight."""
        sides = [(side, sum(side.values())) for side in (self._offered, self.weights)]
        topics = sorted({*self._offered, *self.weights})
        return {t: sum(side.get(t, 0) / total for side, total in sides) for t in topics}

    def share_served(self, topic: str) -> float:
        """The share of the unhinted results that is already on this topic."""
        (cosines,) = self._cosines([topic], self._offered)
        served = (
            count
            for (offered, count), cosine in zip(self._offered.items(), cosines, strict=True)
            if cosine >= ALIKE or topic in lineage(offered)
        )
        return sum(served) / self._offered.total()

    def share_in_branch(self, topic: str) -> float:
        """The share of the unhinted results that is in the same top branch as this topic."""
        branch = lineage(topic)[0]
        same = (n for offered, n in self._offered.items() if lineage(offered)[0] == branch)
        return sum(same) / self._offered.total()

    def _by_mentions(
        self, candidates: list[str], read: Mapping[str, float], counts: UnsealedCounts
    ) -> dict[str, float]:
        """Prefer the topics whose hint would find pages like those that were read."""
        sought = sorted(read)
        shares = np.array([read[topic] * counts.share(topic) ** SIZE_DISCOUNT for topic in sought])
        shares *= self._cosines(sought, sought).clip(0) @ shares  # a stray topic counts less
        # A topic has too few phrases to show its vocabulary, so its neighbours' phrases count too.
        neighbours = np.exp(
            np.vecdot(self._centroids, self._centroids_of(sought)[:, None]) / SMOOTHING
        )
        neighbours /= neighbours.sum(axis=1, keepdims=True)
        reach = phrase_index().reach
        finds = np.array([neighbours @ reach(self._topics[topic].hint) for topic in candidates])
        fit = np.sqrt(finds) + CLOSENESS_WEIGHT * self._cosines(candidates, sought).clip(0) ** 2
        weights = fit @ shares
        # Beside the best topic, each sense that was read about nearly as much names its own.
        senses = fit[:, shares >= RUNNER_UP * shares.max()]
        rows = sorted(
            {weights.argmax(), *senses.argmax(axis=0)}, key=lambda row: (-weights[row], row)
        )
        return {candidates[row]: float(weights[row]) for row in rows}

    def _centroids_of(self, topics: Collection[str]) -> Vectors:
        return self._centroids[[self._row[topic] for topic in topics]]

    def _by_main_interests(self, budget: Budget) -> dict[str, float]:
        """For a query found in no page. Only large interests count, as small ones fit by chance."""
        least = MAIN_INTEREST * sum(budget.interests.values())
        main = [t for t, pages in budget.interests.items() if pages >= least]
        support = self._support_from(
            [t for t in main if t in budget.nameable], self._offered, ALIKE
        )
        return {t: weight * budget.interests[t] for t, weight in support.items() if weight}

    def _support_from(
        self, topics: list[str], evidence: Mapping[str, float], least_cosine: float
    ) -> dict[str, float]:
        in_order = sorted(evidence)  # so that the sums come out the same every time
        cosines = self._cosines(topics, in_order)
        votes = (cosines >= least_cosine) * cosines**2 * [evidence[topic] for topic in in_order]
        return dict(zip(topics, votes.sum(axis=1).tolist(), strict=True))

    def _cosines(self, rows: Collection[str], columns: Collection[str]) -> Vectors:
        cosines: Vectors = np.vecdot(self._centroids_of(rows)[:, None], self._centroids_of(columns))
        return cosines


def _front_runners(support: Mapping[str, float]) -> dict[str, float]:
    ranked = sorted(support, key=lambda topic: -support[topic])
    return {t: support[t] for t in ranked if support[t] >= RUNNER_UP * support[ranked[0]]}


class PhraseIndex:
    """Which of the taxonomy's phrases hold each term."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self._holding: dict[str, list[int]] = defaultdict(list)
        rows: list[int] = []
        for row, topic in enumerate(topics):
            for phrase in (f"{topic.name} {topic.description}", topic.hint, *topic.examples):
                for term in set(terms(phrase)):
                    self._holding[term].append(len(rows))
                rows.append(row)
        self._rows, self._sizes = np.array(rows), np.bincount(rows)

    def reach(self, hint: str) -> Vectors:
        """For each topic, the share of its phrases that have a term in common with the hint."""
        phrases = {phrase for term in terms(hint) for phrase in self._holding.get(term, ())}
        found = np.bincount(self._rows[list(phrases)], minlength=len(self._sizes))
        return np.asarray(found / self._sizes, np.float32)


@cache
def phrase_index() -> PhraseIndex:
    return PhraseIndex(list(bundled_taxonomy().topics.values()))
