from store.filling import ago

WORD = "zqxwarbl"
PAGE = {"url": f"https://{WORD}.example/", "title": f"{WORD} guide to herons and wading birds"}


def test_a_forgotten_site_leaves_every_answer_at_once(server):
    def answers():
        suggested = server.api("GET", "/api/suggest", q=WORD[:5])["suggestions"]
        return server.search(WORD)["history"], suggested, server.api("GET", "/api/heat", q=WORD)

    server.api("POST", "/api/clicks", PAGE | {"query": f"{WORD} diary"})
    server.settle()
    assert all(WORD in str(answer) for answer in answers())
    forgotten = server.api("POST", "/api/forget", {"site": f"{WORD}.example"})
    assert forgotten == {
        "pages": 1,
        "visits": 1,
        "queries": 1,
        "bookmarks": 0,
        "decisions": 0,
        "requests": 1,
    }
    assert WORD not in str(answers())


def test_an_unclear_wish_forgets_nothing(server):
    server.learn([PAGE])
    for body in ({}, {"everything": False}, {"everything": "no"}, {"query": " "}, {"sight": "a.b"}):
        reply = server.call("POST", "/api/forget", body)
        assert reply.status == 400 and reply.json()["error"]
    assert server.call("POST", "/api/forget", {"urls": [""] * 5001}).status == 400
    assert server.api("GET", "/api/data")["visits"] == 1


def test_retention_takes_effect_at_once(server):
    server.learn([PAGE | {"visited_at": ago(days).isoformat()} for days in (1, 50)])
    assert server.call("PUT", "/api/retention", {"days": 0}).status == 400
    now = server.api("PUT", "/api/retention", {"days": 30})
    assert (now["visits"], now["retention_days"]) == (1, 30)
