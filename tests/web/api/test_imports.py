import tempfile

import pytest

from driving import wait_until
from hearth.actions.importing import import_history
from hearth.importers.importing import Report
from hearth.web import import_job
from hearth.web.import_job import MAX_UPLOAD_BYTES
from histories import Chromium, move_home, visit_lines


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The temporary folder, to see what is left in it."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def upload(server, content, name="my visits.jsonl", piece=4_000_000):
    upload_id = server.api("POST", "/api/uploads", {"name": name, "size": len(content)})["id"]
    for offset in range(0, len(content), piece):
        server.api("PUT", f"/api/uploads/{upload_id}", content[offset:][:piece], offset=offset)
    return upload_id


def finished(server, sources):
    server.api("POST", "/api/import", sources)
    return wait_until(lambda: (job := server.api("GET", "/api/import"))["state"] == "done" and job)


def test_a_file_above_the_body_limit_arrives_in_pieces(server, scratch):
    content = (visit_lines(3) + "{\n" + (" " * 999_999 + "\n") * 9).encode()
    upload_id = upload(server, content)
    assert not any(scratch.iterdir())  # so a kill leaves nothing behind

    job = finished(server, {"upload": upload_id})

    assert job["visits"] == 3
    assert job["skipped"] == [
        {"reason": "lines that are not JSON", "count": 1, "examples": ["my visits.jsonl, line 4"]}
    ]
    assert not any(scratch.iterdir())


def test_a_refused_file_is_called_by_its_own_name(server):
    job = finished(server, {"upload": upload(server, b"%PDF-1.7", "../report.pdf")})
    assert job["failures"][0].startswith("../report.pdf is not browser history")


def test_bad_requests_are_refused_with_the_cause(server):
    upload_id = server.api("POST", "/api/uploads", {"name": "a", "size": 4})["id"]
    piece = f"/api/uploads/{upload_id}"
    for method, path, body, cause in [
        ("PUT", f"{piece}?offset=2", b"ab", "starts at byte 0"),
        ("PUT", f"{piece}?offset=0", b"abcde", "longer than"),
        ("PUT", piece, b"ab", "offset"),
        ("PUT", "/api/uploads/other?offset=0", b"ab", "choose the file again"),
        ("POST", "/api/import", {"upload": upload_id}, "Only 0 of 4"),
        ("POST", "/api/import", {}, "Choose"),
        ("POST", "/api/uploads", {"name": "a", "size": MAX_UPLOAD_BYTES + 1}, "2,000 MB"),
    ]:
        reply = server.call(method, path, body)
        assert (reply.status, cause in reply.json()["error"]) == (400, True), reply.text


def test_an_abandoned_upload_is_discarded(server, monkeypatch):
    upload_id = server.api("POST", "/api/uploads", {"name": "a", "size": 4})["id"]
    discarded = []
    monkeypatch.setattr(import_job.Upload, "discard", lambda upload: discarded.append(upload.id))
    monkeypatch.setattr(import_job, "ABANDONED_SECONDS", 0.2)
    server.api("PUT", f"/api/uploads/{upload_id}", b"ab", offset=0)
    wait_until(lambda: discarded == [upload_id])
    assert "given up" in server.call("PUT", f"/api/uploads/{upload_id}?offset=2", b"cd").text


def test_an_import_that_was_cut_short_says_so_until_the_next(server, tmp_path):
    (tmp_path / "visits").write_text(visit_lines(2))
    elsewhere = import_history(server.hearth.profile, [tmp_path / "visits"], [], Report())
    next(elsewhere)
    assert server.api("GET", "/api/import")["state"] == "idle"  # it is still running

    elsewhere.close()

    assert server.api("GET", "/api/import")["state"] == "interrupted"
    finished(server, {"upload": upload(server, visit_lines(2).encode())})
    assert not list(server.hearth.profile.folders.data.glob("import-*"))


def test_what_was_forgotten_is_counted_and_comes_back_after_the_lift(server):
    def imported():
        job = finished(server, {"upload": upload(server, visit_lines(2).encode())})
        return job["visits"], job["forgotten"]

    imported()
    server.api("POST", "/api/forget", {"everything": True})
    assert imported() == (0, 2)
    server.api("DELETE", "/api/forgotten")
    assert imported() == (2, 0)


def test_one_import_runs_at_a_time_and_can_be_stopped(server, scratch):
    server.api("POST", "/api/import", {"upload": upload(server, visit_lines(100_000).encode())})
    assert "is running" in server.call("POST", "/api/uploads", {"name": "a", "size": 1}).text

    job = server.api("DELETE", "/api/import")

    assert job["state"] == "stopped"
    assert job["visits"] == server.api("GET", "/api/status")["visits"] < 100_000
    assert not any(scratch.iterdir())


def test_a_found_browser_is_imported_and_followed(server, tmp_path, monkeypatch):
    Chromium(move_home(monkeypatch, tmp_path / "user")).visit("https://otters.example/")
    [found] = server.api("GET", "/api/browsers")["browsers"]
    assert server.call("POST", "/api/import", {"browsers": ["unknown"]}).status == 400
    assert finished(server, {"browsers": [found["id"]]})["visits"] == 1

    for method, followed in [("PUT", True), ("DELETE", False)]:
        server.api(method, f"/api/following/{found['id']}")
        assert server.api("GET", "/api/browsers")["browsers"] == [found | {"followed": followed}]
