"""The tree of topics, read from one TOML file per top branch."""

import hashlib
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path

import msgspec

from hearth.errors import HearthError
from hearth.folders import bundled
from hearth.text.terms import words

ROOT = ""


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def lineage(path: str) -> list[str]:
    """The top branch first and the topic itself last; empty for the root."""
    return list(accumulate(path.split("/"), "{}/{}".format)) if path else []


class Topic(msgspec.Struct, frozen=True):
    path: str
    name: str
    description: str
    hint: str
    examples: tuple[str, ...]
    sealed: bool  # the default, inherited from above; the user's Policy can override it


class Taxonomy:
    def __init__(self, topics: Iterable[Topic]) -> None:
        """`topics` lists each parent before its children."""
        self._children: dict[str, list[str]] = {ROOT: []}
        by_hint: dict[str, Topic] = {}
        for topic in topics:
            self._attach(topic.path)
            if (other := by_hint.setdefault(topic.hint, topic)) is not topic:
                raise HearthError(f"The topics {other.path} and {topic.path} share a hint.")
        by_path = {topic.path: topic for topic in by_hint.values()}
        self.topics: dict[str, Topic] = {path: by_path[path] for path in self._below(ROOT)}
        self.digest: str = hashlib.sha256(msgspec.json.encode(self.topics)).hexdigest()[:16]

    @classmethod
    def load(cls, folder: Path | None = None) -> "Taxonomy":
        folder = folder or bundled("taxonomy")
        files = sorted(folder.glob("*.toml"))
        if not files:
            raise HearthError(f"There is no taxonomy in {folder}; reinstall Hearth.")
        return cls(_topics(entry for file in files for entry in _read_tables(file)))

    def children(self, path: str) -> list[str]:
        return list(self._children.get(path, ()))

    def open_words(self) -> frozenset[str]:
        """The words that open topics use. Many, such as "github", are newer than the model."""
        topics = (topic for topic in self.topics.values() if not topic.sealed)
        texts = (text for t in topics for text in (t.name, t.description, t.hint, *t.examples))
        return frozenset(words(" ".join(texts)))

    def _attach(self, path: str) -> None:
        if path in self._children:
            raise HearthError(f"The topic {path} is defined twice.")
        if parent(path) not in self._children:
            raise HearthError(f"The topic {path} needs its parent {parent(path)} before it.")
        self._children[parent(path)].append(path)
        self._children[path] = []

    def _below(self, path: str) -> Iterator[str]:
        for child in self._children[path]:
            yield child
            yield from self._below(child)


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    """A topic as it is written. A misspelt `sealed` must not pass for an open topic."""

    description: str
    hint: str
    examples: tuple[str, ...]
    sealed: bool = False


def _read_tables(file: Path) -> Iterator[tuple[str, _Table]]:
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise HearthError(f"The taxonomy file {file} cannot be read: {error}") from None
    for path, fields in tables.items():
        try:
            yield path, msgspec.convert(fields, _Table)
        except msgspec.ValidationError as error:
            raise HearthError(f"The topic {path} in {file.name} is malformed: {error}") from None


def _topics(tables: Iterable[tuple[str, _Table]]) -> Iterator[Topic]:
    sealed = set()
    for path, table in tables:
        if table.sealed or parent(path) in sealed:
            sealed.add(path)
        name = path.rpartition("/")[2]
        yield Topic(path, name, table.description, table.hint, table.examples, path in sealed)


bundled_taxonomy = cache(Taxonomy.load)
