"""The model may come late, or not at first."""

import shutil
import threading

import pytest

from driving import Driver, results, serve, wait_until
from hearth.config import Ranking
from hearth.net.model import find_model
from standins import WebServer


@pytest.fixture
def stalled_hub(monkeypatch):
    release = threading.Event()
    with WebServer(lambda received: release.wait(60) and (503, b"")) as stand_in:
        monkeypatch.setenv("HF_ENDPOINT", stand_in.url)
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield stand_in, release
        release.set()


def test_searching_goes_on_during_a_download(stalled_hub, profile, engine):
    stand_in, release = stalled_hub
    engine.answer = lambda query, page: results("Found")
    profile.config.update({"ranking.model": "owner/slow"})
    with serve(profile.folders) as state:
        server = Driver(state)
        wait_until(lambda: stand_in.log)
        assert server.urls("a") == ["https://site0.example/"]
        assert "being downloaded" in server.api("GET", "/api/status")["problem"]
        release.set()
        wait_until(lambda: server.fetch("GET", "/healthz").status == 200)
        assert "not downloaded" in server.api("GET", "/api/status")["problem"]


def test_a_model_that_turns_up_later_is_put_to_use(profile, engine, tmp_path):
    titles = "Used Jaguar cars for sale", "Jaguar, a predator of the rainforest"
    engine.answer = lambda query, page: results(*titles)
    profile.config.update({"ranking.model": str(tmp_path / "model")})
    with serve(profile.folders) as state:
        server = Driver(state)
        server.learn([{"url": "https://a.example/", "title": "Leopard: a wild big cat"}])
        assert len(server.urls("jaguar")) == 2
        assert profile.pages_by_topic() == {}

        (tmp_path / "model").mkdir()
        files = find_model(Ranking().model)
        shutil.copyfile(files.model, tmp_path / "model" / "model.onnx")
        shutil.copyfile(files.tokenizer, tmp_path / "model" / "tokenizer.json")
        server.hearth.retry_model()
        server.settle()
        assert sum(profile.pages_by_topic().values()) == 1
        assert len(server.urls("jaguar")) == 2
