"""A real disk with no byte free: a small tmpfs, mounted where only the test's commands see it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from store.filling import fill

ON_THE_FULL_DISK = """
import os, re, shutil, subprocess, sys, time, urllib.request
from contextlib import suppress
from pathlib import Path
from driving import run_hearth

home, disk, out, port = *map(Path, sys.argv[1:4]), sys.argv[4]
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "none", disk], check=True)
os.environ.update(HEARTH_HOME=str(shutil.copytree(home, disk / "home")), TMPDIR=str(disk))
with suppress(OSError):
    (disk / "filler").write_bytes(bytes(3 << 20))
assert shutil.disk_usage(disk).free == 0

run_hearth("backup", out / "copy.backup")
token = run_hearth("token").stdout.strip()
server = subprocess.Popen([sys.executable, "-m", "hearth", "serve", "--no-browser", "--port", port])
try:
    address = f"http://127.0.0.1:{port}/search?q=kettle&format=json"
    search = urllib.request.Request(address, headers={"Authorization": f"Bearer {token}"})
    while server.poll() is None and not (out / "results").exists():
        try:
            (out / "results").write_bytes(urllib.request.urlopen(search).read())
        except urllib.error.HTTPError as error:
            sys.exit(error.read())
        except OSError:
            time.sleep(0.2)
    run_hearth("export", out / "export.jsonl")
    (out / "refusal").write_text(run_hearth("pair", check=False).stderr)
    (disk / "filler").unlink()
    run_hearth("pair")
    assert "has stopped" in run_hearth("stop").stdout
    assert server.wait() == 0
finally:
    server.kill()
"""


def test_export_backup_and_searching_work_on_a_full_disk(
    profile, engine, tmp_path, unused_tcp_port
):
    if sys.platform != "linux" or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("mounting a private file system needs Linux's user namespaces")
    fill(profile)
    profile.close()
    engine.answer = lambda query, page: [{"url": "https://kettle.example/", "title": "Kettles"}]
    disk, out = tmp_path / "disk", tmp_path / "out"
    disk.mkdir()
    out.mkdir()
    arguments = profile.folders.data, disk, out, str(unused_tcp_port)
    env = {
        "HEARTH_BACKUP_PASSPHRASE": "for the backup",
        "PYTHONPATH": str(Path(__file__).parents[1]),
    }
    subprocess.run(
        ["unshare", "-rm", sys.executable, "-c", ON_THE_FULL_DISK, *arguments],
        env=os.environ | env,
        check=True,
    )
    found = json.loads((out / "results").read_bytes())["results"]
    assert [result["url"] for result in found] == ["https://kettle.example/"]
    assert "cats.example/jaguar" in (out / "export.jsonl").read_text(encoding="utf-8")
    assert (out / "copy.backup").stat().st_size >= profile.folders.database.stat().st_size
    assert "free some space" in (out / "refusal").read_text()
