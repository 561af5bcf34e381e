"""Stored copies of structures that are slow to compute, so that a new process can load them."""

from hearth.store.database import Database, Version


def revision(db: Database, name: str) -> int | None:
    """The revision of the profile that the stored structure was computed from."""
    found: int | None = db.value("SELECT revision FROM derived WHERE name = ?", name)
    return found


def read(db: Database, name: str) -> bytes | None:
    content: bytes | None = db.value("SELECT content FROM derived WHERE name = ?", name)
    return content


def write(db: Database, name: str, content: bytes, computed_from: Version) -> None:
    """Store a structure, unless something was forgotten while it was being computed."""
    with db.change():
        if db.version().epoch == computed_from.epoch:
            db.run(
                "INSERT OR REPLACE INTO derived VALUES (?, ?, ?)",
                name,
                computed_from.revision,
                content,
            )
