"""Signal: what the user chose when they made this very search before (Dou, Song and Wen, 2007)."""

from collections.abc import Iterable

from hearth.store import queries
from hearth.store.visits import ChosenPage

HABIT = 2  # a result chosen so often comes first, whatever else is known


class Choices:
    def __init__(self, query: str, past: Iterable[ChosenPage]) -> None:
        asked = queries.key_of(query)
        self._times = {choice.key: choice.times for choice in past if choice.query == asked}
        self._total = sum(self._times.values())

    def share(self, key: str) -> float:
        """P-Click, from 0 to 1."""
        return self._times.get(key, 0) / (self._total + 0.5)

    def habit(self, key: str) -> int:
        """How often the page was chosen, if often enough to come first; otherwise 0."""
        times = self._times.get(key, 0)
        return times if times >= HABIT else 0
