from driving import results
from hearth.search.sources import ENGINE_KEYS
from standins import SearxngStandIn


def change(server, changes):
    return server.api("PATCH", "/api/settings", {"changes": changes})


def test_a_change_reaches_the_next_search(server, engine):
    with SearxngStandIn(lambda query, page: results("From the other")) as other:
        server.api("POST", "/api/engines", {"kind": "searxng", "url": other.url})
        engines = server.api("GET", "/api/settings")["engines"]
        settings = change(server, {"engines": engines[::-1], "privacy.threshold": None})
        assert settings["privacy"]["threshold"] is None
        assert server.search("jaguar")["results"][0]["title"] == "From the other"
        assert server.api("POST", "/api/engines/test", {"place": 0})["state"] == "ok"
    assert engine.log == []
    assert server.call("POST", "/api/engines/test", {"place": 2}).status == 400


def test_a_broken_file_stops_searches_until_it_is_mended(server, engine, folders):
    good = folders.config.read_text()
    folders.config.write_text(f"{good}\n[network]\nsock = 1\n")
    for reply in (
        server.call("GET", "/search", q="jaguar", format="json"),
        server.call("GET", "/api/settings"),
    ):
        assert (reply.status, "'network.sock'" in reply.json()["error"]) == (400, True)
        reply = server.call("PATCH", "/api/settings", {"changes": {"network.port": 0}})
        assert reply.json()["error"] == "That value must be a whole number from 1 to 65535."
    assert engine.log == []
    folders.config.write_text(good)
    server.search("jaguar")
    assert engine.log


def test_a_key_goes_in_and_never_comes_out(server, folders):
    def keyed():
        return [k["kind"] for k in server.api("GET", "/api/engines")["kinds"] if k["has_key"]]

    saved = server.call("PUT", "/api/engines/brave/key", {"key": " hush-hush\n"})
    assert ENGINE_KEYS.get(server.hearth.profile.db) == {"brave": "hush-hush"}
    replies = [saved, server.call("GET", "/api/engines"), server.call("GET", "/api/settings")]
    assert not any("hush" in reply.text for reply in replies)
    assert "hush" not in folders.config.read_text()
    for kind, key in [("duckduckgo", "hush"), ("serper", " "), ("serper", "hush\nhush")]:
        refusal = server.call("PUT", f"/api/engines/{kind}/key", {"key": key})
        assert (refusal.status, "hush" in refusal.text) == (400, False)
    assert keyed() == ["brave"]
    server.api("DELETE", "/api/engines/brave/key")
    assert keyed() == []


def test_the_skip_list_decides_what_is_recorded(server):
    def visits_after_reading():
        server.learn([{"url": "https://my.diary.example/", "title": "Monday"}])
        return server.api("GET", "/api/status")["visits"]

    pasted = "https%3A%2F%2Fwww.Diary.example%2Fpage"
    assert "diary.example" in server.api("PUT", f"/api/skiplist/{pasted}")["sites"]
    assert visits_after_reading() == 0
    assert "part of diary.example" in server.call("DELETE", "/api/skiplist/my.diary.example").text
    assert server.call("PUT", "/api/skiplist/not%20a%20site").status == 400
    server.api("DELETE", "/api/skiplist/diary.example")
    assert visits_after_reading() == 1
