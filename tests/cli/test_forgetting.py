import json

from driving import run_hearth


def refusal(*arguments):
    done = run_hearth(*arguments, check=False)
    assert done.returncode
    return done.stderr.splitlines()[-1]


def test_a_running_server_follows_what_the_command_forgets(server):
    page = {"url": "https://owls.example/", "title": "Barn owls", "visited_at": "2026-01-01"}
    server.learn([page])
    assert server.search("owls")["history"]
    assert "--yes" in refusal("forget", "--everything")
    done = run_hearth("forget", "--site", "owls.example", "--json")
    assert json.loads(done.stdout) == {"pages": 1, "visits": 1, "queries": 0}
    assert not server.search("owls")["history"]
    assert server.api("POST", "/api/visits", {"visits": [page]})["visits"] == 0
    run_hearth("forget", "--lift")
    assert server.api("POST", "/api/visits", {"visits": [page]})["visits"] == 1
