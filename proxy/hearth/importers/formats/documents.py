"""Shared by the formats that are one document, read whole."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from hearth.importers.formats.entries import DAMAGED, Entry, FileError
from hearth.text.dates import UNIX_EPOCH
from hearth.visit import Visit

MAX_DOCUMENT_BYTES = 300_000_000

Fields = dict[str, object]


def decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(f"is not UTF-8 at line {line}; save it as UTF-8") from None


def from_json(reader: Callable[[Any], Iterable[Entry]]) -> Callable[[str], list[Entry]]:
    """Give a reader the decoded document, with all keys in lower case."""

    def read(text: str) -> list[Entry]:
        try:
            return list(reader(json.loads(text, object_pairs_hook=_lower_keys)))
        except json.JSONDecodeError as error:
            raise FileError(f"is damaged: its JSON breaks at line {error.lineno}") from None
        except (ValueError, RecursionError, KeyError, TypeError, AttributeError) as error:
            raise FileError("is JSON, but not laid out as history or bookmarks are") from error

    return read


def read_records(records: Iterable[object], read: Callable[[Fields], Entry]) -> list[Entry]:
    return oldest_first(read(one) if isinstance(one, dict) else DAMAGED for one in records)


def oldest_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(
        entries, key=lambda one: (isinstance(one, Visit) and one.visited_at) or UNIX_EPOCH
    )


def leaves(nodes: Iterable[object]) -> Iterator[Fields]:
    """What the folders of a bookmark tree hold, at any depth."""
    for node in nodes:
        if isinstance(node, dict):
            yield from leaves(node["children"] or ()) if "children" in node else [node]


def _lower_keys(pairs: list[tuple[str, object]]) -> Fields:
    return {key.lower(): value for key, value in pairs}
