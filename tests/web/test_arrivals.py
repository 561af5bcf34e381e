"""Requests that come through the user's front."""

import hmac
import json
import socket

import pytest

from fronts import PUBLIC_URL, forwarded
from hearth.errors import HearthError
from hearth.store import pairings
from hearth.store.pairings import Role

JSON = {"Content-Type": "application/json"}
ADDRESS_BAR = {"Sec-Fetch-Site": "none", "Sec-Fetch-Dest": "document"}


@pytest.fixture
def public(server):
    server.hearth.profile.config.update({"network.public_url": PUBLIC_URL})
    return server


def offer(server, code, headers):
    return server.fetch("POST", "/api/pair", json.dumps({"code": code}), JSON | headers)


def seen_at(server, headers):
    """The address at which Hearth takes itself to be asked, or None if it refuses."""
    reply = server.fetch("GET", "/healthz", None, headers)
    assert (reply.status == 421) == ("address" not in reply.json())
    return reply.json().get("address")


def test_nothing_forwarded_is_answered_by_default(server):
    assert seen_at(server, {}) == server.address
    for host in ("hearth.example.org", f"127.0.0.1:{server.state.port}"):
        assert seen_at(server, forwarded(host=host)) is None


@pytest.mark.parametrize(
    "url",
    [
        *(
            "http://hearth.example.org",
            "hearth.example.org",
            "https://",
            "https://a.example/hearth",
        ),
        *("https://me:pw@a.example", "https://a.example:99999", "https://a.example?x"),
    ],
)
def test_the_public_address_is_a_bare_https_one(profile, url):
    with pytest.raises(HearthError, match="HTTPS address without a path"):
        profile.config.update({"network.public_url": url})


def test_the_public_address_is_spelled_as_browsers_do(profile):
    config = profile.config.update({"network.public_url": "HTTPS://Hearth.Example.org:443/"})
    assert config.network.public_origin == PUBLIC_URL


def test_only_the_public_name_over_https_is_added(public):
    rewritten = forwarded(host=f"127.0.0.1:{public.state.port}")
    for headers, address in [
        ({}, public.address),
        ({"Referer": f"{PUBLIC_URL}.other.example/"}, public.address),
        (forwarded(), PUBLIC_URL),
        (rewritten, PUBLIC_URL),
        (forwarded(host=f"localhost:{public.state.port}"), PUBLIC_URL),
        (rewritten | {"X-Forwarded-Host": "hearth.example.org"}, PUBLIC_URL),
        (rewritten | {"X-Forwarded-Host": "other.example"}, None),
        (forwarded(host="other.example"), None),
        (forwarded(host="hearth.example.org:8443"), None),
        (forwarded() | {"X-Forwarded-Proto": "http"}, None),
        (forwarded() | {"X-Forwarded-Proto": "https, http"}, None),
        (forwarded(client="unknown"), None),
        ({"Host": "hearth.example.org"}, None),
        ({"X-Real-IP": "203.0.113.7"}, None),
        ({"Origin": PUBLIC_URL}, None),
    ]:
        assert seen_at(public, headers) == address, headers


def test_a_front_that_rewrites_host_and_adds_no_header_is_not_taken_for_local(public):
    with socket.create_connection(("127.0.0.1", public.state.port)) as nginx:
        nginx.sendall(f"GET / HTTP/1.0\r\nHost: 127.0.0.1:{public.state.port}\r\n\r\n".encode())
        assert nginx.makefile().readline().split()[1] == "421"


def test_a_remote_device_gets_a_host_cookie_and_may_search_and_learn(public, engine):
    reply = offer(public, pairings.new_code(public.state.pairings), forwarded())
    cookie, *attributes = reply.headers["Set-Cookie"].split("; ")
    assert reply.json()["role"] == "learn" and cookie.startswith("__Host-")
    assert {"Secure", "HttpOnly", "SameSite=Strict", "Path=/"} <= set(attributes)
    for sent, status in ((cookie.removeprefix("__Host-"), 403), (cookie, 200)):
        headers = forwarded() | ADDRESS_BAR | {"Cookie": sent}
        assert public.fetch("GET", "/search?q=a", None, headers).status == status

    chosen = pairings.new_code(public.state.pairings, Role.FULL)
    assert offer(public, chosen, forwarded()).json()["role"] == "everything"
    assert (
        offer(public, pairings.new_code(public.state.pairings), {}).json()["role"] == "everything"
    )


def test_links_name_the_address_that_was_asked(public):
    for path in ("/opensearch.xml", "/setup", "/this-device"):
        page = public.fetch("GET", path, None, forwarded()).text
        assert f"{PUBLIC_URL}/search?q=" in page and public.address not in page
        assert f"{public.address}/search?q=" in public.fetch("GET", path).text


def test_a_stranger_is_not_told_the_address_or_password_of_a_private_engine(public):
    assert "Search DuckDuckGo directly" in public.fetch("GET", "/away", None, forwarded()).text
    engines = [
        {"kind": "searxng", "url": "http://192.168.1.5:8888"},
        {"kind": "searxng", "url": "https://me:hush@searx.example"},
    ]
    public.hearth.profile.config.update({"engines": engines})
    for path in ("/search?q=a", "/away"):
        page = public.fetch("GET", path, None, forwarded() | ADDRESS_BAR).text
        assert 'href="https://searx.example/search?' in page
        assert "192.168" not in page and "hush" not in page


def test_the_identity_proof_covers_the_public_address(public):
    body = json.dumps({"id": "scripts", "nonce": "n"})
    expected = hmac.new(public.token.encode(), f"n:{PUBLIC_URL}".encode(), "sha256").hexdigest()
    assert public.fetch("POST", "/api/hello", body, JSON | forwarded()).json()["proof"] == expected


def test_a_stranger_who_guesses_codes_is_stopped_and_spoils_none(public):
    code = pairings.new_code(public.state.pairings)
    # Neither a claimed address nor another one of the same network makes a new client.
    guesses = [
        offer(public, "2222-2222-2222", forwarded(f"198.51.100.{number}, 2001:db8::{number}"))
        for number in range(1, 12)
    ]
    assert [reply.status for reply in guesses] == [400] * 10 + [429]
    assert 0 < int(guesses[-1].headers["Retry-After"]) <= 30
    assert offer(public, code, forwarded()).status == 200


def test_unpaired_requests_are_limited_but_never_a_paired_device_at_the_same_address(public):
    def ask(headers):
        return public.fetch("GET", "/api/status", None, headers).status

    assert any(ask(forwarded()) == 429 for _ in range(200))
    bearer, hello = {"Authorization": f"Bearer {public.token}"}, '{"id": "scripts", "nonce": "n"}'
    for _ in range(20):
        assert ask(forwarded() | bearer) == 200
        assert public.fetch("POST", "/api/hello", hello, JSON | forwarded()).status == 200
    assert ask({}) == ask(forwarded("203.0.113.8")) == 401
