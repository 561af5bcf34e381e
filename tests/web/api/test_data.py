from http.client import IncompleteRead

import pytest

from hearth.portability import backups, exporting
from hearth.store import history
from hearth.store.database import DamagedError

WORD = "zqxwarbl"
PAGE = {"url": f"https://{WORD}.example/", "title": f"{WORD} diary"}


def test_a_downloaded_backup_opens(server, tmp_path):
    server.learn([PAGE])
    assert server.call("POST", "/api/backup", {"passphrase": "short"}).status == 400
    reply = server.call("POST", "/api/backup", {"passphrase": "long enough"})
    (path := tmp_path / "downloaded").write_bytes(reply.body)
    with path.open("rb") as file, backups.opened(file, path.name, "long enough") as db:
        assert history.status(db).visits == 1


def test_an_export_that_fails_halfway_does_not_pass_for_whole(server, monkeypatch):
    def fail(db, ids):
        raise DamagedError(db.path)

    server.learn([PAGE])
    assert WORD in server.call("GET", "/api/export").text
    monkeypatch.setattr(exporting, "visits_in", fail)
    with pytest.raises((IncompleteRead, ConnectionError)):
        server.call("GET", "/api/export")
