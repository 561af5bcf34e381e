"""Every route against every role, and what a search-only device is shown."""

import json
import re

import pytest

from driving import wait_until
from hearth.store import history, pairings
from hearth.store.pairings import Role
from hearth.web import server as serving
from hearth.web.routes import ROUTES
from privacy.world import WILDLIFE, first_page_only, learn, listing, pages, ten_interests

# Spelled out, so that opening another route to a lesser role is a decision made twice.
FOR_SEARCH_ONLY = {
    *("GET /search", "POST /search", "GET /config", "GET /thumbnail"),
    *("POST /api/session", "POST /api/session/code", "DELETE /api/session"),
}
NOT_FOR_A_LOST_PHONE = (
    *("/api/export", "/api/backup", "/api/forget", "/api/settings", "/api/pairings"),
    *("/api/tokens", "/api/interests", "/api/ledger", "/api/topics", "/api/share", "/api/import"),
)


def client(server, role):
    device = pairings.add(server.state.pairings, "A device", role)
    headers = {"Authorization": f"Bearer {device.token}", "Content-Type": "application/json"}
    return lambda method, path, body=None: server.fetch(
        method, path, body and json.dumps(body), headers
    )


@pytest.fixture
def harmless_handlers(monkeypatch):
    """The real table and guards, before handlers that neither erase nor install anything."""
    table = [route._replace(function=lambda: None) for route in ROUTES]
    monkeypatch.setattr(serving, "ROUTES", table)


@pytest.mark.parametrize(
    ("role", "allowed"),
    [
        (Role.SEARCH, {Role.SEARCH}),
        (Role.LEARN, {Role.SEARCH, Role.LEARN}),
        (Role.FULL, set(Role)),
    ],
)
def test_every_route_against_every_role(harmless_handlers, server, role, allowed):
    call = client(server, role)
    for route in ROUTES:
        if route.role:
            status = call(route.method, re.sub(r"\{.*?\}", "x", route.path)).status
            assert status == (200 if route.role in allowed else 403), route


def test_the_demo_touches_neither_this_computer_nor_an_engine(harmless_handlers, demo):
    call = client(demo, Role.FULL)
    for method, path in [
        *(("GET", "/api/browsers"), ("PUT", "/api/following/x"), ("POST", "/api/import")),
        *(("POST", "/api/uploads"), ("POST", "/api/restore"), ("POST", "/api/doctor")),
        *(("POST", "/api/engines/test"), ("PUT", "/api/service"), ("DELETE", "/api/service")),
    ]:
        reply = call(method, path)
        assert reply.status == 400 and "The demo" in reply.json()["error"], path
    assert call("GET", "/api/interests").status == 200


def test_the_lesser_roles_reach_only_what_they_should():
    search_only = {f"{route.method} {route.path}" for route in ROUTES if route.role is Role.SEARCH}
    assert search_only == FOR_SEARCH_ONLY
    roles = {route.role for route in ROUTES if route.path.startswith(NOT_FOR_A_LOST_PHONE)}
    assert roles == {Role.FULL}


@pytest.fixture
def reader(server, engine):
    """Has read and rated one result, and gets a hint for "jaguar"."""
    learn(server.hearth, ten_interests())
    read = pages(WILDLIFE, word="jaguar")[0]
    found = [*listing(), {"url": read.url, "title": "Big cats", "content": "Jaguars hunt at night"}]
    engine.answer = first_page_only(found)
    server.learn([{"url": read.url, "title": read.title}])
    server.api("PUT", "/api/opinions", {"url": read.url, "rating": 5, "note": "a private note"})
    server.api("POST", "/api/searches", {"query": "jaguar habitat"})
    server.settle()
    return server


def test_search_only_gets_the_users_order_and_nothing_of_the_history(reader):
    call, db = client(reader, Role.SEARCH), reader.hearth.profile.db
    mine, before = reader.search("jaguar"), history.status(db)
    hint, first = mine["disclosure"]["hint"], mine["results"][0]
    assert hint and mine["history"] and first["visited"] and first["why"] and first["note"]

    theirs = call("GET", "/search?q=jaguar&format=json").json()
    assert [hit["url"] for hit in theirs["results"]] == [hit["url"] for hit in mine["results"]]
    for hit in theirs["results"]:
        assert not any(hit[name] for name in ("why", "visited", "heat", "hinted", "rating", "note"))
        assert hit["positions"] == [hit["engine_rank"]] == [hit["rank"]]
    assert not any(theirs[name] for name in ("history", "sites", "suggestions", "senses"))
    assert {name for name, told in theirs["disclosure"].items() if told} == {"engine"}

    # Not even by naming the very list that a fuller role was shown.
    my_page = reader.call("GET", "/search", q="jaguar").text
    view = re.search(r'data-view="(.*?)"', my_page)[1]
    their_page = call("GET", f"/search?q=jaguar&view={view}").text
    for personal in (
        hint,
        first["why"][0],
        "Visited",
        "You have read",
        "private note",
        "only=",
        "Sent to",
    ):
        assert personal in my_page and personal not in their_page
    assert history.status(db) == before


def test_search_only_cannot_look_through_the_history_or_a_lens(reader):
    call = client(reader, Role.SEARCH)
    assert call("GET", "/search?q=jaguar&categories=history&format=json").status == 403
    theirs = call("GET", f"/search?q=jaguar&format=json&without={WILDLIFE}").json()
    assert [hit["url"] for hit in theirs["results"]] == reader.urls("jaguar")
    assert reader.urls("jaguar", without=WILDLIFE) != reader.urls("jaguar")


def test_a_phone_searches_the_history_but_cannot_list_it(reader):
    call, path = client(reader, Role.LEARN), "/search?categories=history&format=json"
    assert call("GET", f"{path}&q=jaguar").json()["results"]
    listings = ("", "&q=after:2020", "&q=-zebra", "&q=*", "&q=jaguar&pageno=2")
    sealed = (f"{path}&", "/api/heat?", "/api/related?")
    for refused in (
        *(path + more for more in listings),
        *(f"{start}q=jaguar&sealed=true" for start in sealed),
    ):
        assert (call("GET", refused).status, reader.call("GET", refused).status) == (403, 200)


def test_a_shared_session_is_the_same_device_with_the_same_role(server):
    call = client(server, Role.SEARCH)
    code = call("POST", "/api/session/code").json()["code"]
    assert server.api("POST", "/api/pair", {"code": code}) == call("POST", "/api/session").json()
    call("DELETE", "/api/session")
    assert [device.id for device in pairings.read(server.state.pairings)] == ["scripts"]


@pytest.mark.parametrize("ending", [("DELETE", None), ("PATCH", {"role": "learn"})])
def test_revoking_or_limiting_a_device_ends_the_codes_that_it_made(server, ending):
    call = client(server, Role.FULL)
    theirs, mine = call("POST", "/api/pairings").json(), server.api("POST", "/api/pairings")
    device = call("POST", "/api/session").json()
    server.api(ending[0], f"/api/pairings/{device['id']}", ending[1])
    statuses = [
        server.call("POST", "/api/pair", {"code": one["code"]}).status for one in (theirs, mine)
    ]
    assert statuses == [400, 200]


def test_devices_have_distinct_names_and_a_time_of_last_use(server):
    used, _ = client(server, Role.LEARN), client(server, Role.LEARN)
    db = server.state.pairings  # a use that finds the learner writing is noted the next time
    wait_until(lambda: used("GET", "/api/status") and pairings.read(db)[1].used_at)
    _, first, second = server.api("GET", "/api/pairings")["pairings"]
    assert (first["name"], second["name"]) == ("A device", "A device (2)")
    assert first["used_at"] and second["used_at"] is None
    assert server.call("PATCH", f"/api/pairings/{first['id']}", {"name": " "}).status == 400
    assert server.call("PATCH", "/api/pairings/nobody", {"name": "Phone"}).status == 404


def test_a_search_does_not_wait_to_note_the_time_of_use(server):
    call = client(server, Role.SEARCH)
    with server.state.pairings.transaction():  # as a long import holds it
        assert call("GET", "/config").status == 200
