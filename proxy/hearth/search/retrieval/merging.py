"""Merging several engines' results by reciprocal rank (Cormack, Clarke and Büttcher, 2009)."""

from collections import Counter
from collections.abc import Mapping, Sequence

from hearth.engines import Result
from hearth.text.urls import page_key

_K = 60  # the paper's constant, which keeps one first place from outweighing agreement


class ReciprocalRankFusion:
    """Merges page by page, as they arrive. A single engine's order stays as it is."""

    def __init__(self) -> None:
        self.found_by: dict[str, tuple[str, ...]] = {}  # engines' names, by a result's address
        self._first_seen: dict[str, Result] = {}
        self._ranks = Counter[str]()

    def merge(self, pages: Mapping[str, Sequence[Result]]) -> list[Result]:
        """From each engine's next page, the results that are new, best first."""
        scores: dict[str, float] = {}
        for engine, results in pages.items():
            for result in results:
                self._ranks[engine] += 1
                if (key := page_key(result.url)) not in self._first_seen:
                    self._first_seen[key], scores[key] = result, 0
                if key in scores:
                    scores[key] += 1 / (_K + self._ranks[engine])
                url = self._first_seen[key].url
                if engine not in (finders := self.found_by.get(url, ())):
                    self.found_by[url] = (*finders, engine)
        return [self._first_seen[key] for key in sorted(scores, key=lambda key: -scores[key])]
