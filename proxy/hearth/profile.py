"""One user's stored data: the settings, the encrypted database and the marks on topics."""

import os

from hearth.config_file import ConfigFile
from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.store import Database, marks, pages
from hearth.store.cache import VersionedCache
from hearth.store.keys import open_database
from hearth.topics import Policy, Taxonomy
from hearth.topics.taxonomy import bundled_taxonomy


class Profile:
    def __init__(self, folders: Folders, db: Database) -> None:
        self.folders = folders
        self.db = db
        self.config = ConfigFile(folders.config)
        self._policy = VersionedCache[Policy]()
        self._counts = VersionedCache[dict[str, int]]()

    @classmethod
    def open(cls, folders: Folders | None = None, passphrase: str | None = None) -> "Profile":
        folders = folders or Folders.of_user()
        passphrase = passphrase or os.environ.get("HEARTH_PASSPHRASE")
        return cls(folders, open_database(folders, passphrase))

    @property
    def taxonomy(self) -> Taxonomy:
        return bundled_taxonomy()

    def policy(self) -> Policy:
        current = marks.read(self.db)
        return self._policy.get(frozenset(current.items()), lambda: Policy(self.taxonomy, current))

    def pages_by_topic(self) -> dict[str, int]:
        return self._counts.get(self.db.version(), lambda: pages.count_by_topic(self.db))

    def require_topic(self, path: str) -> str:
        """The taxonomy's spelling of a topic that a person typed."""
        for known in self.taxonomy.topics:
            if known.casefold() == path.strip("/ ").casefold():
                return known
        raise HearthError(f"There is no topic {path[:80]!r}; write it like Science/Biology.")

    def close(self) -> None:
        self.db.close()
