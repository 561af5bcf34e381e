"""All SQL. A module per subject, each a set of functions that take the `Database` first."""

from hearth.store.database import Database, Version

__all__ = ["Database", "Version"]
