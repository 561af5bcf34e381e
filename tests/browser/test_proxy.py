from playwright.sync_api import expect

from driving import results
from histories import move_home


def test_changing_settings(server, page, engine, folders):
    engine.answer = lambda query, number: results("Rain")
    folders.config.write_text(f"# Mine.\n{folders.config.read_text()}")
    toast, engines = page.locator("#toast"), page.locator("#engines strong")

    def press(name):
        page.get_by_role("button", name=name).press("Enter")

    def enter(label, text):
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")

    page.goto(f"{server.address}/proxy")
    press("Test: SearXNG")
    expect(page.locator(".verdict")).to_contain_text("weather")
    page.get_by_label("Engine to add").select_option("brave")
    press("Add engine")
    press("Make default: Brave")
    expect(engines).to_have_text(["Brave", "SearXNG"])
    enter("Brave API key", "hush")
    expect(page.locator("#keys")).to_contain_text("Saved")
    press("Remove: Brave")
    expect(engines).to_have_text(["SearXNG"])

    page.get_by_label("Language").select_option("de")
    page.get_by_label("Region").select_option("AT")
    page.locator("#results button").click()
    enter("SOCKS proxy", "tor")
    expect(page.locator("#network .error")).to_contain_text("socks5://")
    page.get_by_label("SOCKS proxy").clear()
    enter("Port", "9000")
    expect(toast).to_contain_text("next started")
    config = server.hearth.profile.config.read()
    assert (config.search.language, config.network.port) == ("de-AT", 9000)
    assert folders.config.read_text().startswith("# Mine.\n")

    page.get_by_label("Pause learning").check()
    expect(toast).to_contain_text("paused")
    enter("Site to skip", "https://www.diary.example/monday")
    expect(page.locator("#skipped")).to_contain_text("diary.example")
    assert server.api("GET", "/api/status")["paused"]

    folders.config.write_text("[network")
    page.reload()
    expect(page.locator("#broken")).to_contain_text("not valid TOML")


def test_a_tab_with_an_older_list_keeps_an_engine_that_was_added_elsewhere(server, page):
    server.api("POST", "/api/engines", {"kind": "brave", "requests_per_second": 20})
    page.goto(f"{server.address}/proxy")
    engines = page.locator("#engines strong")
    expect(engines).to_have_text(["SearXNG", "Brave"])
    server.api("POST", "/api/engines", {"kind": "mwmbl", "place": 0})
    page.get_by_role("button", name="Make default: Brave").click()
    expect(engines).to_have_text(["Brave", "Mwmbl", "SearXNG"])
    server.api("POST", "/api/engines", {"kind": "kagi"})
    page.get_by_role("button", name="Remove: Brave").click()
    expect(engines).to_have_text(["Mwmbl", "SearXNG", "Kagi"])
    page.get_by_role("button", name="Undo").click()
    expect(engines).to_have_text(["Brave", "Mwmbl", "SearXNG", "Kagi"])
    assert server.hearth.profile.config.read().engines[0].requests_per_second == 20


def test_setup_proposes_a_spare_by_name_and_adds_it_only_when_asked(
    server, page, tmp_path, monkeypatch
):
    move_home(monkeypatch, tmp_path / "user")
    page.goto(f"{server.address}/setup")
    expect(page.locator("#engines b")).to_have_text(["SearXNG"])
    page.locator("#engine > summary").click()
    page.get_by_role("button", name="Add Tavily as a spare").click()
    expect(page.locator("#engines b")).to_have_text(["SearXNG", "Tavily"])
    expect(page.locator("#spare")).to_be_hidden()
