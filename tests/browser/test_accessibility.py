"""Every page passes axe-core and fits its window: light and wide, dark and narrow."""

from pathlib import Path

import pytest

from driving import lacking
from hearth.web.pages import SHELLS
from histories import move_home

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
SEARCHES = [f"/search?q=bass&categories={tab}" for tab in ("general", "images", "history")]
PATHS = ["/", *SEARCHES, "/search?q=a&pageno=0", *(f"/{name}" for name in SHELLS if name != "pair")]


@pytest.mark.parametrize(
    ("profile_of", "scheme", "width"),
    [("demo", "light", 1280), ("demo", "dark", 380), ("server", "light", 380)],
)
def test_every_page(request, chromium, profile_of, scheme, width, tmp_path, monkeypatch):
    if not AXE.exists():
        lacking("run `npm install` for axe-core")
    move_home(monkeypatch, tmp_path / "user")  # the setup page lists the browsers that it finds
    driver = request.getfixturevalue(profile_of)
    page = driver.pair(chromium.new_page())
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    faults = []
    page.on("pageerror", lambda error: faults.append((page.url, error.message)))
    for path in PATHS:
        page.goto(driver.address + path, wait_until="networkidle")
        page.evaluate(AXE.read_text(encoding="utf-8"))
        for violation in page.evaluate("axe.run()")["violations"]:
            faults.append((path, violation["id"], violation["nodes"][0]["html"]))
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((path, "wider than the window"))
    assert faults == []
