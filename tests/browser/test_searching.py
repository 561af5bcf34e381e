import threading
from urllib.parse import urlsplit

from playwright.sync_api import expect

from driving import results, wait_until

TITLES = ".result:visible h2 a"


def search(page, text):
    page.fill("#q", text)
    page.press("#q", "Enter")
    page.wait_for_url("**/search?*")


def test_two_readers_get_their_own_jaguar_and_only_the_click_leaves(demo, chromium):
    asked = []
    chromium.on("request", lambda request: asked.append(request.url))
    chromium.route("https://*.example/**", lambda route: route.fulfill(body="A sample page"))
    page = demo.pair(chromium.new_page())
    search(page, "jaguar")
    expect(page.locator(".result").first).to_contain_text("wildcats.example")
    expect(page.locator(".reasons").first).to_contain_text("which you read Show that page")
    expect(page.locator(".warm li").first).to_contain_text("wildcats.example")

    page.get_by_role("button", name="The motorist").click()
    expect(page.locator(".result").first).not_to_contain_text("wildcats.example")
    shown = page.locator(TITLES).all_inner_texts()
    visits = demo.api("GET", "/api/status")["visits"]
    chosen = page.locator(TITLES).last
    address = chosen.get_attribute("href")
    chosen.click()
    page.wait_for_url(address)
    wait_until(lambda: demo.api("GET", "/api/status")["visits"] == visits + 1)
    demo.settle()

    page.go_back()
    expect(page.locator(TITLES)).to_have_text(shown)
    page.reload()
    expect(page.locator(f".result:has(a[href='{address}'])")).to_contain_text("Visited")

    page.get_by_role("link", name="Images").click()
    page.wait_for_function("() => document.querySelector('.pictures img')?.naturalWidth")
    assert [url for url in asked if urlsplit(url).hostname != "127.0.0.1"] == [address]


def test_senses_order_keys_and_rules_send_nothing(demo, chromium):
    page = demo.pair(chromium.new_page())
    search(page, "jaguar")
    everything = page.locator(TITLES).count()
    page.locator(".senses button").first.click()
    assert 1 < page.locator(TITLES).count() < everything
    page.locator(".senses button").first.click()

    page.get_by_role("link", name="Engine’s order").click()
    expect(page.locator(TITLES).first).to_have_text("Used Jaguar cars for sale")
    page.wait_for_load_state()
    for key in "jjjk":
        page.keyboard.press(key)
    expect(page.locator(TITLES).nth(1)).to_be_focused()

    page.locator(".more").first.click()
    page.get_by_role("button", name="Block").click()
    expect(page.locator("[data-site='carmarket.example']")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(TITLES)).to_have_count(everything)

    expect(page.locator("#toast")).to_have_text("Undone.")
    page.keyboard.press("/")
    page.keyboard.type("jag")
    expect(page.get_by_role("option", name="jaguar", exact=True)).to_be_visible()
    assert len(demo.hearth.profile.db.rows("SELECT * FROM requests WHERE sent = 'jaguar'")) == 1


def test_slow_pages_are_offered_and_never_swapped_in(page, engine):
    fifty, release = results(*(f"Page {number}" for number in range(50))), threading.Event()
    engine.answer = lambda query, n: (n == 1 or release.wait(30)) and fifty[n * 10 - 10 : n * 10]
    search(page, "slow")
    release.set()
    expect(page.locator("#partial")).to_contain_text("All 50 results are in")
    expect(page.locator(TITLES)).to_have_count(10)
    page.get_by_role("link", name="Show all").click()
    expect(page.locator(TITLES)).to_have_count(50)
    assert len(engine.log) == 5


def test_searching_works_without_javascript(page, server, engine):
    engine.answer = lambda query, n: results(f"About {query}")
    page.context.new_cdp_session(page).send("Emulation.setScriptExecutionDisabled", {"value": True})
    page.goto(server.address)
    page.fill("#q", "東京 & C++")
    page.press("#q", "Enter")
    expect(page.locator(TITLES)).to_have_text("About 東京 & C++")
    expect(page.locator("#suggestions")).to_have_count(0)


def test_a_filter_keeps_the_lens_and_the_private_tick_but_not_what_is_half_typed(page, engine):
    page.goto(page.url + "search?q=jaguar&only=Science")
    page.check("[name=private]")
    page.fill("#q", "half typed")
    page.keyboard.press("Escape")
    page.select_option("[name=time_range]", "day")
    page.wait_for_url("**/search?q=jaguar&*time_range=day*")
    assert "only=Science" in page.url
    expect(page.locator("[name=private]")).to_be_checked()
    assert {request.query for request in engine.log} == {"jaguar"}


def test_a_second_enter_on_a_results_menu_does_not_block_its_site(page, engine):
    engine.answer = lambda query, n: results("Jaguar")
    search(page, "jaguar")
    page.wait_for_load_state()
    page.press(".more", "Enter")
    expect(page.get_by_role("button", name="Normal")).to_be_focused()


def test_a_thumbnail_that_fails_leaves_an_empty_frame(demo, chromium):
    page = demo.pair(chromium.new_page())
    page.goto(f"{demo.address}/search?q=jaguar&categories=images")
    pictures = page.locator(".frame img")
    address = pictures.first.get_attribute("src").partition("&")[2]
    page.route(lambda url: url.endswith(address), lambda route: route.abort())
    page.goto(page.url)
    expect(pictures.first).to_be_hidden()
    expect(pictures.nth(1)).to_be_visible()
    expect(pictures.last).to_be_visible()
