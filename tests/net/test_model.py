import hashlib
import socket
from pathlib import Path

import pytest

from hearth.config import Ranking
from hearth.errors import HearthError
from hearth.net.model import FILES, PINNED, Release, check_model, fetch_model, find_model
from standins import SocksRelay, WebServer

NAME, COMMIT = "owner/model", "a" * 40


@pytest.fixture
def hub_server(tmp_path, monkeypatch):
    """As the hub does, names the commit in a redirect. A file holds its own name."""

    def respond(received):
        if received.path.startswith("/files/"):
            return 200, received.path.removeprefix("/files/").encode()
        file = received.path.split("/", 5)[5]
        return 302, b"", {"Location": f"/files/{file}", "X-Repo-Commit": COMMIT}

    with WebServer(respond) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server


def test_downloads_once_into_the_usual_cache(hub_server, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HF_TOKEN", "saved-token")
    sums = {file: hashlib.sha256(file.encode()).hexdigest() for file in FILES}
    monkeypatch.setitem(PINNED, NAME, Release(COMMIT, sums))
    assert find_model(NAME) is None
    files = fetch_model(NAME, None)
    assert tuple(path.read_text() for path in files) == FILES
    assert find_model(NAME) == fetch_model(NAME, None) == files
    assert files.model == tmp_path / "models--owner--model" / "snapshots" / COMMIT / FILES[0]
    assert len(hub_server.log) == 4
    assert not any("saved-token" in received.raw for received in hub_server.log)
    printed = capsys.readouterr()
    assert printed.out == "" and "Downloading" in printed.err


def test_a_wrong_checksum_leaves_nothing(hub_server, tmp_path):
    with pytest.raises(HearthError, match="checksum"):
        fetch_model(Ranking().model, None)
    assert not any(path.is_file() for path in tmp_path.rglob("*"))


def test_a_missing_model_is_named(hub_server):
    hub_server.respond = lambda received: (404, b"")
    with pytest.raises(HearthError, match=r"owner/model.*no public model"):
        fetch_model(NAME, None)


def test_downloads_through_socks_by_name(hub_server, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"http://hub.lan:{hub_server.port}")
    with SocksRelay() as relay:
        assert fetch_model(NAME, relay.url).tokenizer.parent.name == COMMIT
    assert relay.names == ["hub.lan"] * 3


def test_a_dead_proxy_means_no_download(hub_server):
    with socket.socket() as reserved, pytest.raises(HearthError, match="SOCKS"):
        reserved.bind(("127.0.0.1", 0))
        fetch_model(NAME, f"socks5://127.0.0.1:{reserved.getsockname()[1]}")
    assert hub_server.log == []


@pytest.mark.parametrize("weights", ["model.onnx", "onnx/model_quantized.onnx"])
def test_finds_a_folder(tmp_path, weights):
    (tmp_path / "onnx").mkdir()
    (tmp_path / weights).touch()
    assert find_model(str(tmp_path)) is None
    (tmp_path / "tokenizer.json").touch()
    assert find_model(str(tmp_path)) == (tmp_path / weights, tmp_path / "tokenizer.json")


@pytest.mark.parametrize("name", ["", "/no/such/folder", "../model", "~nobody-here/model"])
def test_a_mistyped_folder_is_not_sent_to_the_hub(hub_server, name):
    with pytest.raises(HearthError, match="neither a folder"):
        fetch_model(name, None)
    assert hub_server.log == []


@pytest.mark.parametrize("damaged", [0, 1])
def test_a_damaged_file_is_refused_and_downloaded_again(hub_server, monkeypatch, damaged):
    sums = {file: hashlib.sha256(file.encode()).hexdigest() for file in FILES}
    monkeypatch.setitem(PINNED, NAME, Release(COMMIT, sums))
    files = fetch_model(NAME, None)
    files[damaged].write_text(FILES[damaged].replace("n", "o", 1))  # one bit
    with pytest.raises(HearthError, match="is damaged"):
        check_model(NAME, files)
    hub_server.log.clear()
    assert check_model(NAME, fetch_model(NAME, None)) == sums[FILES[0]]
    assert [received.path for received in hub_server.log][1:] == [f"/files/{FILES[damaged]}"]


def test_a_model_of_ones_own_must_stay_as_it_was_first_seen(hub_server):
    files = fetch_model(NAME, None)
    assert check_model(NAME, files) == check_model(NAME, files)
    files.model.write_text("something else")
    with pytest.raises(HearthError, match="has changed") as refusal:
        check_model(NAME, files)
    Path(str(refusal.value).rpartition("delete ")[2].removesuffix(".")).unlink()
    assert check_model(NAME, files) == hashlib.sha256(b"something else").hexdigest()


def test_offline_mode_asks_nobody(hub_server, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    for name in (NAME, Ranking().model):
        with pytest.raises(HearthError, match="HF_HUB_OFFLINE"):
            fetch_model(name, None)
    assert hub_server.log == []
