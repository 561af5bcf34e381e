"""Each control of the results page, with Back and reload. It is here for the two browsers."""

from contextlib import suppress

import pytest
from marionette_driver.errors import MarionetteException
from playwright.sync_api import Error as PlaywrightError

from driving import results, wait_until
from standins import SearxngStandIn

CATS = [f"Jaguar, the wild cat, hunts {prey}" for prey in ("deer", "caimans", "fish", "tapirs")]
CARS = [f"Jaguar {model} used cars for sale" for model in ("XF", "XE", "XJ", "F-Type")]

STATE = """() => {
  const texts = (selector) =>
    [...document.querySelectorAll(selector)].map((one) => one.textContent.trim());
  return {
    ...Object.fromEntries(new FormData(document.querySelector("#search"))),
    marked: texts("main :is([aria-pressed=true], [aria-current], .lens)"),
    results: texts(".result:not([hidden]) h2"),
    visited: texts(".badge.good").length,
  };
}"""
IS_SETTLED = """() => {
  if (location.pathname !== "/search") return false; // the page after pairing was still loading
  const loadsAgain = "recalled" in document.querySelector("main").dataset
    && performance.getEntriesByType("navigation")[0].type === "reload";
  return !window.isLeaving && !loadsAgain && document.readyState === "complete";
}"""
LEAVE = """() => {
  const $ = (selector) => document.querySelector(selector);
  const link = (text) => [...document.links].find((one) => one.textContent.startsWith(text));
  const choose = (name, value) => Object.assign($(`[name=${name}]`), { value })
    .dispatchEvent(new Event("change", { bubbles: true }));
  window.isLeaving = true;
  addEventListener("pageshow", () => (window.isLeaving = false));
  setTimeout(() => { STEP });
}"""
BACK, RELOAD = "history.back()", "location.reload()"


def go(tab, step):
    """Take a step that loads a results page, and give the state of that page."""

    def is_settled():
        with suppress(PlaywrightError, MarionetteException):  # the old page went meanwhile
            return tab.run(IS_SETTLED)

    tab.run(LEAVE.replace("STEP", step))
    wait_until(is_settled)
    return tab.run(STATE)


def jaguars(query, page):
    found = results(*CARS, *CATS) if page == 1 else []
    return [one | {"img_src": one["url"] + "a.png"} for one in found]


@pytest.fixture
def tab(launched, proxy, engine):
    """It shows the results for "jaguar"."""
    engine.answer = jaguars
    pairing = launched.open(f"{proxy.server.address}/pair#{proxy.code()}")
    wait_until(lambda: not launched.find(f"{proxy.server.address}/pair"))
    go(pairing, "location.assign('/search?q=jaguar')")
    return pairing


def test_back_shows_the_filters_that_the_results_were_found_with(tab, proxy):
    with SearxngStandIn(jaguars) as spare:
        proxy.server.api("POST", "/api/engines", {"kind": "searxng", "url": spare.url})
        other = proxy.server.api("GET", "/config")["engines"][1]["name"]
        first = go(tab, RELOAD)
        changes = {"time_range": "day", "language": "de-DE", "safesearch": "0", "engines": other}
        for name, value in changes.items():
            assert go(tab, f"choose('{name}', '{value}')")[name] == value
            assert go(tab, RELOAD)[name] == value
            assert go(tab, BACK) == first

    private = go(tab, "$('[name=private]').click(); link('News').click()")
    assert (private["private"], private["categories"]) == ("true", "news")
    assert "private" not in go(tab, "$('[name=private]').click(); link('Web').click()")
    assert go(tab, BACK) == go(tab, RELOAD) == private
    assert go(tab, BACK) == first


def test_back_keeps_the_order_the_sense_the_lens_and_the_likes(tab, proxy, engine):
    everything = tab.run(STATE)["results"]
    tab.click(".senses button")
    narrowed = tab.run(STATE)
    assert 1 < len(narrowed["results"]) < len(everything)
    assert go(tab, RELOAD) == narrowed
    in_engine_order = go(tab, "link('Engine').click()")
    assert sorted(in_engine_order["results"]) == sorted(narrowed["results"])
    assert go(tab, BACK) == narrowed

    go(tab, "$('#q').value = 'ocelot'; $('#search').requestSubmit()")
    proxy.server.learn(results(*CARS, *CATS))
    proxy.server.hearth.ranker.maintain()  # or the background would, in the middle of a step
    asked = len(engine.log)
    assert go(tab, BACK) == narrowed
    assert len(engine.log) == asked
    assert go(tab, RELOAD)["visited"] == len(everything)

    go(tab, "link('Engine').click()")
    through_lens = go(tab, "link('As ').click()")
    order, lens = through_lens["marked"]
    assert (order, lens[:3]) == ("Your order", "As ")
    assert go(tab, "link('Engine').click()")["marked"] == ["Engine’s order"]
    assert go(tab, BACK) == through_lens
    # A reload ranks afresh, and the order can change as the pages just read grow older.
    reloaded = go(tab, RELOAD)
    assert sorted(reloaded.pop("results")) == sorted(through_lens.pop("results"))
    assert reloaded == through_lens

    go(tab, "link('Images').click()")
    tab.click("[data-verdict='1']")
    wait_until(lambda: proxy.server.hearth.profile.db.rows("SELECT * FROM image_verdicts"))
    liked = tab.run(STATE)
    go(tab, "link('More like this').click()")
    assert go(tab, BACK) == liked
    assert "♥" in liked["marked"]
    assert "♥" in go(tab, RELOAD)["marked"]
