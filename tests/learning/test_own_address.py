import json

from fronts import PUBLIC_URL
from hearth.importers.importing import Report, import_files
from hearth.store import history
from hearth.visit import moment

QUERIES = "SELECT text FROM queries"


def test_searches_at_the_public_address_are_not_pages_and_private_ones_leave_nothing(
    profile, tmp_path
):
    profile.config.update({"network.public_url": PUBLIC_URL})
    usual, private = f"{PUBLIC_URL}/search?q=owls", f"{PUBLIC_URL}/search?q=otters&private=true"
    visits = [
        {"url": usual, "title": "owls · Hearth"},
        {"url": "https://birds.example/", "title": "Birds", "referrer": usual},
        {"url": private, "title": "otters · Hearth"},
        {
            "url": "https://rivers.example/",
            "title": "Rivers",
            "referrer": private,
            "query": "otters",
        },
    ]
    file = tmp_path / "history.jsonl"
    file.write_text("\n".join(map(json.dumps, visits)))
    list(import_files(profile, [file], Report()))
    assert history.status(profile.db).pages == 2
    assert profile.db.column(QUERIES) == ["owls"]


def test_deleting_such_a_search_from_the_browser_forgets_it(server):
    db = server.hearth.profile.db
    server.hearth.profile.config.update({"network.public_url": PUBLIC_URL})
    server.learn([{"url": f"{PUBLIC_URL}/search?q=owls", "title": "owls · Hearth"}])
    server.api("POST", "/api/searches", {"query": "owls"})
    assert history.status(db).pages == 0 and db.column(QUERIES)
    long_ago = moment(1).isoformat()
    removal = {"urls": [f"{PUBLIC_URL}/search?q=owls"], "at": long_ago, "history_since": long_ago}
    server.api("POST", "/api/extension/removals", removal)
    assert not db.column(QUERIES)
