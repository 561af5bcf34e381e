"""The user's marks on topics, applied over the taxonomy's defaults."""

from collections.abc import Iterator, Mapping

import msgspec

from hearth.topics.taxonomy import ROOT, Taxonomy, lineage, parent

# Stands in place of a topic for a text that cannot be read, or might be on a sealed subject. It is
# in no taxonomy, so it counts as sealed.
DOUBTFUL = "Unfiled, kept private"


class Mark(msgspec.Struct, frozen=True):
    """The user's choice for a topic and its subtopics. None inherits from the parent."""

    sealed: bool | None = None
    sensitivity: float | None = None
    muted: bool = False


class Policy:
    def __init__(self, taxonomy: Taxonomy, marks: Mapping[str, Mark]) -> None:
        self.marks: Mapping[str, Mark] = dict(marks)
        self._sealed: dict[str, bool] = {ROOT: False}
        for path, topic in taxonomy.topics.items():
            above = taxonomy.topics.get(parent(path))
            starts_seal = topic.sealed and not (above and above.sealed)
            default = starts_seal or self._sealed[parent(path)]
            chosen = marks.get(path, Mark()).sealed
            self._sealed[path] = default if chosen is None else chosen

    def is_sealed(self, path: str | None) -> bool:
        """A path from another taxonomy is sealed, since nothing says that it is safe."""
        return path is not None and self._sealed.get(path, True)

    def names_sealed(self, path: str | None) -> bool:
        """Whether this is a sealed subject, and not merely a doubt that is treated like one."""
        return path != DOUBTFUL and self.is_sealed(path)

    def sensitivity(self, path: str) -> float:
        return next((m.sensitivity for m in self._nearest(path) if m.sensitivity is not None), 1.0)

    def is_muted(self, path: str | None) -> bool:
        return path is not None and any(mark.muted for mark in self._nearest(path))

    def _nearest(self, path: str) -> Iterator[Mark]:
        return (self.marks[step] for step in reversed(lineage(path)) if step in self.marks)
