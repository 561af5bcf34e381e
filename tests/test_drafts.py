import signal
import subprocess
import sys
import tempfile

import pytest

from hearth.drafts import drafted, nameless_until_done, scratch_folder, sweep, write_whole

KILLED = """
import os, signal, sys
from pathlib import Path
from hearth.drafts import drafted, nameless_until_done, scratch_folder

target, notes = map(Path, sys.argv[1:])
with {}:
    file.write(b"a secret")
    file.flush()
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def place(tmp_path, monkeypatch):
    for name in ("temp", "notes", "out"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return tmp_path


def kill_inside(block, place):
    arguments = KILLED.format(block), place / "out" / "[my] export", place / "notes"
    assert subprocess.run([sys.executable, "-c", *arguments]).returncode == -signal.SIGKILL


def readable(place):
    return [file for file in place.rglob("*") if file.is_file() and b"secret" in file.read_bytes()]


@pytest.mark.parametrize(
    "block",
    [
        "scratch_folder() as folder, (folder / 'copy').open('wb') as file",
        "drafted(target, note_in=notes) as draft, draft.open('wb') as file",
    ],
    ids=["scratch folder", "draft"],
)
def test_the_sweep_removes_what_a_killed_process_left(place, block):
    kill_inside(block, place)
    assert readable(place)
    sweep(place / "notes")
    assert [file for name in ("temp", "notes", "out") for file in (place / name).iterdir()] == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has nameless files")
def test_a_nameless_draft_needs_no_sweep(place):
    kill_inside("drafted(target) as draft, nameless_until_done(draft) as file", place)
    assert not readable(place)


@pytest.mark.parametrize("is_linux", [True, False])
def test_the_sweep_spares_work_in_progress(place, monkeypatch, is_linux):
    if not is_linux:
        monkeypatch.delattr("os.O_TMPFILE", raising=False)
    target = place / "out" / "export"
    with (
        scratch_folder() as folder,
        drafted(target, note_in=place / "notes") as draft,
        nameless_until_done(draft) as file,
    ):
        file.write(b"whole")
        sweep(place / "notes")
        assert folder.is_dir()
    assert not folder.parent.exists()
    assert list(target.parent.iterdir()) == [target]
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"whole", 0o600)


def test_the_sweep_tells_a_copy_left_by_release_0_1_from_the_users_own_folder(place):
    for name in ("hearth-k3_9xq2a/history", "hearth-checkout/history", "hearth-checkout/notes"):
        (place / "temp" / name).parent.mkdir(exist_ok=True)
        (place / "temp" / name).touch()
    sweep(place / "notes")
    assert [folder.name for folder in (place / "temp").iterdir()] == ["hearth-checkout"]


def test_a_failure_keeps_the_old_file_and_names_it(place):
    target = place / "out" / "file"
    write_whole(target, b"old")
    with pytest.raises(OSError, match="out/file"), drafted(target) as draft:
        (draft / "below a file").touch()
    assert [file.read_bytes() for file in target.parent.iterdir()] == [b"old"]
