"""Importing a file. Each batch is its own transaction, so running again resumes."""

from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path

from hearth.learning.formats import Skipped, read
from hearth.learning.intake import Tally, record
from hearth.profile import Profile
from hearth.visit import Visit

_BATCH = 1000


def import_file(
    profile: Profile, path: Path, tally: Tally, on_progress: Callable[[], object] = lambda: None
) -> None:
    with closing(read(path)) as entries:
        while batch := list(islice(entries, _BATCH)):
            tally.skipped.update(entry.reason for entry in batch if isinstance(entry, Skipped))
            record(profile, [entry for entry in batch if isinstance(entry, Visit)], tally)
            on_progress()
