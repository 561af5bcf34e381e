import json

import pytest
from click.testing import CliRunner

from hearth.cli.interests import interests
from hearth.cli.settings import config
from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.learning.intake import record
from hearth.search.sources import ENGINE_KEYS
from hearth.visit import Visit


def run(command, line, stdin=None):
    done = CliRunner().invoke(command, line, input=stdin, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def kinds():
    return [engine["kind"] for engine in json.loads(run(config, "get engines").stdout)]


def test_settings_are_changed_without_a_profile():
    assert "next started" in run(config, "set network.port 9000").stderr
    assert run(config, "set privacy.threshold 0.25").stderr == ""
    assert run(config, "get privacy.threshold").stdout == "0.25\n"
    run(config, "unset privacy.threshold")
    assert run(config, "get privacy.threshold").stdout == ""
    assert "network.port = 9000\n" in run(config, "").stdout
    assert run(config, "path").stdout == f"{Folders.of_user().config}\n"
    assert not Folders.of_user().database.exists()


def test_engines_are_added_ordered_and_removed():
    run(config, "engines add SearXNG http://127.0.0.1:8888")
    run(config, "engines add brave")
    run(config, "engines default brave")
    assert kinds() == ["brave", "duckduckgo", "searxng"]
    run(config, "engines remove 2")
    assert kinds() == ["brave", "searxng"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("set privacy.threshold -1", "from 0 to 1"),
        ("set privacy.threshold 0,5", "such as 0.1"),
        ("get port", "no setting 'port'"),
        ("engines add duckduckgo", "set up already"),
        ("engines add searxng", "needs the address"),
        ("engines add bing", '"wikipedia"'),
        ("engines remove duckduckgo", "only engine"),
        ("engines default brave", "no engine 'brave'"),
    ],
)
def test_a_mistake_is_named(line, cause):
    with pytest.raises(HearthError, match=cause):
        run(config, line)


def test_keys_and_skipped_sites_go_to_the_store(profile):
    run(config, "key brave", stdin="\ufeffhush\r\n".encode())
    assert ENGINE_KEYS.get(profile.db) == {"brave": "hush"}
    run(config, "key brave --remove")
    assert ENGINE_KEYS.get(profile.db) == {}
    run(config, "skip add diary.example")
    run(config, "skip remove paypal.com")
    listed = run(config, "skip").stdout.split()
    assert ("diary.example" in listed, "paypal.com" in listed) == (True, False)


async def test_interests_are_printed_moved_and_muted(hearth):
    record(hearth.profile, [Visit(f"https://pages.example/{name}", name) for name in "ab"])
    hearth.learner.drain()
    run(interests, "move https://pages.example/a science/biology")
    run(interests, "move https://pages.example/b health")
    run(interests, "mute science")
    rows = [line.split() for line in run(interests, "").stdout.splitlines()[1:]]
    assert rows == [["Science", "100%", "1", "muted"], ["Biology", "100%", "1", "muted"]]
    assert "Health" in run(interests, "--sealed").stdout
    assert "pages.example/b" not in run(interests, "pages").stdout
    assert "pages.example/b" in run(interests, "pages health").stdout
    assert "stays muted" in run(interests, "unmute science/biology").stderr
    run(interests, "unmute science")
    assert not hearth.profile.policy().is_muted("Science/Biology")
