from concurrent.futures import ThreadPoolExecutor

import pytest

from hearth.actions import settings
from hearth.config import EngineSettings, Ranking
from hearth.config_file import ConfigFile
from hearth.errors import HearthError

INSTANCES = [EngineSettings("searxng", f"http://127.0.0.1:{8880 + n}") for n in range(8)]


@pytest.fixture
def file(tmp_path):
    return ConfigFile(tmp_path / "config.toml")


def test_changes_made_at_the_same_time_are_all_kept(file):
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda one: settings.add_engine(ConfigFile(file.path), one), INSTANCES))
    assert set(file.read().engines) == {EngineSettings("duckduckgo"), *INSTANCES}


def test_an_engine_that_was_removed_elsewhere_takes_no_other_with_it(file):
    settings.add_engine(file, INSTANCES[0])
    with pytest.raises(HearthError, match="no longer"):
        settings.remove_engine(file, INSTANCES[1])
    assert len(file.read().engines) == 2


def test_the_second_of_a_kind_is_found_by_its_name(file):
    file.update({"engines": INSTANCES[:2]})
    assert settings.engine_called(file, "searxng-2") == INSTANCES[1]


@pytest.mark.parametrize(
    ("listed", "spare"),
    [(["duckduckgo"], "tavily"), (["tavily"], "duckduckgo"), (["brave", "mwmbl"], None)],
)
def test_a_spare_is_proposed_to_whoever_has_one_engine(listed, spare):
    assert settings.proposed_spare([EngineSettings(kind) for kind in listed]) == spare


@pytest.mark.parametrize("name", ["/no/such/folder", "~/nothing-here", "minilm"])
def test_a_model_folder_that_does_not_exist_is_refused(server, name):
    reply = server.call("PATCH", "/api/settings", {"changes": {"ranking.model": name}})
    assert reply.status == 400 and "neither a folder" in reply.json()["error"]
    assert server.api("GET", "/api/settings")["ranking"]["model"] == Ranking().model
