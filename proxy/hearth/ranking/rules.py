"""What the user has decided about sites, which outranks anything that was learned."""

from hearth.store import Database, rules
from hearth.store.rules import Rule
from hearth.text.urls import enclosing_sites, site_of


class Rules:
    """Long-lived; follows the store."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def judge(self, results: list[tuple[str, str]]) -> list[Rule]:
        """The rule for each (address, title)."""
        by_site = rules.read(self._db)
        return [
            next((by_site[s] for s in enclosing_sites(site_of(url)) if s in by_site), "normal")
            for url, _ in results
        ]
