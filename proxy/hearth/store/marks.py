"""The user's marks on topics: sealed or open, sensitivity, muted."""

from hearth.errors import HearthError
from hearth.store.database import Database
from hearth.topics import Mark

MAX_SENSITIVITY = 100


def read(db: Database) -> dict[str, Mark]:
    rows = db.rows("SELECT topic, sealed, sensitivity, muted FROM marks")
    return {
        topic: Mark(None if sealed is None else bool(sealed), sensitivity, bool(muted))
        for topic, sealed, sensitivity, muted in rows
    }


def write(db: Database, topic: str, mark: Mark) -> None:
    if not 0 <= (mark.sensitivity or 0) <= MAX_SENSITIVITY:
        raise HearthError(f"A sensitivity must be a number from 0 to {MAX_SENSITIVITY}.")
    with db.change():
        db.run("DELETE FROM marks WHERE topic = ?", topic)
        if mark != Mark():
            db.run(
                "INSERT INTO marks VALUES (?, ?, ?, ?)",
                topic,
                mark.sealed,
                mark.sensitivity,
                mark.muted,
            )
