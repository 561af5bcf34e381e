"""A phone that reaches Hearth through a real Caddy."""

from playwright.sync_api import expect

from driving import Driver, free_port, results, serve, wait_until
from fronts import WORKER_IS_READY, caddy
from hearth.store import history, pairings
from hearth.store.pairings import Role

PHONE = {
    "viewport": {"width": 390, "height": 780},
    "is_mobile": True,
    "has_touch": True,
    "user_agent": "Mozilla/5.0 (Linux; Android 10; K) Chrome/156.0.0.0 Mobile Safari/537.36",
}
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def pair(browser, front, server, role=None):
    page = browser.new_page()
    page.goto(f"{front.address}/pair#{pairings.new_code(server.state.pairings, role)}")
    expect(page.locator("#paired")).to_contain_text("It is paired")
    return page


def search(page, text):
    page.get_by_role("combobox", name="Search", exact=True).fill(text)
    page.keyboard.press("Enter")
    expect(page.locator(".result").first).to_be_visible()


def test_a_phone_pairs_searches_teaches_and_is_shut_out(server, engine, front):
    engine.answer = lambda query, number: results("Barn owls", "Owl pellets") * (number == 1)
    db = server.hearth.profile.db
    with front.chromium() as browser:
        desktop, phone = server.pair(browser.new_page()), browser.browser.new_context(**PHONE)
        desktop.goto(f"{server.address}/devices")
        expect(desktop.get_by_label("Address for other devices")).to_have_value(front.address)
        desktop.get_by_role("button", name="New pairing code").click()
        expect(desktop.get_by_role("img", name="QR code")).to_be_visible()

        page = phone.new_page()
        page.goto(f"{front.address}/pair#{desktop.locator('.pairing-code').inner_text()}")
        expect(page.locator("#paired")).to_contain_text("on Android”, and may search and learn")
        expect(page.locator("details[open]")).to_contain_text("Chrome for Android")
        expect(desktop.locator("#invitation")).to_contain_text("on Android is paired")
        manifest = phone.new_cdp_session(page).send("Page.getAppManifest")
        assert manifest["errors"] == [] and "Hearth" in manifest["data"]

        page.get_by_role("link", name="Start searching").tap()
        search(page, "owls")
        assert page.evaluate(OVERFLOW) == 0
        assert page.get_by_label("Options for site0.example").bounding_box()["height"] >= 44
        page.get_by_role("link", name="Barn owls").tap()
        wait_until(lambda: history.status(db).visits == 1)

        page = phone.new_page()
        page.goto(f"{front.address}/data")
        expect(page.get_by_text("This device may not open this page")).to_be_visible()

        name = desktop.get_by_label("Name of Chromium on Android")
        name.fill("My phone")
        name.press("Enter")
        expect(desktop.locator("#toast")).to_have_text("Renamed.")
        desktop.reload()
        desktop.get_by_role("button", name="Revoke: My phone").click()
        desktop.get_by_role("dialog").get_by_role("button", name="Revoke").click()
        expect(desktop.get_by_label("Name of My phone")).to_have_count(0)
        engine.log.clear()
        page.goto(f"{front.address}/search?q=herons")
        expect(page.get_by_role("heading")).to_have_text("Nothing has been searched yet")
        assert engine.log == []


def test_a_search_only_browser_is_offered_nothing_that_it_may_not_do(server, engine, front):
    engine.answer = lambda query, number: results("Barn owls") * (number == 1)
    with front.chromium() as browser:
        page, refused = pair(browser, front, server, Role.SEARCH), []
        page.on("response", lambda reply: reply.ok or refused.append(reply.url))
        page.get_by_role("link", name="Start searching").click()
        search(page, "owls")
        for name in ("My history", "Settings", "Options for site0.example", "Your order"):
            expect(page.get_by_text(name).or_(page.get_by_label(name))).to_be_hidden()
        page.get_by_role("link", name="Barn owls").click()
    assert (refused, history.status(server.hearth.profile.db).visits) == ([], 0)


def test_the_engine_is_offered_while_hearth_cannot_be_reached(folders, profile, tmp_path):
    port = free_port()
    with caddy(port, tmp_path / "front") as front, front.chromium() as browser:
        settings = {"network.public_url": front.address, "engines": [{"kind": "duckduckgo"}]}
        profile.config.update(settings)  # the engine is only linked to, and never asked
        with serve(folders, port) as state:
            page = pair(browser, front, Driver(state))
            wait_until(lambda: page.evaluate(WORKER_IS_READY))
        page.goto(f"{front.address}/search?q=owls+%26+herons&private=true*")
        expect(page.get_by_role("heading")).to_have_text("Hearth cannot be reached")
        assert "herons" not in (front.folder / "caddy.log").read_text()
        link = page.get_by_role("link", name="Search DuckDuckGo directly")
        assert "q=owls%20%26%20herons" in link.get_attribute("href")

        page.get_by_role("button", name="Try Hearth again").click()
        page.wait_for_url("**/search?q=owls+%26+herons&private=true")


def test_the_menu_never_overlaps_the_page_with_large_text(server, page):
    page.goto(f"{server.address}/interests")
    page.evaluate("document.body.style.fontSize = '32px'")
    menu = [link.bounding_box() for link in page.locator(".sections a").all()]
    widest = page.locator(".sections").evaluate("menu => menu.scrollWidth")
    edge = page.locator("main").bounding_box()["x"]
    assert max(widest, *(box["x"] + box["width"] for box in menu)) <= edge
