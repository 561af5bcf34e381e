import pytest
from playwright.sync_api import expect

from driving import wait_until
from hearth.topics.other_languages import Preparation

GERMAN = "Die schönsten Wanderwege im Schwarzwald für Familien mit Kindern"


@pytest.fixture
def held_download(server, monkeypatch):
    """The setting is saved, but nothing is fetched."""
    monkeypatch.setattr(server.hearth.models, "is_outdated", lambda: False)


def open_step(page):
    page.reload()
    page.wait_for_selector("details[open]")
    page.locator("#interests").evaluate("step => { step.open = true }")
    return page.get_by_label("Read other languages too")


def test_the_offer_is_ticked_when_the_history_calls_for_it(page, server, held_download):
    page.goto(f"{server.state.address}/setup")
    expect(open_step(page)).not_to_be_checked()
    expect(page.locator("#languages-note")).to_contain_text("476 MB")

    server.learn([{"url": "https://wandern.example/1", "title": GERMAN}])
    expect(open_step(page)).to_be_checked()
    config = server.hearth.profile.config
    assert not config.read().ranking.multilingual
    page.click("#reviewed")
    wait_until(lambda: config.read().ranking.multilingual)

    server.hearth.models.preparation = Preparation(done=119_000_000)
    expect(page.locator("#languages-progress")).to_contain_text("119 of 476 MB", timeout=30_000)


def test_the_browsers_language_ticks_it_and_a_refusal_is_remembered(page, server, held_download):
    page.add_init_script("Object.defineProperty(navigator, 'language', {value: 'de-AT'})")
    page.goto(f"{server.state.address}/setup")
    expect(box := open_step(page)).to_be_checked()
    box.uncheck()
    expect(open_step(page)).not_to_be_checked()
    assert not server.hearth.profile.config.read().ranking.multilingual
