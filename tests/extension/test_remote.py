"""The extension on another computer, which reaches Hearth through a real Caddy."""

import io
from zipfile import ZipFile

import pytest

from browsers import FIREFOX_ID, PortHolder, chromium_with, firefox_with
from driving import results, wait_until
from fronts import WORKER_IS_READY, caddy, forwarded
from hearth.store import pairings
from hearth.store.pairings import Role
from hearth.system.packing import Package

OWLS, HERONS = "http://birds.example/owls", "http://birds.example/herons"
only_chromium = pytest.mark.parametrize("launched", ["chromium"], indirect=True)


@pytest.fixture(scope="module")
def front(port, tmp_path_factory):
    with caddy(port, tmp_path_factory.mktemp("front")) as front:
        yield front


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def launched(request, front, web, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    extension, _ = Package(request.param, front.address, FIREFOX_ID).write(folder)
    launch = {"chromium": chromium_with, "firefox": firefox_with}[request.param]
    with launch(extension, web, folder / "browser", front) as browser:
        yield browser


@pytest.fixture(autouse=True)
def _world(proxy, front, web, engine):
    proxy.server.hearth.profile.config.update({"network.public_url": front.address})
    engine.answer = lambda query, page: results("Barn owls") if page == 1 else []
    link = f'<nav><a href="{front.address}/search?q=planted">Look</a></nav>'
    page = f"<title>Birds</title>{link}<article><p>They hunt by the river.</p></article>"
    web.pages = dict.fromkeys((OWLS, HERONS), page)


def test_it_pairs_searches_teaches_waits_and_is_shut_out(browser, proxy, front, engine):
    _, device = pairings.read(proxy.server.state.pairings)
    assert device.role is Role.LEARN and device.name.endswith("on Linux, with the extension")

    tab = browser.open(f"{front.address}/search?q=owls")
    wait_until(lambda: tab.run(WORKER_IS_READY))
    tab = browser.open(f"{front.address}/search?q=barn+owls")
    wait_until(lambda: tab.run("() => document.readyState") == "complete")
    assert tab.run("() => Boolean(navigator.serviceWorker.controller)")
    tab.run("() => addEventListener('click', (event) => event.preventDefault())")
    tab.click(".result h2 a")
    wait_until(lambda: "https://site0.example/" in proxy.pages())

    tab = browser.open(OWLS)
    wait_until(lambda: OWLS in proxy.pages())
    popup = browser.popup()
    popup.wait_for("#site", "birds.example")
    assert popup.texts("#forget, #privacy, #problem") == []

    engine.log.clear()
    tab.click("nav a")
    browser.tab_at(f"{front.address}/search?q=planted").wait_for("h1", "Nothing has been searched")
    assert engine.log == []

    proxy.stop()
    browser.open(HERONS)
    wait_until(lambda: browser.stored("outbox"))
    browser.popup().wait_for("#trouble", "cannot be reached")
    proxy.start()
    browser.popup()
    wait_until(lambda: HERONS in proxy.pages())
    assert not any(front.address in url for url in proxy.pages())

    proxy.server.api("DELETE", f"/api/pairings/{device.id}")
    browser.popup().wait_for("#state", "Not recognised")
    browser.open(f"{front.address}/search?q=herons")
    browser.tab_at(f"{browser.base}/pages/away.html#herons").wait_for("#query", "herons")
    assert engine.log == []


@only_chromium
def test_another_program_behind_the_front_is_sent_nothing_but_the_challenge(browser, proxy):
    proxy.stop()
    with PortHolder(proxy.port, lambda received: (200, b'{"proof": "made up"}')) as holder:
        browser.open(OWLS)
        wait_until(lambda: browser.stored("outbox"))
    calls = [one for one in holder.log if one.path != "/worker.js"]  # that is the browser's doing
    assert {call.path for call in calls} == {"/api/hello"}
    assert not any("Cookie" in call.headers or "Authorization" in call.headers for call in calls)


@only_chromium
def test_a_search_only_browser_reads_no_page(unpaired, proxy):
    unpaired.pair(pairings.new_code(proxy.server.state.pairings, Role.SEARCH))
    unpaired.setup.wait_for("#state", "Paired")
    unpaired.open(OWLS).wait_for("p")
    popup = unpaired.popup()
    popup.wait_for("#search-only", "only searches")
    assert popup.texts("#problem, #pause, #page") == []
    assert not unpaired.stored("outbox") and proxy.pages() == {}


def test_the_download_is_made_for_the_address_that_was_asked(proxy, front):
    headers = forwarded(host=front.address.removeprefix("https://"))
    headers["Authorization"] = f"Bearer {proxy.server.token}"
    reply = proxy.server.fetch("GET", "/api/extension/firefox.zip", None, headers)
    with ZipFile(io.BytesIO(reply.body)) as archive:
        assert front.address in archive.read("shared/address.js").decode()
