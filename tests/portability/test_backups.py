import os
from contextlib import closing

import pytest

from hearth.actions.corrections import file_site
from hearth.actions.portability import open_sound_profile
from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.importers.following import FOLLOWED, FollowedBrowser
from hearth.learning.forgetting import Target, forget
from hearth.learning.intake import record
from hearth.portability import backups, restoring
from hearth.portability.exporting import export
from hearth.profile import Profile
from hearth.search.sources import ENGINE_KEYS
from hearth.store import ledger, maintenance, marks, pairings, site_topics
from hearth.store.database import DamagedError
from hearth.topics import Mark
from hearth.visit import Visit
from store.filling import BIRDS, ENGINE_KEY, WILDLIFE, ago, damage, fill, root_page, tables_with

PASSPHRASE = "a backup's passphrase"


@pytest.fixture
def backup(profile, tmp_path):
    fill(profile)
    marks.write(profile.db, "Politics", Mark(sealed=False))
    FOLLOWED.set(profile.db, {"firefox-1": FollowedBrowser("Firefox", "default", 0)})
    backups.back_up(profile, path := tmp_path / "copy.backup", PASSPHRASE)
    return path


def restore(folders, path, agree=lambda problem: None, lift=False):
    with (
        path.open("rb") as file,
        backups.opened(file, path.name, PASSPHRASE) as db,
        closing(open_sound_profile(folders, None, agree)) as profile,
    ):
        report = restoring.restore(profile, db, None, lift=lift)
    return report.added, report.unread


def lines_of(profile):
    return sorted(b"".join(export(profile.db)).splitlines())


def carry_on(profile):
    """What happens after the backup was made."""
    forget(profile, Target(site="cats.example"))
    ledger.charge(profile.db, "duckduckgo", {BIRDS: 1.0})
    record(profile, [Visit("https://later.example/", visited_at=ago(0))])


def test_a_backup_opens_whole_on_another_machine(profile, backup, tmp_path):
    before, folders = backup.read_bytes(), Folders(tmp_path / "settings", tmp_path / "data")
    tally, unread = restore(folders, backup)
    assert (tally.visits, tally.skipped, unread) == (6, {}, [])
    with closing(Profile.open(folders)) as other:
        assert lines_of(other) == lines_of(profile)
        assert other.config.read() == profile.config.read()
        assert ENGINE_KEYS.get(other.db) == {"brave": ENGINE_KEY}
        assert not pairings.read(other.db) and not FOLLOWED.get(other.db)
        assert not record(other, [Visit("https://gone.example/", visited_at=ago(1))]).visits
    assert backup.read_bytes() == before and b"jaguar" not in before
    assert [path.name for path in tmp_path.glob("*backup*")] == [backup.name]


def test_restoring_merges_and_rewinds_nothing(profile, backup):
    carry_on(profile)
    ENGINE_KEYS.set(profile.db, {"serper": "another"})
    marks.write(profile.db, "Politics", Mark())
    before = lines_of(profile)
    tally, _ = restore(profile.folders, backup, agree=pytest.fail)
    assert lines_of(profile) == before and tally.skipped["forgotten earlier"]
    assert ENGINE_KEYS.get(profile.db) == {"brave": ENGINE_KEY, "serper": "another"}


def test_a_damaged_profile_is_set_aside_and_gives_up_what_it_can(profile, backup):
    carry_on(profile)
    page = root_page(profile.db, "marks")
    profile.close()
    damage(profile.folders.database, page)
    spoilt = profile.folders.database.read_bytes()
    _, unread = restore(profile.folders, backup)
    assert not unread
    assert [path.read_bytes() for path in profile.folders.data.glob("set-aside*")] == [spoilt]
    with closing(Profile.open()) as new:
        maintenance.check(new.db)
        assert ledger.told(new.db, "duckduckgo") == {WILDLIFE: 1.0, BIRDS: 1.0}
        assert new.policy().is_sealed(BIRDS)
        assert tables_with(new.db, "later.example") and not tables_with(new.db, "cats.example")


def test_salvage_loses_only_the_pages_at_the_damage(profile):
    visits = [Visit(f"https://a.example/{n}", text=f"{n} " + "bread " * 300) for n in range(100)]
    record(profile, visits)
    middle = profile.db.value("PRAGMA page_count") - 10
    profile.close()
    damage(profile.folders.database, middle)
    with closing(open_sound_profile(profile.folders, None, lambda problem: None)) as new:
        report = restoring.salvage(new, None)
        assert 95 <= report.added.visits < 100 and report.lost == ["some pages"]
        assert not restoring.awaiting_salvage(new)


def test_lifting_brings_back_what_was_forgotten(profile, backup):
    forget(profile, Target(everything=True))
    assert restore(profile.folders, backup)[0].visits == 0
    assert restore(profile.folders, backup, lift=True)[0].visits == 6


@pytest.mark.parametrize(
    "lose",
    [
        lambda folders: os.unlink(*folders.settings.glob("*.key")),
        lambda folders: folders.database.write_bytes(b"rubbish"),
    ],
    ids=["the key", "the file"],
)
def test_an_unreadable_profile_is_set_aside_only_by_agreement(profile, backup, lose):
    def refuse(problem):
        raise HearthError(problem)

    expected, folders = lines_of(profile), profile.folders
    profile.close()
    lose(folders)
    spoilt = folders.database.read_bytes()
    with pytest.raises(HearthError, match="damaged"):
        restore(folders, backup, refuse)
    assert folders.database.read_bytes() == spoilt

    _, (aside,) = restore(folders, backup)
    assert aside.read_bytes() == spoilt
    with closing(Profile.open()) as new:
        assert lines_of(new) == [line for line in expected if b"Politics" not in line]


@pytest.mark.parametrize(
    ("spoil", "passphrase", "cause"),
    [
        (lambda path: None, "another one", "That passphrase does not open .*copy.backup"),
        (lambda path: damage(path, 9), PASSPHRASE, "copy.backup is damaged"),
        (lambda path: os.truncate(path, 50_000), PASSPHRASE, "copy.backup is damaged"),
        (lambda path: path.write_text('{"url": "x"}'), PASSPHRASE, "not a Hearth backup"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_is_touched(backup, spoil, passphrase, cause):
    spoil(backup)
    with (
        backup.open("rb") as file,
        pytest.raises(HearthError, match=cause),
        backups.opened(file, backup.name, passphrase),
    ):
        pass


def test_a_damaged_profile_does_not_replace_a_good_backup(profile, backup):
    before, page = backup.read_bytes(), root_page(profile.db, "visits")
    profile.close()
    damage(profile.folders.database, page)
    with closing(Profile.open()) as spoilt, pytest.raises(DamagedError, match=r"hearth\.db"):
        backups.back_up(spoilt, backup, PASSPHRASE)
    assert backup.read_bytes() == before


@pytest.mark.parametrize("is_empty", [True, False])
def test_the_seal_of_a_forgotten_site_is_restored(profile, tmp_path, is_empty):
    file_site(profile, "diary.example", site_topics.SEALED_BY_USER)
    forget(profile, Target(site="diary.example"))
    backups.back_up(profile, path := tmp_path / "copy.backup", PASSPHRASE)
    with closing(Profile.open(Folders.under(tmp_path / "other"))) as other:
        if not is_empty:  # this also gives it a key of its own for such hashes
            forget(other, Target(site="a.example"))
        restore(other.folders, path)
        assert site_topics.topic_of(other.db, "my.diary.example") == site_topics.SEALED_BY_USER
