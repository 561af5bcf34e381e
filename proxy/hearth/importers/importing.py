"""Stores what files hold. Each batch is a transaction, so an import that is run again resumes."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime

from hearth.errors import HearthError, StorageError
from hearth.importers.formats import Entry, Notice, Record, SkippedRecord, Source, read
from hearth.learning.intake import Tally, record
from hearth.learning.result_pages import local_url, own_search
from hearth.portability.merging import restore_records
from hearth.profile import Profile
from hearth.visit import Visit

_BATCH_ENTRIES = 3000  # each commit encrypts and writes most pages of the indexes again
_BATCH_CHARACTERS = 2_000_000
_EXAMPLES = 3
_NOTICES = 50


@dataclass
class Report(Tally):
    """How an import is going, or how it went."""

    records: int = 0  # read so far, whatever became of them
    restored: int = 0  # lines of Hearth's own export that are not visits
    examples: dict[str, list[str]] = field(default_factory=dict)  # by reason for skipping
    notices: list[str] = field(default_factory=list)  # about files that were read only in part
    failures: list[str] = field(default_factory=list)  # a sentence for each file that was refused

    def skip(self, skipped: SkippedRecord, source: Source) -> None:
        self.skipped[skipped.reason] += 1
        if skipped.detail:
            examples = self.examples.setdefault(skipped.reason, [])
            if len(examples) < _EXAMPLES:
                examples.append(f"{source.name}, {skipped.detail}")

    def notify(self, notice: Notice, source: Source) -> None:
        if len(self.notices) < _NOTICES:
            self.notices.append(f"{source.name} {notice.text}.")
        elif len(self.notices) == _NOTICES:
            self.notices.append("More notices like these are not shown.")

    def reasons(self) -> list[tuple[str, int, list[str]]]:
        """Why records were left out, the commonest first, with their count and examples."""
        counts = self.skipped.copy().most_common()  # another thread may be adding to them
        return [(reason, count, self.examples.get(reason, [])) for reason, count in counts]


def import_files(
    profile: Profile, sources: Iterable[Source], report: Report, since: datetime | None = None
) -> Generator[Source, None, None]:
    """Yields the current file between batches, so that the caller can show progress or stop.

    A file that cannot be read goes into the report, and the others are still imported. `since` is
    given when a browser is followed.
    """
    for source in sources:
        yield source
        restored_before = report.restored
        try:
            with closing(read(source, since)) as entries:
                for batch in _batches(entries):
                    _store(profile, source, batch, report, restored_before, following=bool(since))
                    yield source
        except StorageError:
            raise
        except HearthError as error:
            report.failures.append(str(error))


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch, length = [], 0
    for entry in entries:
        batch.append(entry)
        length += _length(entry)
        if len(batch) >= _BATCH_ENTRIES or length >= _BATCH_CHARACTERS:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def _length(entry: Entry) -> int:
    if isinstance(entry, Visit):
        texts = (entry.url, entry.title, entry.text, entry.referrer, entry.query, *entry.links)
        return sum(len(text) + 10 for text in texts if text)
    return entry.length if isinstance(entry, Record) else 0


def _store(
    profile: Profile,
    source: Source,
    batch: list[Entry],
    report: Report,
    restored_before: int,
    *,
    following: bool,
) -> None:
    # An export's marks must be in force before its pages arrive.
    if records := [entry.fields for entry in batch if isinstance(entry, Record)]:
        refused = restore_records(profile, records)
        report.skipped.update(refused)
        report.restored += len(records) - refused.total()
    public = profile.config.read().network.public_origin
    if visits := [_with_own_query(entry, public) for entry in batch if isinstance(entry, Visit)]:
        is_export = report.restored > restored_before  # only exports have records
        record(profile, visits, report, following=following, restoring=is_export)
    for entry in batch:
        if isinstance(entry, SkippedRecord):
            report.skip(entry, source)
        elif isinstance(entry, Notice):
            report.notify(entry, source)
    report.records += sum(not isinstance(entry, Notice) for entry in batch)


def _with_own_query(visit: Visit, public_origin: str | None) -> Visit:
    """A visit that came from a search on Hearth gets its query, unless that search was private."""
    if fields := own_search(local_url(visit.referrer or "", public_origin)):
        visit.query = None if "private" in fields else fields.get("q")
    return visit
