"""The sites whose links the user opens on another front end."""

from hearth.store.database import Database


def read(db: Database) -> list[tuple[str, str, float]]:
    """Each site with its front end's address, and when that was set."""
    return db.rows("SELECT site, address, at FROM front_ends ORDER BY site")


def among(db: Database, sites: set[str]) -> dict[str, str]:
    return dict(
        db.rows("SELECT site, address FROM json_each(?) JOIN front_ends ON site = value", sites)
    )


def write(db: Database, site: str, address: str | None, at: float) -> None:
    with db.change():
        db.run("DELETE FROM front_ends WHERE site = ?", site)
        if address:
            db.run("INSERT INTO front_ends VALUES (?, ?, ?)", site, address, at)
