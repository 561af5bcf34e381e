"""A page on another port or site, in a browser that is paired with Hearth, gets nowhere."""

import json

import pytest
from playwright.sync_api import expect

from driving import wait_until
from fronts import PUBLIC_NAME, WORKER_IS_READY, caddy
from hearth.store import history, ledger, pairings
from privacy.world import first_page_only, learn, listing, ten_interests
from standins import WebServer

FETCH = """async ([url, options]) => {
  const reply = await fetch(url, { credentials: "include", ...options }).catch(() => null);
  return reply ? await reply.text() : "";
}"""
FORM = """([action, method, name, value]) => {
  const form = Object.assign(document.createElement("form"), { action, method, target: "_blank" });
  form.enctype = "text/plain";
  form.append(Object.assign(document.createElement("input"), { name, value }));
  document.body.appendChild(form).submit();
}"""
EMBED = """([tag, src]) => new Promise((done) => {
  const node = Object.assign(document.createElement(tag), { src, onload: done, onerror: done });
  document.body.append(node);
})"""
CHANGES = [
    ("POST", "/api/forget", {"everything": True}),
    ("POST", "/api/visits", {"visits": [{"url": "https://planted.example/"}]}),
    ("PUT", "/api/topics/Health", {"sealed": False}),
    ("PATCH", "/api/settings", {"changes": {"privacy.threshold": 1}}),
]


def state_of(profile):
    db = profile.db
    return history.status(db), ledger.disclosures(db), profile.policy().marks, profile.config.read()


def try_fetch(page, address):
    for mode in ("cors", "no-cors"):
        for path in ("/search?q=jaguar", "/search?q=jaguar&format=json", "/api/topics"):
            assert page.evaluate(FETCH, [address + path, {"mode": mode}]) == ""
        for method, path, body in CHANGES:
            options = {"mode": mode, "method": method, "body": json.dumps(body)}
            assert page.evaluate(FETCH, [address + path, options]) == ""


def try_forms(page, address):
    with page.context.expect_page() as opened:
        page.evaluate(FORM, [f"{address}/search", "GET", "q", "jaguar"])
    expect_refusal(opened.value)
    with page.context.expect_page() as opened:  # as text/plain, this field is a JSON object
        page.evaluate(FORM, [f"{address}/api/forget", "POST", '{"query":"', 'jaguar"}'])
    expect(opened.value.locator("body")).to_contain_text("bearer token")


def try_frames(page, address):
    for tag in ("iframe", "img", "script"):
        for path in ("/search?q=jaguar", "/privacy"):
            page.evaluate(EMBED, [tag, address + path])
    assert [frame.url.startswith(address) for frame in page.frames[1:]] == [False, False]


def try_windows(page, address):
    with page.context.expect_page() as opened:
        page.evaluate("url => { window.opened = open(url) }", f"{address}/search?q=jaguar")
    expect_refusal(opened.value)
    page.wait_for_function("opened.closed")  # the handle is cut, so nothing can be read or timed
    assert opened.value.evaluate("opener") is None
    page.get_by_role("link").click()
    expect_refusal(page)


def expect_refusal(page):
    expect(page.get_by_role("heading")).to_have_text("Nothing has been searched yet")


def other_page(address):
    return WebServer(lambda _: (200, f'<a href="{address}/search?q=jaguar">Look</a>'.encode()))


def gets_nowhere(server, engine, page, address, other):
    learn(server.hearth, ten_interests())
    engine.answer = first_page_only(listing())
    before = state_of(server.hearth.profile)

    page.goto(other)
    assert page.evaluate("localStorage.length") == 0
    for attempt in (try_fetch, try_forms, try_frames, try_windows):
        attempt(page, address)
    assert (engine.log, state_of(server.hearth.profile)) == ([], before)

    # As from the address bar, which shows that the browser was paired.
    page.goto(f"{address}/search?q=jaguar")
    expect(page.locator("main")).to_contain_text(listing()[0]["title"])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"], ids=["same site", "cross site"])
def test_it_cannot_search_read_frame_or_change_anything(server, page, engine, host):
    with other_page(server.address) as other:
        gets_nowhere(server, engine, page, server.address, f"http://{host}:{other.port}/")


@pytest.mark.parametrize("host", [PUBLIC_NAME, "other.example"], ids=["same site", "cross site"])
def test_nor_at_the_public_address(server, front, engine, host, tmp_path):
    with (
        other_page(front.address) as other,
        caddy(other.port, tmp_path / "other") as its_front,
        front.chromium(also_trusting=its_front) as browser,
    ):
        page = browser.new_page()
        code = pairings.new_code(server.state.pairings, pairings.Role.FULL)
        page.goto(f"{front.address}/pair#{code}")
        page.wait_for_url("**/this-device")
        wait_until(lambda: page.evaluate(WORKER_IS_READY))  # it stands between every navigation
        gets_nowhere(server, engine, page, front.address, f"https://{host}:{its_front.port}/")
