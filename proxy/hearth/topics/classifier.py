"""Files one page or query under a topic, from that text and its address alone.

Three questions are asked in turn. Does the address or a name give a sealed subject away? Might the
text be on one, by the vote of all the taxonomy's phrases? And is one open topic clearly nearest?
A text that fails the second question narrowly, or cannot be read, is DOUBTFUL.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hearth.text.terms import ENGLISH, terms, words
from hearth.text.vectors import Vectors
from hearth.topics.descriptions import Kind, ModelDescription
from hearth.topics.exemplars import Exemplars
from hearth.topics.known import MANY_SUBJECTS, NO_SUBJECT, KnownNames, path_segments
from hearth.topics.page_text import (
    OPENING_CHARACTERS,
    address_words,
    is_boilerplate,
    names_its_site,
    page_text,
    passages,
    without_site_name,
)
from hearth.topics.policy import DOUBTFUL, Policy
from hearth.topics.taxonomy import Taxonomy, lineage

if TYPE_CHECKING:
    from hearth.text.encoder import Encoder

REVISION = 5  # raise it with any change to filing, so that stored pages are filed again

# Taken off the suspicion: "Kill a child process" is harmless on a site about programming.
LISTED_SITE_MARGIN = 0.05

# These are cosines with a topic.
LEAST_CLOSENESS = 0.2
PLAIN_CLOSENESS = 0.4
LISTED_TOPIC_BONUS = 0.2
RIVAL_MARGIN = 0.1  # a topic that is this near to the best one may be the true one

# These are shares of the phrases' vote.
LEAST_BRANCH_SHARE = 0.15
MAJORITY = 0.45
MOST_GENERIC_SHARE = 0.25  # for the titles that any site has

SENTENCE_WORDS = 10
LONGEST_NAME = 2  # words
MOST_PASSAGES = 3
MOST_FOREIGN_PASSAGES = 6
LEAST_SIGNS = 2  # words that hint at a sealed subject, for a passage to be worth encoding


class _Reading(NamedTuple):
    text: str
    vector: Vectors
    phrase_cosines: Vectors
    language: str


class PageVerdict(NamedTuple):
    topic: str | None
    vector: Vectors
    language: str


class Classifier:
    def __init__(
        self,
        taxonomy: Taxonomy,
        known: KnownNames,
        exemplars: Exemplars,
        encoder: "Encoder",
        models: Sequence[ModelDescription],
    ) -> None:
        self.paths, self.centroids = exemplars.paths, exemplars.centroids
        self.scores = exemplars.scores
        self._topics, self._known, self._exemplars = taxonomy.topics, known, exemplars
        self._encoder = encoder
        self._model_of = {language: model for model in models for language in model.languages}

    def file_page(self, title: str, text: str, url: str) -> PageVerdict:
        site = self._known.site(url)
        name_misleads = site in (MANY_SUBJECTS, NO_SUBJECT)
        heading, address = without_site_name(title, url) if name_misleads else (title, url)
        page = self._read(page_text(heading, text, address))

        clues = [site, self._known.subreddit(title), *self._known.sections(url)]
        subjects = [clue for clue in clues if clue in self._topics]
        all_words = " ".join([title[:OPENING_CHARACTERS], page.text, *address_words(url)])
        topic = self._sealed_by_clues(
            [*subjects, *self._known.sealed_names(all_words)], page.vector
        )
        topic = topic or self._private_page(page, text, is_listed=site in self._topics)

        says_nothing = is_boilerplate(f"{heading} {text[:OPENING_CHARACTERS]}")
        is_named = site is not None or (not text and names_its_site(title, url))
        is_front_page = is_named and not path_segments(url)
        if not (topic or says_nothing or is_front_page or site == NO_SUBJECT):
            topic = self._open_topic(page, subjects)
        return PageVerdict(topic, page.vector, page.language)

    def file_query(self, text: str, policy: Policy) -> str | None:
        """If an open topic and one that the user sealed fit about equally, the sealed one wins."""
        return self._query_topic(self._read(text), policy)

    def file_address(self, url: str, policy: Policy) -> str | None:
        """The same as `file_label`, for a page that is known by its address alone."""
        label = self._read(" ".join(address_words(url)))
        clues = [self._known.site(url), *self._known.sections(url)]
        return self._sealed_by_clues(clues, label.vector) or self._label_topic(label, policy)

    def file_label(self, text: str, policy: Policy) -> str | None:
        """The sealed topic that a name or a short note plainly gives away, or DOUBTFUL.

        Many a site's name or a "Love it" is a little suspect, yet tells an onlooker nothing.
        """
        return self._label_topic(self._read(text), policy)

    def _read(self, text: str) -> _Reading:
        vector, language = self._encoder.encode_one(text), self._encoder.language_of(text)
        return _Reading(text, vector, self._exemplars.phrase_cosines(vector), language)

    def _query_topic(self, query: _Reading, policy: Policy) -> str | None:
        clues = [self._known.subreddit(query.text), *self._known.sealed_names(query.text)]
        topic = self._sealed_by_clues(clues, query.vector) or self._private_topic(query, "query")
        if policy.is_sealed(topic) or query.language not in self._model_of:
            return topic
        topic = topic or self._open_topic(query, [])
        return next(filter(policy.is_sealed, self._rivals(query.vector, topic)), topic)

    def _label_topic(self, label: _Reading, policy: Policy) -> str | None:
        if topic := self._sealed_by_clues(list(self._known.sealed_names(label.text)), label.vector):
            return topic
        if label.language not in self._model_of and len(label.text.split()) > LONGEST_NAME:
            return DOUBTFUL
        topic = self._query_topic(label, policy)
        if topic is None or topic == DOUBTFUL:
            return None
        closeness = self.scores(label.vector)[self.paths.index(topic)]
        return topic if closeness >= PLAIN_CLOSENESS else None

    def _sealed_by_clues(self, clues: Sequence[str | None], vector: Vectors) -> str | None:
        """The nearest topic at or below the first sealed one among the clues."""
        for clue in clues:
            if clue and self._topics.get(clue) and self._topics[clue].sealed:
                return self._exemplars.nearest(vector, self._exemplars.below(clue))[0]
        return None

    def _private_page(self, page: _Reading, text: str, *, is_listed: bool) -> str | None:
        margin = LISTED_SITE_MARGIN if is_listed else 0
        topic = self._private_topic(page, "opening" if text.strip() else "title", margin)
        for passage in self._suspect_passages(text, page.language):
            if topic not in (None, DOUBTFUL):
                break
            # A passage that is taken for another language is mostly code or a list of names.
            if (reading := self._read(passage)).language in self._model_of or any(
                self._known.sealed_names(passage)
            ):
                topic = self._private_topic(reading, "passage", margin) or topic
        return topic

    def _private_topic(self, reading: _Reading, kind: Kind, margin: float = 0) -> str | None:
        """A sealed topic, DOUBTFUL, or None for a text that is clear of both."""
        if (model := self._model_of.get(reading.language)) is None:
            return DOUBTFUL
        if not reading.text:
            return None
        limits, exemplars = model.thresholds[kind], self._exemplars
        narrow, broad = (level - margin for level in exemplars.suspicion(reading.phrase_cosines))
        if narrow > limits.narrow or broad > limits.broad:
            topic, closeness = exemplars.nearest(reading.vector, exemplars.is_sealed)
            return topic if closeness >= LEAST_CLOSENESS else DOUBTFUL
        return DOUBTFUL if narrow > limits.doubt else None

    def _suspect_passages(self, text: str, language: str) -> list[str]:
        """Encoding every passage of a long page would take a second, so words choose a few."""
        every = passages(text)
        signs = {passage: self._count_signs(passage) for passage in every}
        ranked = sorted(signs, key=lambda passage: -signs[passage])[:MOST_PASSAGES]
        suspects = [passage for passage in ranked if signs[passage] >= LEAST_SIGNS]
        if language != ENGLISH and language in self._model_of:  # most signs are English words
            suspects += every[:: -(-len(every) // MOST_FOREIGN_PASSAGES) or 1]
        return suspects

    def _count_signs(self, passage: str) -> int:
        names = sum(LEAST_SIGNS for _ in self._known.sealed_names(passage))
        return names + len(self._exemplars.sealed_terms.intersection(terms(passage)))

    def _open_topic(self, reading: _Reading, subjects: list[str]) -> str | None:
        """`subjects` are the open topics that the address names."""
        exemplars, vector = self._exemplars, reading.vector
        if subjects:
            bonus = LISTED_TOPIC_BONUS * exemplars.below(subjects[0])
            topic, closeness = exemplars.nearest(vector, ~exemplars.is_sealed, bonus)
            return topic if closeness >= LEAST_CLOSENESS + LISTED_TOPIC_BONUS else subjects[0]
        topic, closeness = exemplars.nearest(vector, ~exemplars.is_sealed)
        shares, generic_share = exemplars.vote(reading.phrase_cosines)
        if max(shares.values()) >= MAJORITY:  # it overrules one topic that is near by chance
            branch = exemplars.below(max(shares, key=shares.__getitem__))
            topic, closeness = exemplars.nearest(vector, branch & ~exemplars.is_sealed)
        branch_share = shares[lineage(topic)[0]]
        is_short = len(words(reading.text)) < SENTENCE_WORDS
        model = self._model_of[reading.language]
        least_share = model.least_branch_share if is_short else LEAST_BRANCH_SHARE
        is_clear = branch_share >= least_share and generic_share <= MOST_GENERIC_SHARE
        return topic if is_clear and closeness >= LEAST_CLOSENESS else None

    def _rivals(self, vector: Vectors, topic: str | None) -> Iterator[str]:
        """The topics that fit nearly as well, best first, on the same side of the default seals."""
        on_side = self._exemplars.is_sealed == (topic is not None and self._topics[topic].sealed)
        scores = np.where(on_side, self.scores(vector), -np.inf)
        near = np.flatnonzero(scores >= max(scores.max() - RIVAL_MARGIN, LEAST_CLOSENESS))
        return (self.paths[row] for row in near[np.argsort(-scores[near])])
