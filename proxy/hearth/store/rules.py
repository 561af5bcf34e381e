"""The user's rule for each site."""

from typing import Literal

from hearth.store.database import Database

Rule = Literal["block", "lower", "normal", "raise", "pin"]


def read(db: Database) -> dict[str, Rule]:
    return dict(db.rows("SELECT site, rule FROM site_rules ORDER BY site"))


def write(db: Database, site: str, rule: Rule) -> None:
    with db.change():
        db.run("DELETE FROM site_rules WHERE site = ?", site)
        if rule != "normal":
            db.run("INSERT INTO site_rules VALUES (?, ?)", site, rule)


def find(db: Database, site: str) -> Rule:
    rule: Rule | None = db.value("SELECT rule FROM site_rules WHERE site = ?", site)
    return rule or "normal"
