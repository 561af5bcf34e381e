import pytest

from hearth.config import Ranking


@pytest.mark.parametrize("name", ["/no/such/folder", "~/nothing-here", "minilm"])
def test_a_model_folder_that_does_not_exist_is_refused(server, name):
    reply = server.call("PATCH", "/api/settings", {"changes": {"ranking.model": name}})
    assert reply.status == 400 and "neither a folder" in reply.json()["error"]
    assert server.api("GET", "/api/settings")["ranking"]["model"] == Ranking().model
