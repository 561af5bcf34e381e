from driving import results
from hearth.store import pairings
from hearth.store.pairings import Role

SITE = "/api/sites/a.example"


def test_a_field_that_is_absent_stays_and_previous_undoes(server):
    server.api("PUT", "/api/sites/WWW.a.example", {"rule": "pin", "rating": 4, "note": "Good"})
    before = server.api("GET", SITE)
    assert before == {
        "site": "a.example",
        "rule": "pin",
        "rating": 4,
        "note": "Good",
        "front_end": None,
    }
    changed = server.api("PUT", SITE, {"rating": None})
    assert changed == before | {"rating": None, "previous": before}
    server.api("PUT", SITE, changed["previous"])
    assert server.api("GET", SITE) == before


def test_a_bad_field_changes_nothing(server):
    for bad in (
        *({"rating": 0}, {"rating": 6}, {"rating": 2.5}, {"rating": True}),
        *({"note": "x" * 1001}, {"rule": "hide"}, {"stars": 3}),
    ):
        assert server.call("PUT", SITE, {"rule": "block", "note": "x"} | bad).status == 400
    assert server.call("PUT", "/api/opinions", {"url": "javascript:x", "rating": 1}).status == 400
    assert server.api("GET", "/api/rules")["sites"] == []


def test_a_page_is_rated_under_its_address_without_secrets(server):
    server.api("PUT", "/api/opinions", {"url": "https://a.example/p?token=abc", "rating": 5})
    rated = {"url": "https://a.example/p", "rating": 5, "note": ""}
    assert server.api("GET", "/api/rules")["pages"] == [rated]
    assert server.api("GET", "/api/opinions", url="http://www.a.example/p/")["rating"] == 5
    assert server.api("GET", SITE)["rating"] is None


def test_each_kind_of_rule_changes_the_next_search(server, engine):
    engine.answer = lambda query, page: results("Zero", "One", "Two sale", "Three")

    def order():
        return [hit["engine_rank"] for hit in server.search("tents")["results"]]

    assert order() == [1, 2, 3, 4]
    server.api("PUT", "/api/sites/site3.example", {"rule": "pin"})
    assert order() == [4, 1, 2, 3]
    server.api("POST", "/api/phrases", {"phrase": "SALE"})
    assert order() == [4, 1, 2]
    added = server.api("POST", "/api/rules/lists", b"/site[03]/", name="mine")
    assert order() == [4, 2]
    assert server.api("DELETE", f"/api/rules/lists/{added['id']}")["text"] == "/site[03]/"
    assert order() == [4, 1, 2]


def test_a_bang_redirects_and_the_engine_hears_nothing(server, engine):
    server.api("PUT", "/api/bangs", {"trigger": "!Doc", "template": "https://a.example/?q=%s"})
    reply = server.call("GET", "/search", q="C++ & 猫 !doc")
    assert reply.headers["Location"] == "https://a.example/?q=C%2B%2B%20%26%20%E7%8C%AB"
    assert not engine.log


def test_sealed_sites_and_pages_are_listed_only_when_asked_for(server):
    url = "https://www.clinic.example/insulin"
    server.learn([{"url": url, "title": "Type 2 diabetes: symptoms, insulin and treatment"}])
    server.api("PUT", "/api/opinions", {"url": url, "rating": 5})
    server.api("PUT", "/api/sites/clinic.example", {"rule": "raise"})
    server.api("PUT", SITE, {"rule": "lower"})
    unasked = server.call("GET", "/api/rules")
    assert "clinic" not in unasked.text
    assert (len(unasked.json()["sites"]), unasked.json()["sealed"]) == (1, 2)
    asked = server.api("GET", "/api/rules", sealed="true")
    assert (len(asked["sites"]), len(asked["pages"]), asked["sealed"]) == (2, 1, 0)


def test_a_site_says_which_rule_it_inherits(server):
    server.api("POST", "/api/rules/lists", b"@1*://*.a.example/good/*", name="mine")
    assert "inherited" not in server.api("GET", SITE)
    listed = server.api("GET", SITE, url="https://a.example/good/page")
    assert listed["inherited"] == {"rule": "raise", "site": None}
    server.api("PUT", SITE, {"rule": "block"})
    below = server.api("GET", "/api/sites/docs.a.example")
    assert below["inherited"] == {"rule": "block", "site": "a.example"}


def test_a_device_that_only_learns_cannot_send_links_elsewhere(server):
    device = pairings.add(server.state.pairings, "A phone", Role.LEARN)
    headers = {"Authorization": f"Bearer {device.token}", "Content-Type": "application/json"}
    bodies = '{"front_end": "b.example"}', '{"rule": "pin", "front_end": null}'
    assert [server.fetch("PUT", SITE, body, headers).status for body in bodies] == [403, 200]
