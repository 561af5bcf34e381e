"""Synthetic browser databases of any size, with real site descriptions for titles."""

import random
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

_SITTING = 8
_CHROMIUM_EPOCH = 11_644_473_600
_WHOLE_CHAIN = 0x30000000


class Load(NamedTuple):
    id: int
    url: str
    title: str
    at: float
    source: int


def browsing(directory: dict[str, list[str]], rows: int) -> Iterator[Load]:
    """A year of sittings. Each is on one subject, starts with a search and follows links."""
    rng, subjects, now = random.Random(rows), sorted(directory), time.time()
    for number in range(rows):
        if starts := number % _SITTING == 0:
            subject = int(len(subjects) ** rng.random()) - 1
            began = now - 365 * 86_400 * (1 - number / rows) - 3600
        words = rng.choice(directory[subjects[subject]]).split()
        title = " ".join(words[rng.randrange(max(1, len(words) - 10)) :][:10])
        site = f"s{subject}-{int((rows / 400) ** rng.random())}.example"
        search = f"https://duckduckgo.com/?{urlencode({'q': ' '.join(title.split()[:3])})}"
        url = search if starts else f"https://{site}/{number}"
        yield Load(number + 1, url, title, began + number % _SITTING * 30, 0 if starts else number)


def write_chromium(path: Path, loads: list[Load]) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(
            """CREATE TABLE urls (id INTEGER PRIMARY KEY, url, title);
               CREATE TABLE visits
                   (id INTEGER PRIMARY KEY, url, visit_time, from_visit, transition);
            """
        )
        db.executemany("INSERT INTO urls VALUES (?, ?, ?)", (load[:3] for load in loads))
        db.executemany(
            f"INSERT INTO visits VALUES (?1, ?1, ?2, ?3, {_WHOLE_CHAIN})",
            ((load.id, int((load.at + _CHROMIUM_EPOCH) * 1e6), load.source) for load in loads),
        )


def write_firefox(path: Path, loads: list[Load]) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(
            """CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title);
               CREATE TABLE moz_bookmarks (type, fk, title, dateAdded);
               CREATE TABLE moz_historyvisits
                   (id INTEGER PRIMARY KEY, place_id, visit_date, from_visit, visit_type);
            """
        )
        db.executemany("INSERT INTO moz_places VALUES (?, ?, ?)", (load[:3] for load in loads))
        db.executemany(
            "INSERT INTO moz_historyvisits VALUES (?1, ?1, ?2, ?3, 1)",
            ((load.id, int(load.at * 1e6), load.source) for load in loads),
        )
