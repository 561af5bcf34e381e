"""Retakes the pictures in docs/images from the real pages: `python docs/screenshots.py`.

Install the Inter font first, as the pages use it where it is there.
"""

import html
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from hearth.config import Config
from hearth.folders import Folders
from hearth.store import pairings
from hearth.system.packing import Package
from hearth.web.launch import demo_server

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from browsers import FIREFOX_ID, chromium_with  # noqa: E402
from driving import Driver, in_thread, launch_chromium, serve, write_config  # noqa: E402
from standins import SearxngStandIn, WebServer  # noqa: E402

# In this order, so that the Privacy page shows what the search told the engine.
DEMO_PAGES = {
    "results": ("/search?q=jaguar", ".result"),
    "privacy": ("/privacy", ".hints"),
    "interests": ("/interests", "#pages a"),
}
ARTICLE = """<title>How the jaguar hunts</title><meta property="og:type" content="article">
<article><p>The jaguar is the largest wild cat of the Americas. This spotted predator stalks caiman
and capybara along the rivers of the rainforest, and needs a wide habitat.</article>"""


def take(page: Page, name: str, ready: str) -> None:
    page.set_viewport_size({"width": 1280, "height": 800})
    page.emulate_media(color_scheme="light")
    page.locator(ready).first.wait_for()
    page.wait_for_load_state("networkidle")
    page.mouse.move(0, 0)
    page.evaluate("scrollTo(0, 0)")
    page.screenshot(path=DOCS / "images" / f"{name}.png")


@contextmanager
def first_run() -> Iterator[Driver]:
    """The demo has nothing to set up, so this is a new profile in a home of its own."""
    with TemporaryDirectory() as home, SearxngStandIn() as engine:
        os.environ["HEARTH_PASSPHRASE"] = "kept out of the keyring"
        folders = Folders.under(Path(home))
        write_config(folders, engine, threshold=None)
        with serve(folders) as state:
            yield Driver(state)


def engine_page(results: list[dict[str, str]]) -> str:
    """The results in Mojeek's markup, which the popup can read."""
    item = '<li><h2><a class="title" href="{}">{}</a></h2><p class="s">{}</p></li>'
    fields = ([html.escape(one[name]) for name in ("url", "title", "content")] for one in results)
    return f'<ul class="results-standard">{"".join(item.format(*row) for row in fields)}</ul>'


def take_popups(server: Driver) -> None:
    pages = {
        "www.mojeek.de": engine_page(server.search("jaguar", private="true")["results"][:20]),
        "wildcats.example": ARTICLE,
    }
    server.api("PUT", "/api/sites/wildcats.example", {"rating": 4, "note": "Good range maps"})
    web = WebServer(lambda asked: (200, pages[asked.headers["Host"]].encode()))
    with TemporaryDirectory() as scratch, web:
        extension, _ = Package("chromium", server.address, FIREFOX_ID).write(Path(scratch))
        with chromium_with(extension, web, Path(scratch) / "browser") as browser:
            browser.pair(pairings.new_code(server.state.pairings))
            browser.setup.wait_for("#state", "Paired")
            for name, url, ready in [
                ("popup-results", "http://www.mojeek.de/search?q=jaguar", "#hot-sites a"),
                ("popup-page", "http://wildcats.example/hunting", "#topic"),
            ]:
                browser.open(url).wait_for("p")
                browser.popup().wait_for(ready)
                popup = browser.context.pages[-1]
                popup.wait_for_load_state("networkidle")
                popup.locator("body").screenshot(path=DOCS / "images" / f"{name}.png")


def main() -> None:
    with in_thread(demo_server(0, Config())) as state:
        with launch_chromium() as browser:
            server = Driver(state)
            server.search("jaguar")  # so that the page has all its results at once
            page = server.pair(browser.new_page())
            for name, (path, ready) in DEMO_PAGES.items():
                page.goto(state.address + path)
                take(page, name, ready)
        take_popups(server)
    with first_run() as server, launch_chromium() as browser:
        page = server.pair(browser.new_page())
        page.locator("#import[open]").wait_for()
        page.click("#threshold summary")  # the first step names this computer's browsers
        take(page, "setup", "#threshold[open]")


if __name__ == "__main__":
    main()
