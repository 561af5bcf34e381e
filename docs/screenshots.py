"""Retakes the pictures in docs/images from the real pages: `python docs/screenshots.py`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from hearth.config import Config
from hearth.folders import Folders
from hearth.web.launch import demo_server

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from driving import Driver, in_thread, launch_chromium, serve, write_config  # noqa: E402
from standins import SearxngStandIn  # noqa: E402

# In this order, so that the Privacy page shows what the search told the engine.
DEMO_PAGES = {
    "results": ("/search?q=jaguar", ".result"),
    "privacy": ("/privacy", ".hints"),
    "interests": ("/interests", "#pages a"),
}


def take(page: Page, name: str, ready: str) -> None:
    page.set_viewport_size({"width": 1280, "height": 800})
    page.emulate_media(color_scheme="light")
    page.locator(ready).first.wait_for()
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


def main() -> None:
    with launch_chromium() as browser:
        with in_thread(demo_server(0, Config())) as state:
            page = Driver(state).pair(browser.new_page())
            for name, (path, ready) in DEMO_PAGES.items():
                page.goto(state.address + path)
                take(page, name, ready)
        with first_run() as server:
            page = server.pair(browser.new_page())
            page.locator("#import[open]").wait_for()
            page.click("#threshold summary")  # the first step names this computer's browsers
            take(page, "setup", "#threshold[open]")


if __name__ == "__main__":
    main()
