"""The user's marks on topics: sealed or open, sensitivity, muted."""

from hearth.store.database import Database
from hearth.topics import Mark


def read(db: Database) -> dict[str, Mark]:
    rows = db.rows("SELECT topic, sealed, sensitivity, muted FROM marks")
    return {
        topic: Mark(None if sealed is None else bool(sealed), sensitivity, bool(muted))
        for topic, sealed, sensitivity, muted in rows
    }


def write(db: Database, topic: str, mark: Mark) -> None:
    with db.change():
        db.run("DELETE FROM marks WHERE topic = ?", topic)
        if mark != Mark():
            db.run(
                "INSERT INTO marks VALUES (?, ?, ?, ?)",
                *(topic, mark.sealed, mark.sensitivity, mark.muted),
            )
