"""The taxonomy's own phrases as vectors, and how near a text is to them."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from hearth.drafts import drafted
from hearth.text.terms import terms
from hearth.text.vectors import Vectors, normalised
from hearth.topics.taxonomy import ROOT, Taxonomy, Topic, parent

# Softmax temperatures: a phrase whose cosine is higher by this much has e times the vote.
NARROW = 0.06
BROAD = 0.1
OPEN_WEIGHT = 0.9  # below 1, so that a text that is near to nothing is not suspect

# Both make pages on one subject more likely to be filed under the same topic.
PARENT_WEIGHT = 0.5
INNER_TOPIC_HANDICAP = 0.05

Mask = NDArray[np.bool_]  # one flag per topic, in tree order
Encode = Callable[[Sequence[str]], Vectors]


class Suspicion(NamedTuple):
    """How much nearer a text is to sealed phrases than to open ones."""

    narrow: float  # to the few nearest, as when a title names an illness
    broad: float  # to a whole branch, as when a sentence is vaguely medical


class PhraseCache:
    """Arrays that take seconds to compute from one model and one list of phrases."""

    def __init__(self, stem: Path, phrases: Sequence[str]) -> None:
        digest = hashlib.sha256("\n".join(phrases).encode()).hexdigest()[:16]
        self._folder, self._model, self._prefix = stem.parent, stem.name, f"{stem.name}-{digest}"

    def read(self, name: str) -> NDArray[Any] | None:
        """None if it is absent or damaged, which the archive's checksum shows."""
        with (
            suppress(OSError, ValueError, EOFError, KeyError, BadZipFile),
            self._file(name).open("rb") as stream,
        ):
            array: NDArray[Any] = np.load(stream)["array"]
            return array
        return None

    def write(self, name: str, array: NDArray[Any]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with drafted(self._file(name)) as draft, draft.open("wb") as stream:
            np.savez(stream, array=array)
        for file in self._folder.glob(f"{self._model}-*.npz"):
            if not file.name.startswith(self._prefix):  # from an earlier taxonomy
                file.unlink(missing_ok=True)

    def get(self, name: str, compute: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        if (array := self.read(name)) is None:
            array = compute()
            with suppress(OSError):  # a full disk costs time at the next start, and no more
                self.write(name, array)
        return array

    def _file(self, name: str) -> Path:
        return self._folder / f"{self._prefix}.{name}.npz"


class Exemplars:
    def __init__(
        self, taxonomy: Taxonomy, generic_titles: Sequence[str], encode: Encode, cache: Path
    ) -> None:
        """`cache` is the start of a file name, and must be unique to the encoder's model."""
        topics = list(taxonomy.topics.values())
        by_topic = [_phrases(topic) for topic in topics]
        self.phrases = [phrase for group in (*by_topic, generic_titles) for phrase in group]
        self.cache = PhraseCache(cache, self.phrases)
        self.vectors: Vectors = self.cache.get("vectors", lambda: encode(self.phrases))
        self.paths = list(taxonomy.topics)
        self.is_sealed: Mask = np.array([topic.sealed for topic in topics])
        self.sealed_terms = _sealed_terms(topics)
        self._taxonomy = taxonomy
        self._handicaps = INNER_TOPIC_HANDICAP * np.array(
            [bool(taxonomy.children(path)) for path in self.paths]
        )
        sizes = [len(group) for group in by_topic]
        self._first_phrase = np.cumsum([0, *sizes])  # the last one is the first generic title
        self._phrase_is_sealed = np.repeat([*self.is_sealed, False], [*sizes, len(generic_titles)])
        own = normalised(np.add.reduceat(self.vectors[: sum(sizes)], self._first_phrase[:-1]))
        self._row = {path: row for row, path in enumerate(self.paths)}
        parents = [self._row[parent(path) or path] for path in self.paths]
        self.centroids: Vectors = normalised(own + PARENT_WEIGHT * own[parents])
        self._branches = taxonomy.children(ROOT)
        # The branches' phrases lie one after another, followed by the generic titles.
        self._branch_starts = [self._phrases_below(top).start for top in self._branches]
        self._branch_starts.append(self._first_phrase[-1])
        self._sealed_branches = [
            self._phrases_below(topic.path)
            for topic in topics
            if topic.sealed
            and not (parent(topic.path) and taxonomy.topics[parent(topic.path)].sealed)
        ]

    def scores(self, vectors: Vectors) -> Vectors:
        """The cosine of each vector with each topic, in the order of `paths`."""
        return _cosines(self.centroids, vectors)

    def below(self, path: str) -> Mask:
        """The topic and all its descendants."""
        mask = np.zeros(len(self.paths), dtype=np.bool_)
        mask[self._rows_below(path)] = True
        return mask

    def nearest(
        self, vector: Vectors, among: Mask, bonus: NDArray[np.floating] | float = 0.0
    ) -> tuple[str, float]:
        scores = self.scores(vector) + bonus
        best = np.where(among, scores - self._handicaps, -np.inf).argmax()
        return self.paths[best], float(scores[best])

    def phrase_cosines(self, vector: Vectors) -> Vectors:
        """What `suspicion` and `vote` work from."""
        return _cosines(self.vectors, vector)

    def suspicion(self, cosines: Vectors) -> Suspicion:
        sealed = self._phrase_is_sealed
        narrow, broad = (np.exp(cosines / np.float32(soft)) for soft in (NARROW, BROAD))
        best_branch = max(broad[phrases].sum() for phrases in self._sealed_branches)
        return Suspicion(
            NARROW * _log_odds(narrow[sealed].sum(), narrow[~sealed].sum()),
            BROAD * _log_odds(best_branch, broad[~sealed].sum()),
        )

    def vote(self, cosines: Vectors) -> tuple[dict[str, float], float]:
        """The shares of the open phrases' vote: of each top branch, and of the generic titles."""
        votes = np.exp(cosines / NARROW) * ~self._phrase_is_sealed
        *shares, generic = (np.add.reduceat(votes, self._branch_starts) / votes.sum()).tolist()
        return dict(zip(self._branches, shares, strict=True)), generic

    def _phrases_below(self, path: str) -> slice:
        rows = self._rows_below(path)
        return slice(self._first_phrase[rows.start], self._first_phrase[rows.stop])

    def _rows_below(self, path: str) -> slice:
        last = path
        while children := self._taxonomy.children(last):
            last = children[-1]
        return slice(self._row[path], self._row[last] + 1)


def _log_odds(sealed_votes: float, open_votes: float) -> float:
    return float(np.log(sealed_votes) - OPEN_WEIGHT * np.log(open_votes))


def _cosines(rows: Vectors, vectors: Vectors) -> Vectors:
    # `@` would wake the BLAS threads, and on a busy machine wait milliseconds for them.
    cosines: Vectors = np.vecdot(rows, vectors[..., np.newaxis, :])
    return cosines


def _phrases(topic: Topic) -> list[str]:
    return [topic.name, f"{topic.name}: {topic.description}", topic.hint, *topic.examples]


def _sealed_terms(topics: list[Topic]) -> frozenset[str]:
    """The terms that sealed topics use far more often than open ones."""
    uses: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for topic in topics:
        uses[topic.sealed].update(terms(" ".join(_phrases(topic))))
    return frozenset(term for term, count in uses[True].items() if count > 2 * uses[False][term])
