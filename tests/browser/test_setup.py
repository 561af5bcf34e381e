import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from driving import LOOPBACK_ONLY, launch_chromium, results, wait_until
from hearth.importers.importing import Report, import_files
from hearth.system.doctor import TEST_QUERY
from histories import Chromium, move_home, stored
from standins import WebServer

WILDLIFE = [
    "Jaguars and other wild cats of the rainforest",
    "How lions hunt zebra on the savanna",
    "Wolves and bears in the wild: habitat and prey",
    "Tracking leopards and elephants in the wild",
]
HEALTH = [f"Type 2 diabetes: {part}" for part in ("symptoms", "insulin", "treatment", "diagnosis")]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would reach the real manager")
def test_the_first_run(chromium, server, engine, tmp_path, monkeypatch):
    config = server.hearth.profile.config
    config.update({"privacy.threshold": None})
    engine.answer = lambda query, page: results("Forecast")
    browser = Chromium(move_home(monkeypatch, tmp_path / "user"))
    for number, title in enumerate(WILDLIFE + HEALTH):
        browser.visit(f"https://site{number}.example/", title)
    page = server.pair(chromium.new_page())
    page.set_default_timeout(60_000)

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def shows(selector, text):
        expect(page.locator(selector)).to_contain_text(text, timeout=60_000)

    page.wait_for_selector("#import[open]")
    page.set_input_files("#file", {"name": "<b>.pdf", "mimeType": "text/plain", "buffer": b"%PDF"})
    shows("#report", "<b>.pdf is not browser history")
    press("Import")
    shows("#report", "Added 8 visits.")
    server.settle()
    press("Continue")
    shows("#chips", "Wildlife")
    assert page.locator("#chips .chip").count() == 1  # nothing of the sealed pages
    press("Looks right")

    assert config.read().privacy.threshold is None
    press("Use 10%")
    shows("#threshold .outcome", "At most 10%")
    assert (config.read().privacy.threshold, engine.log) == (0.1, [])

    press("Check now")
    shows("#engine .outcome", "SearXNG answers")
    assert [request.query for request in engine.log] == [TEST_QUERY]
    press("Continue")

    chromium.grant_permissions(["clipboard-read", "clipboard-write"])
    press("Copy Hearth’s search address")
    shows("#toast", "Copied")
    assert page.evaluate("navigator.clipboard.readText()") == f"{server.address}/search?q=%s"
    press("I have done this")

    with page.expect_download() as download:
        press("Download")
    assert download.value.path().read_bytes().startswith(b"PK")
    page.locator("#following input").check()
    shows("#learning .outcome", "Following Chromium")
    press("Continue")
    press("Start at login")
    shows("#tally-text", "7 of 7")
    assert Path(server.api("GET", "/api/service")["file"]).is_relative_to(tmp_path)

    page.reload()
    shows("#tally-text", "7 of 7")
    press("Try the demo")
    shows(".demo-bar", "sample pages")


def test_a_click_counts_once_when_the_browser_has_noted_it_too(server, engine, tmp_path):
    profile, folder = server.hearth.profile, tmp_path / "chromium"
    rules = f"MAP cats.example 127.0.0.1, {LOOPBACK_ONLY}"
    with (
        WebServer(lambda received: (200, b"<title>Big cats</title>")) as site,
        launch_chromium(resolver_rules=rules, folder=folder) as context,
    ):
        cats = f"http://cats.example:{site.port}"
        engine.answer = lambda query, page: [{"url": f"{cats}/{query}", "title": "Big cats"}]
        page = server.pair(context.new_page())
        for search in ("q=jaguar", "q=ocelot&private=true"):
            page.goto(f"{server.address}/search?{search}")
            page.locator(".result h2 a").click()
            page.wait_for_url(f"{cats}/*")
        wait_until(lambda: stored(profile))

    list(import_files(profile, [folder / "Default" / "History"], Report()))

    assert stored(profile) == [(f"{cats}/jaguar", "jaguar"), (f"{cats}/ocelot", None)]
