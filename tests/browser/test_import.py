from playwright.sync_api import expect

from hearth.actions.importing import import_history
from hearth.importers.importing import Report
from histories import Chromium, move_home, stored


def test_importing_again_after_a_cut_and_after_forgetting(chromium, server, tmp_path, monkeypatch):
    profile = server.hearth.profile
    browser = Chromium(move_home(monkeypatch, tmp_path / "user"))
    browser.visit("https://otters.example/", "Otters hunt at dusk")
    cut_short = import_history(profile, [browser.path], [], Report())
    next(cut_short)
    cut_short.close()
    page = server.pair(chromium.new_page())
    page.goto(f"{server.address}/setup")
    requests = []
    page.on("request", lambda sent: requests.append((sent.method, sent.url.rpartition("/")[2])))
    start = page.get_by_role("button", name="Import", exact=True)

    def reports(text):
        expect(page.locator("#report")).to_contain_text(text, timeout=60_000)

    reports("The last import was cut short")
    start.dblclick()
    reports("Added 1 visit.")
    assert requests.count(("POST", "import")) == 1
    assert ("DELETE", "import") not in requests

    server.api("POST", "/api/forget", {"everything": True})
    start.click()
    reports("1 record that you asked it to forget")
    page.get_by_role("button", name="Lift and import again").click()
    reports("Added 1 visit.")
    assert stored(profile) == [("https://otters.example/", None)]
