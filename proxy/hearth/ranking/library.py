"""Every learned page's vector, topic and worth, held compactly in memory."""

import math
import mmap
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hearth.ranking.worth import faded
from hearth.store.library import Filed
from hearth.text.vectors import Vectors, restore

Rows = NDArray[np.intp]
TopicTest = Callable[[str | None], bool]

WORTHIEST = 1024
NEAREST = 2048


class CandidatePages(NamedTuple):
    """The pages that one search looks at, in the order of their ids."""

    ids: NDArray[np.int64]
    vectors: Vectors  # zero for a page that the present model has not read
    worth: NDArray[np.float32]
    mentions_query: NDArray[np.bool_]

    @property
    def log_size(self) -> float:
        """The more pages there are, the more of them fit a search by chance."""
        return math.log(20 + len(self.ids))

    @property
    def log_mentions(self) -> float:
        return math.log1p(min(self.mentions_query.sum(), 20))


class Library:
    """A row per page. Arrays have room to spare, so learning a page copies nothing."""

    def __init__(self, dimensions: int) -> None:
        self.size = 0
        self._lock = threading.Lock()
        self._topic_numbers: dict[str | None, int] = {}
        self._row_after = np.zeros(0, np.int32)  # by page id: its row + 1, or 0
        self._ids = np.zeros(0, np.int64)
        self._topics = np.zeros(0, np.int32)
        self._worth = np.zeros(0, np.float32)
        self._last_at = np.zeros(0, np.float64)
        self._vectors = np.zeros((0, dimensions), np.int8)
        self._signs = _signs(self._vectors)
        self._worth_now = self._worth

    def update(self, batches: Iterable[Filed]) -> None:
        with self._lock:
            for batch in batches:
                self._write(batch)
            # Pages fade as others are read, so a history that was put aside still counts.
            last_at = self._last_at[: self.size]
            age = (last_at.max(initial=0) - last_at).astype(np.float32)
            self._worth_now = faded(self._worth[: self.size], age)

    def candidates(
        self,
        query: Vectors | None,
        mentions: list[int],
        admits: TopicTest | None,
        also: Sequence[int] = (),
    ) -> CandidatePages:
        """The pages that mention the query, those nearest to it, and the worthiest of all."""
        with self._lock:
            counts = self._worth_now > 0
            if admits:
                verdicts = np.array([admits(topic) for topic in self._topic_numbers], bool)
                counts &= verdicts[self._topics[: len(counts)]]
            eligible, named = np.flatnonzero(counts), self._rows([*mentions, *also])
            picks = [named[counts[named]], _least(-self._worth_now, eligible, WORTHIEST)]
            if query is not None:
                picks.append(_least(self._distances(query), eligible, NEAREST))
            ids = np.unique(self._ids[np.concatenate(picks)])
            rows = self._rows(ids)
            vectors = restore(self._vectors[rows])
            return CandidatePages(ids, vectors, self._worth_now[rows], np.isin(ids, mentions))

    def cosines(self, query: Vectors, page_ids: Sequence[int], nearest: int) -> dict[int, float]:
        with self._lock:
            rough = _least(self._distances(query), np.arange(self.size), NEAREST)
            close = _least(-restore(self._vectors[rough]) @ query, np.arange(len(rough)), nearest)
            rows = np.concatenate([self._rows(page_ids), rough[close]])
            cosines = restore(self._vectors[rows]) @ query
            return dict(zip(self._ids[rows].tolist(), cosines.tolist(), strict=True))

    def worthiest(self, count: int) -> list[int]:
        with self._lock:
            rows = _least(-self._worth_now, np.flatnonzero(self._worth_now), count)
            return sorted(self._ids[rows].tolist())

    def topics(self, page_ids: Sequence[int]) -> dict[int, str | None]:
        with self._lock:
            names, rows = list(self._topic_numbers), self._rows(page_ids)
            topics = [names[number] for number in self._topics[rows]]
            return dict(zip(self._ids[rows].tolist(), topics, strict=True))

    def vector(self, page_id: int) -> Vectors | None:
        with self._lock:
            found = self._vectors[self._rows([page_id])]
            return restore(found[0]) if found.any() else None

    def _rows(self, page_ids: Sequence[int] | NDArray[np.int64]) -> Rows:
        """Unknown pages are left out."""
        ids = np.asarray(page_ids, np.intp)
        after = self._row_after[ids[ids < len(self._row_after)]]
        return after[after > 0].astype(np.intp) - 1

    def _distances(self, query: Vectors) -> NDArray[np.int16]:
        """Hamming distances between sign bits: a rough angle, for a thirtieth of the work."""
        distances = np.zeros(self.size, np.int16)
        for column, word in zip(self._signs[: self.size].T, _signs(query[None])[0], strict=True):
            distances += np.bitwise_count(column ^ word)
        return distances

    def _write(self, batch: Filed) -> None:
        ids = np.array(batch.ids)
        rows = self._place(ids)
        blank = bytes(self._vectors.shape[1])
        joined = np.frombuffer(b"".join(vector or blank for vector in batch.vectors), np.int8)
        vectors = joined.reshape(len(rows), len(blank))
        numbers = self._topic_numbers
        self._ids[rows] = ids
        self._topics[rows] = [numbers.setdefault(topic, len(numbers)) for topic in batch.topics]
        self._worth[rows], self._last_at[rows] = batch.worths, batch.last_ats
        self._vectors[rows], self._signs[rows] = vectors, _signs(vectors)

    def _place(self, ids: NDArray[np.int64]) -> Rows:
        """The row of each page; new pages get new ones."""
        self._row_after = _with_room(self._row_after, int(ids.max()) + 1)
        new = ids[self._row_after[ids] == 0]
        self._row_after[new] = self.size + 1 + np.arange(len(new))
        self.size += len(new)
        for name in ("_ids", "_topics", "_worth", "_last_at", "_vectors", "_signs"):
            setattr(self, name, _with_room(getattr(self, name), self.size))
        return self._rows(ids)


def _with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    if rows <= len(array):
        return array
    # Mapped, so that the spare half takes no memory and a dropped library is truly given back.
    shape = 2 * rows, *array.shape[1:]
    room = mmap.mmap(-1, max(1, math.prod(shape) * array.itemsize))
    larger: NDArray[Any] = np.ndarray(shape, array.dtype, room)
    larger[: len(array)] = array
    return larger


def _signs(vectors: NDArray[Any]) -> NDArray[np.uint64]:
    whole_words = vectors.shape[1] // 64 * 64
    return np.packbits(vectors[:, :whole_words] > 0, axis=1).view(np.uint64)


def _least(values: NDArray[Any], rows: Rows, count: int) -> Rows:
    return rows if len(rows) <= count else rows[np.argpartition(values[rows], count)[:count]]
