import base64
import hmac
import json
import re

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from driving import results
from hearth.store import pairings
from hearth.web.guards import MAX_BODY_BYTES
from hearth.web.routes import ROUTES
from hearth.web.routing import Also
from hearth.web.server import create_app

JSON = {"Content-Type": "application/json"}


def offer(server, code, headers=JSON):
    return server.fetch("POST", "/api/pair", json.dumps({"code": code}), headers)


def paired(server):
    reply = offer(server, pairings.new_code(server.state.pairings))
    return reply.json(), {"Cookie": reply.headers["Set-Cookie"].partition(";")[0]}


def arriving(site, destination="document"):
    return {"Sec-Fetch-Site": site, "Sec-Fetch-Dest": destination}


def test_only_pairing_and_the_identity_proof_are_public_in_the_api():
    public = {route.path for route in ROUTES if route.role is None or route.also}
    assert {path for path in public if path.startswith("/api/")} == {"/api/pair", "/api/hello"}


def test_no_route_for_tokens_opens_without_one(server):
    _, cookie = paired(server)
    for method, path, _, role, also, _ in ROUTES:
        if role and Also.PAGE_COOKIE not in also:
            path = re.sub(r"\{.*?\}+", "firefox", path)
            for headers in ({}, {"Authorization": "Bearer wrong"}, cookie | arriving("none")):
                assert server.fetch(method, path, None, headers).status == 401, path


@pytest.mark.parametrize(
    ("headers", "path", "searches"),
    [
        (arriving("none"), "/search?q=a", True),
        (arriving("same-origin"), "/search?q=a", True),
        (arriving("same-site"), "/search?q=a", False),
        (arriving("cross-site"), "/search?q=a", False),
        (arriving("same-origin", "iframe"), "/search?q=a", False),
        ({}, "/search?q=a", False),
        (arriving("none") | {"Sec-Purpose": "prefetch;prerender"}, "/search?q=a", False),
        (arriving("none"), "/search?q=a&format=json", False),
        (arriving("none"), "/search?q=a&format=html&format=json", False),
    ],
)
def test_when_the_cookie_searches(server, engine, headers, path, searches):
    reply = server.fetch("GET", path, None, paired(server)[1] | headers)
    assert (reply.status == 200, bool(engine.log)) == (searches, searches)


async def test_a_handler_that_is_missing_from_the_table_is_refused(server):
    async def forgotten(request):
        return web.Response(text="personal")

    app = create_app(server.state)
    app.router.add_get("/api/forgotten", forgotten)
    async with TestClient(TestServer(app)) as client:
        reply = await client.get(
            "/api/forgotten", headers={"Authorization": f"Bearer {server.token}"}
        )
        assert (reply.status, "access table" in await reply.text()) == (403, True)


def basic(password):
    return {"Authorization": "Basic " + base64.b64encode(f"me:{password}".encode()).decode()}


def test_open_webui_searches_with_the_token_in_its_url(server, engine):
    """It asks for HTML, sends empty filters and SearXNG's own options, and sorts by score."""
    engine.answer = lambda query, page: results("First", "Second") if page == 1 else []
    path = (
        "/search?q=a&format=json&pageno=1&safesearch=1&language=en-US"
        "&time_range=&categories=&theme=simple&image_proxy=0"
    )
    reply = server.fetch("GET", path, None, basic(server.token) | {"Accept": "text/html"})
    hits = sorted(reply.json()["results"], key=lambda hit: hit["score"], reverse=True)
    assert [(hit["title"], hit["content"]) for hit in hits] == [("First", ""), ("Second", "")]


def test_a_basic_password_opens_nothing_else(server, engine):
    search = "/search?q=a&format=json"
    for path, headers in [
        (search, basic("wrong")),
        (search, {"Authorization": "Basic é"}),
        (search, basic(server.token) | arriving("cross-site")),
        ("/api/status", basic(server.token)),
    ]:
        reply = server.fetch("GET", path, None, headers)
        assert (reply.status, reply.headers["WWW-Authenticate"], engine.log) == (401, None, [])


def test_an_unpaired_window_is_offered_the_engine_itself(server, engine):
    reply = server.fetch("GET", "/search?q=%22%3E%3Cb%3E", None, arriving("none"))
    assert f'href="{engine.url}/search?' in reply.text
    assert "<b>" not in reply.text
    assert "<script" not in reply.text


def test_a_code_works_once_however_it_is_typed(server):
    code = pairings.new_code(server.state.pairings)
    typed = f" {code.lower().replace('-', ' ')}\n"
    assert [offer(server, typed).status, offer(server, code).status] == [200, 400]


def test_wrong_codes_use_up_the_tries_but_another_page_cannot_send_any(server):
    for headers, status in (({"Content-Type": "text/plain"}, 200), (JSON, 400)):
        code = pairings.new_code(server.state.pairings)
        for _ in range(10):
            offer(server, "2222-2222-2222", headers)
        assert offer(server, code).status == status


def test_revoking_shuts_out_token_and_cookie(server):
    pairing, cookie = paired(server)
    server.api("DELETE", f"/api/pairings/{pairing['id']}")
    bearer = {"Authorization": f"Bearer {pairing['token']}"}
    assert server.fetch("GET", "/api/status", None, bearer).status == 401
    assert server.fetch("GET", "/search?q=a", None, cookie | arriving("none")).status == 403


def test_the_identity_proof_covers_the_port(server):
    pairing, _ = paired(server)
    body = json.dumps({"id": pairing["id"], "nonce": "n"})
    expected = hmac.new(pairing["token"].encode(), f"n:{server.state.port}".encode(), "sha256")
    assert server.fetch("POST", "/api/hello", body, JSON).json() == {"proof": expected.hexdigest()}


def test_other_host_names(server):
    port = server.state.port
    assert server.fetch("GET", "/", None, {"Host": f"rebound.example:{port}"}).status == 421
    moved = server.fetch("GET", "/search?q=a", None, {"Host": f"localhost:{port}"})
    assert moved.headers["Location"] == f"{server.address}/search?q=a"


@pytest.mark.parametrize("path", ["/", "/static/lib.js", "/api/status", "/nowhere"])
def test_every_reply_is_guarded(server, path):
    headers = server.fetch("GET", path).headers
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert headers["Cross-Origin-Resource-Policy"] == headers["Referrer-Policy"] == "same-origin"
    assert headers["Cache-Control"] == "no-store"


def test_an_oversized_body_is_refused_before_it_is_read(server):
    reply = server.fetch("POST", "/api/visits", None, {"Content-Length": str(MAX_BODY_BYTES + 1)})
    assert (reply.status, "8,000,000" in reply.json()["error"]) == (413, True)
