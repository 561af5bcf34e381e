"""Files one text under one topic, or under none.

Two questions are asked in turn. Might the text be of a sealed subject? All the taxonomy's phrases
vote on that, and doubt counts as yes. Then, on the side that won, which topic is nearest?
"""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

import numpy as np

from hearth.text.terms import terms, tidy, words
from hearth.text.vectors import Vectors
from hearth.topics.english import is_english, is_furniture
from hearth.topics.exemplars import Exemplars
from hearth.topics.policy import Policy
from hearth.topics.taxonomy import Taxonomy, parent

if TYPE_CHECKING:
    from hearth.text.encoder import Encoder

REVISION = 2  # raise it with any change to filing, so that stored pages are filed again
PAGE_CHARACTERS = 400
FEWEST_WORDS = 6  # with fewer, a page's address is read as well

# benchmarks/sealing.py measures what these trade against each other.
SOFTNESS = 0.06  # a phrase that is nearer by this much has e times the vote
UNSEALED_WEIGHT = 0.7  # below 1, so that a text near to nothing is not sealed
SEAL_PAGE_ABOVE = 0.11
SEAL_QUERY_ABOVE = 0.135
SEAL_UNREADABLE_ABOVE = 0.2
LEAST_CLOSENESS = 0.2
RIVAL_MARGIN = 0.1  # a topic whose cosine is this near to the best one's may be the true one

# Both keep a reader's pages on one subject together.
PARENT_WEIGHT = 0.5
INNER_TOPIC_HANDICAP = 0.05


class Classifier:
    def __init__(self, taxonomy: Taxonomy, encoder: "Encoder", cache: Path) -> None:
        """`cache` is the stem of a file name, and must be unique to the encoder's model."""
        self.paths: list[str] = list(taxonomy.topics)
        self._topics = taxonomy.topics
        recipe = f"{cache.name} {taxonomy.digest} {REVISION}"
        self.version: str = hashlib.sha256(recipe.encode()).hexdigest()[:16]
        self._exemplars = Exemplars.cached(taxonomy, encoder, cache, self.version)
        self.centroids: Vectors = _centroids(self.paths, self._exemplars.means)
        self._is_sealed = np.array([topic.sealed for topic in taxonomy.topics.values()])
        is_inner = np.array([bool(taxonomy.children(path)) for path in self.paths])
        self._handicaps = INNER_TOPIC_HANDICAP * is_inner

    @staticmethod
    def page_text(title: str, text: str, url: str) -> str:
        """What is encoded for a page: its title and opening, or failing those its address."""
        title, opening = tidy(title[:PAGE_CHARACTERS]), tidy(text[:PAGE_CHARACTERS])
        said = opening if opening.startswith(title) else f"{title} {opening}"
        if all(map(is_furniture, words(said))):
            said = ""
        if len(said.split()) < FEWEST_WORDS:
            said = " ".join([said, *_address_words(url)])
        return tidy(said)

    def is_readable(self, text: str) -> bool:
        return is_english(text, self._exemplars.vocabulary)

    def scores(self, vectors: Vectors) -> Vectors:
        """The cosine of each vector with each topic, in the order of `paths`."""
        return _cosines(self.centroids, vectors)

    def file_page(self, text: str, vector: Vectors) -> str | None:
        topic = self._file(text, vector, SEAL_PAGE_ABOVE) if text else None
        # A bare name, such as a host's, is enough to seal a page but not to make it an interest.
        is_bare = self._exemplars.vocabulary.isdisjoint(terms(text))
        return None if topic and is_bare and not self._topics[topic].sealed else topic

    def file_query(self, text: str, vector: Vectors) -> str | None:
        return self._file(text, vector, SEAL_QUERY_ABOVE)

    def sealed_rival(self, vector: Vectors, topic: str | None, policy: Policy) -> str | None:
        """Filing leans towards the default seals, but knows nothing of the user's marks.

        So look again at the side that it chose, for a sealed topic that was nearly as good.
        """
        on_side = self._is_sealed == (topic is not None and self._topics[topic].sealed)
        scores = np.where(on_side, self.scores(vector), -np.inf)
        near = np.flatnonzero(scores >= max(scores.max() - RIVAL_MARGIN, LEAST_CLOSENESS))
        nearest_first = (self.paths[row] for row in near[np.argsort(-scores[near])])
        return next(filter(policy.is_sealed, nearest_first), None)

    def _file(self, text: str, vector: Vectors, seal_above: float) -> str | None:
        readable = self.is_readable(text)
        sealed = self._suspicion(vector) > (seal_above if readable else SEAL_UNREADABLE_ABOVE)
        scores = self.scores(vector)
        best = np.where(self._is_sealed == sealed, scores - self._handicaps, -np.inf).argmax()
        is_clear = readable and scores[best] >= LEAST_CLOSENESS
        return self.paths[best] if sealed or is_clear else None

    def _suspicion(self, vector: Vectors) -> float:
        sealed = _soft_maximum(_cosines(self._exemplars.sealed, vector))
        unsealed = _soft_maximum(_cosines(self._exemplars.unsealed, vector))
        return sealed - UNSEALED_WEIGHT * unsealed


def _cosines(rows: Vectors, vectors: Vectors) -> Vectors:
    # `@` would wake the BLAS threads, and on a busy machine wait milliseconds for them.
    cosines: Vectors = np.vecdot(rows, vectors[..., np.newaxis, :])
    return cosines


def _soft_maximum(cosines: Vectors) -> float:
    return SOFTNESS * float(np.log(np.exp(cosines / SOFTNESS).sum()))


def _centroids(paths: list[str], means: Vectors) -> Vectors:
    """Each topic's direction, drawn towards its parent's."""
    row = {path: number for number, path in enumerate(paths)}
    own = _unit(means)
    return _unit(own + PARENT_WEIGHT * own[[row[parent(path) or path] for path in paths]])


def _unit(rows: Vectors) -> Vectors:
    lengths: Vectors = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / lengths


def _address_words(url: str) -> list[str]:
    host, _, path = url.partition("//")[2][:PAGE_CHARACTERS].partition("/")
    name = host.removeprefix("www.").rpartition(".")[0]
    found = words(unquote(f"{name} {path}"))
    return [word for word in found if word.isalpha() and not is_furniture(word)]
