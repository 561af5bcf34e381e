"""Which sense of a query the user prefers, judged from counts of unsealed pages alone."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from hearth.privacy.budget import Budget
from hearth.text.terms import terms
from hearth.text.vectors import Vectors
from hearth.topics import Classifier, Topic, lineage

CLOSE = 0.3  # the cosine from which one topic vouches for another
ALIKE = 0.8  # and from which a result on one also serves a reader of the other
TITLE_BONUS = 2  # a page with the query in its title is about it; others may only mention it
LEAST_SUPPORT = 0.7  # where one mention at the very topic counts 1
FIRM = 0.3  # of the support that all the mentions could give
SHORTLIST = 30
SIZE_DISCOUNT = 0.3
REACH_WEIGHT = 2
RUNNER_UP = 0.8  # of the best topic's support
MAIN_INTEREST = 0.05  # of the pages in all interests


class UnsealedCounts(NamedTuple):
    """All that the gate learns of the history: numbers of pages, for each unsealed topic."""

    pages: Mapping[str, int]
    mentioning: Counter[str]  # those that contain the query's words
    in_title: Counter[str]  # and those that have them in the title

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
        support = self._vouched(sorted(budget.nameable), read, CLOSE)
        strongest = max(support.values(), default=0)
        if strongest >= LEAST_SUPPORT:
            self.is_firm = strongest >= FIRM * sum(read.values())
            self.weights = _front_runners(self._by_mentions(support, read, counts))
        else:
            self.is_firm = True  # only close matches count there
            self.weights = _front_runners(self._by_main_interests(budget))

    def relevance(self) -> dict[str, float]:
        """T(q). The results and the user have an equal say, or fifty would outvote a few pages."""
        sides = [(side, sum(side.values())) for side in (self._offered, self.weights)]
        topics = sorted({*self._offered, *self.weights})
        return {t: sum(side.get(t, 0) / total for side, total in sides) for t in topics}

    def share_served(self, topic: str) -> float:
        """How much of the bare results is on this topic already."""
        (cosines,) = self._cosines([topic], self._offered)
        served = (
            count
            for (offered, count), cosine in zip(self._offered.items(), cosines, strict=True)
            if cosine >= ALIKE or topic in lineage(offered)
        )
        return sum(served) / self._offered.total()

    def _by_mentions(
        self, support: Mapping[str, float], read: Mapping[str, float], counts: UnsealedCounts
    ) -> dict[str, float]:
        """Of the best supported topics, prefer those whose hint would find what was read."""
        shortlist = sorted(support, key=lambda topic: -support[topic])[:SHORTLIST]
        # A large topic has a few pages with almost any word.
        telling = {t: n * counts.share(t) ** SIZE_DISCOUNT for t, n in sorted(read.items())}
        return {
            topic: closeness + REACH_WEIGHT * self._reach(topic, telling)
            for topic, closeness in self._vouched(shortlist, telling, CLOSE).items()
        }

    def _reach(self, topic: str, sought: Mapping[str, float]) -> float:
        return sum(n * reach(self._topics[topic], self._topics[t]) for t, n in sought.items())

    def _by_main_interests(self, budget: Budget) -> dict[str, float]:
        """For a word never read. Only large interests count, as some result fits any by chance."""
        least = MAIN_INTEREST * sum(budget.interests.values())
        main = [t for t, pages in budget.interests.items() if pages >= least]
        support = self._vouched([t for t in main if t in budget.nameable], self._offered, ALIKE)
        return {t: weight * budget.interests[t] for t, weight in support.items() if weight}

    def _vouched(
        self, topics: list[str], witnesses: Mapping[str, float], least_cosine: float
    ) -> dict[str, float]:
        in_order = sorted(witnesses)  # so that the sums come out the same every time
        cosines = self._cosines(topics, in_order)
        votes = (cosines >= least_cosine) * cosines**2 * [witnesses[topic] for topic in in_order]
        return dict(zip(topics, votes.sum(axis=1).tolist(), strict=True))

    def _cosines(self, rows: Collection[str], columns: Collection[str]) -> Vectors:
        left, right = (self._centroids[[self._row[t] for t in side]] for side in (rows, columns))
        cosines: Vectors = np.vecdot(left[:, np.newaxis], right)
        return cosines


def _front_runners(support: Mapping[str, float]) -> dict[str, float]:
    ranked = sorted(support, key=lambda topic: -support[topic])
    return {t: support[t] for t in ranked if support[t] >= RUNNER_UP * support[ranked[0]]}


def reach(hinted: Topic, sought: Topic) -> float:
    """The share of one topic's phrases that have a term in common with another's hint."""
    hint, phrases = _terms(hinted.hint), _phrases(sought)
    return sum(not hint.isdisjoint(phrase) for phrase in phrases) / len(phrases)


@cache
def _phrases(topic: Topic) -> list[frozenset[str]]:
    return list(map(_terms, [f"{topic.name} {topic.description}", topic.hint, *topic.examples]))


@cache
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))
