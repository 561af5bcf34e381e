import json

from driving import run_hearth
from hearth.topics import DOUBTFUL
from hearth.visit import Visit
from store.filling import learn


def refusal(*arguments):
    done = run_hearth(*arguments, check=False)
    assert done.returncode
    return done.stderr.splitlines()[-1]


def test_a_running_server_follows_what_the_command_forgets(server):
    page = {"url": "https://owls.example/barn", "title": "Barn owls", "visited_at": "2026-01-01"}
    server.learn([page])
    assert server.search("owls")["history"]
    assert "--yes" in refusal("forget", "--everything")
    done = run_hearth("forget", "--site", "owls.example", "--json")
    assert json.loads(done.stdout) == {
        "pages": 1,
        "visits": 1,
        "queries": 0,
        "bookmarks": 0,
        "decisions": 0,
        "requests": 1,
    }
    assert not server.search("owls")["history"]
    assert server.api("POST", "/api/visits", {"visits": [page]})["visits"] == 0
    run_hearth("forget", "--lift")
    assert server.api("POST", "/api/visits", {"visits": [page]})["visits"] == 1


def test_it_counts_before_it_asks_and_names_a_rating_that_went():
    run_hearth("rate", "rated.example", "5")
    asked = run_hearth("forget", "--everything", check=False)
    assert asked.returncode and "Ratings, notes and rules to forget: 1" in asked.stderr
    done = run_hearth("forget", "--site", "rated.example")
    assert "Ratings, notes and rules forgotten: 1" in done.stdout


def test_forgetting_a_topic_names_the_pages_that_might_be_on_it(profile):
    learn(profile, [Visit("https://a.example/1", "Der Schneeleopard und seine Beute")])
    said = run_hearth("forget", "--topic", "Health", "--yes").stderr
    assert "cannot tell their topic: 1" in said and f'--topic "{DOUBTFUL}"' in said
    done = run_hearth("forget", "--topic", DOUBTFUL, "--yes")
    assert "Pages forgotten: 1" in done.stdout and "cannot tell" not in done.stderr
