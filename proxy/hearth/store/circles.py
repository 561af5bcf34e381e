"""The circles that the user follows, and the opinions in them."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from hearth.store.database import Database


class FollowedCircle(NamedTuple):
    fingerprint: str
    name: str
    trust: float
    url: str | None
    issued_at: float
    checked_at: float
    problem: str | None = None


class Voice(NamedTuple):
    """One opinion in a followed circle."""

    fingerprint: str
    site: str
    url: str | None
    rating: int | None
    note: str


def read(db: Database) -> list[FollowedCircle]:
    return [FollowedCircle(*row) for row in db.rows("SELECT * FROM circles ORDER BY name")]


def trusted(db: Database) -> list[FollowedCircle]:
    """The most trusted first. A circle with no trust takes no part in anything."""
    return sorted((circle for circle in read(db) if circle.trust > 0), key=lambda c: -c.trust)


def sizes(db: Database) -> dict[str, int]:
    return dict(db.rows("SELECT fingerprint, count(*) FROM circle_opinions GROUP BY 1"))


def voices(db: Database, fingerprint: str) -> list[Voice]:
    """A circle's opinions, best rated first."""
    rows = db.rows(
        "SELECT * FROM circle_opinions WHERE fingerprint = ? ORDER BY rating DESC, site, url",
        fingerprint,
    )
    return [Voice(*row) for row in rows]


def voices_on(db: Database, sites: set[str]) -> list[Voice]:
    rows = db.rows(
        "SELECT * FROM circle_opinions WHERE site IN (SELECT value FROM json_each(?))", sites
    )
    return [Voice(*row) for row in rows]


def replace(db: Database, circle: FollowedCircle, opinions: Iterable[Voice]) -> None:
    with db.change():
        remove(db, circle.fingerprint)
        db.run("INSERT INTO circles VALUES (?, ?, ?, ?, ?, ?, ?)", *circle)
        for opinion in opinions:
            db.run("INSERT INTO circle_opinions VALUES (?, ?, ?, ?, ?)", *opinion)


def set_trust(db: Database, fingerprint: str, trust: float) -> None:
    with db.change():
        db.run("UPDATE circles SET trust = ? WHERE fingerprint = ?", trust, fingerprint)


def note_problem(db: Database, fingerprint: str, problem: str) -> None:
    db.run(
        "UPDATE circles SET problem = ?, checked_at = ? WHERE fingerprint = ?",
        problem,
        time.time(),
        fingerprint,
    )


def remove(db: Database, fingerprint: str) -> None:
    with db.change():
        db.run("DELETE FROM circles WHERE fingerprint = ?", fingerprint)
