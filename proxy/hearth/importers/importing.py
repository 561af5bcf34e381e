"""Importing files. Each batch is its own transaction, so running again resumes."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path

from hearth.errors import HearthError, StorageError
from hearth.importers.formats import Entry, Record, SkippedRecord, read
from hearth.importers.own_searches import OwnSearches
from hearth.learning.intake import Tally, record
from hearth.portability.merging import restore_records
from hearth.profile import Profile
from hearth.visit import Visit

BROWSER_LIMITS = "Browsers keep only the titles of pages, and Chrome only about 90 days of them."

_BATCH = 1000
_EXAMPLES = 3


@dataclass
class Report(Tally):
    """How an import is going, or went."""

    records: int = 0  # read so far, whatever became of them
    restored: int = 0  # lines of Hearth's own export that are not visits
    examples: dict[str, list[str]] = field(default_factory=dict)  # by reason for skipping
    failures: list[str] = field(default_factory=list)  # a sentence for each file that was refused

    def skip(self, skipped: SkippedRecord, path: Path) -> None:
        self.skipped[skipped.reason] += 1
        examples = self.examples.setdefault(skipped.reason, [])
        if skipped.detail and len(examples) < _EXAMPLES:
            examples.append(f"{path.name}, {skipped.detail}")

    def reasons(self) -> list[tuple[str, int, list[str]]]:
        """Why records were left out, the commonest first, with their count and examples."""
        counts = self.skipped.copy().most_common()  # another thread may be adding to them
        return [(reason, count, self.examples.get(reason, [])) for reason, count in counts]


def import_files(
    profile: Profile, paths: Iterable[Path], report: Report, since: datetime | None = None
) -> Generator[Path, None, None]:
    """Yields the file at hand between batches: the moment to show progress, or to stop.

    A bad file costs only itself, and goes into the report.
    """
    own_searches = OwnSearches(profile.db, since)
    for path in paths:
        yield path
        try:
            with closing(read(path, since)) as entries:
                while batch := list(islice(entries, _BATCH)):
                    _store(profile, path, batch, own_searches, report)
                    yield path
        except StorageError:
            raise
        except HearthError as error:
            report.failures.append(str(error))


def _store(
    profile: Profile, path: Path, batch: list[Entry], own_searches: OwnSearches, report: Report
) -> None:
    # Records first: an export's marks and skip list must be in force before its pages arrive.
    if records := [entry.fields for entry in batch if isinstance(entry, Record)]:
        refused = restore_records(profile, records)
        report.skipped.update(refused)
        report.restored += len(records) - refused.total()
    if visits := [own_searches.settle(entry) for entry in batch if isinstance(entry, Visit)]:
        record(profile, visits, report)
    for entry in batch:
        if isinstance(entry, SkippedRecord):
            report.skip(entry, path)
    report.records += len(batch)
