"""The extension in real browsers, from pairing to forgetting."""

from datetime import UTC, datetime, timedelta

import pytest

from browsers import PortHolder
from driving import results, run_hearth, wait_until

WILDLIFE = {
    "http://cats.example/leopards": (
        "Leopards in the wild",
        "The leopard is a wild big cat that stalks its prey by night in forest and savanna.",
    ),
    "http://cats.example/tigers": (
        "Tigers in the wild",
        "The tiger is a wild big cat and predator, whose forest habitat is shrinking.",
    ),
    "http://cats.example/lions": (
        "Lions in the wild",
        "The lion is a wild big cat, a predator that hunts its prey in prides on the savanna.",
    ),
}
CAT = "Jaguar: the wild big cat that hunts its prey in the rainforest"
JAGUARS = [
    "Jaguar luxury cars and SUVs",
    "Used Jaguar cars for sale at dealers",
    "Jacksonville Jaguars football scores",
    "Fender Jaguar electric guitar",
    "Jaguar F-Type road test",
    "Atari Jaguar games console",
]

only_chromium = pytest.mark.parametrize("launched", ["chromium"], indirect=True)
only_firefox = pytest.mark.parametrize("launched", ["firefox"], indirect=True)


def article(title, text):
    return f"<title>{title}</title><article><p>{text}</p></article>"


def read(browser, proxy, url):
    tab = browser.open(url)
    wait_until(lambda: url in proxy.pages(), 30)
    return tab


def titles(browser, proxy, query):
    tab = browser.open(f"{proxy.server.address}/search?q={query}")
    tab.wait_for("a[href*='site0.example']")
    return [text for text in tab.texts("a[href*='.example']") if text in (CAT, *JAGUARS)]


def test_reading_changes_the_order_and_the_threshold_changes_the_request(
    unpaired, proxy, web, engine
):
    browser, server = unpaired, proxy.server
    web.pages = {url: article(*page) for url, page in WILDLIFE.items()}
    engine.answer = lambda query, page: results(*JAGUARS, CAT) if page == 1 else []
    server.api("PATCH", "/api/settings", {"changes": {"privacy.threshold": 0}})

    browser.pair("AAAA-AAAA-AAAA")
    browser.setup.wait_for("#problem", "wrong, used or expired")
    browser.pair(proxy.code())
    browser.setup.wait_for("#state", "Paired")
    assert titles(browser, proxy, "jaguar")[-1] == CAT

    for url in WILDLIFE:
        read(browser, proxy, url)
    server.settle()
    assert {url: page[:2] for url, page in proxy.pages().items()} == WILDLIFE
    assert titles(browser, proxy, "jaguar")[0] == CAT
    assert {request.query for request in engine.log} == {"jaguar"}

    browser.popup().fill("#threshold", "1")
    wait_until(lambda: server.api("GET", "/api/status")["threshold"] == 1)
    titles(browser, proxy, "jaguar")
    hint = server.api("GET", "/api/ledger/last")["hint"]
    wait_until(lambda: {request.query for request in engine.log} == {"jaguar", f"jaguar {hint}"})
    browser.popup().wait_for("#disclosed", hint)


def test_pairing_the_extension_pairs_the_web_app_too(unpaired, proxy):
    browser = unpaired
    browser.setup.run(  # the user comes back to the page at the worst moment
        """() => chrome.tabs.onCreated.addListener(function focusOnce() {
             chrome.tabs.onCreated.removeListener(focusOnce);
             dispatchEvent(new Event("focus"));
           })"""
    )
    browser.pair(proxy.code())
    browser.setup.wait_for("#state", "Paired")
    assert len(proxy.server.api("GET", "/api/pairings")["pairings"]) == 2  # with the script's
    assert not browser.find(proxy.server.address)  # the tab that did it is gone
    browser.open(f"{proxy.server.address}/data").wait_for("#amount", "Hearth remembers")


def test_the_history_that_a_running_browser_wrote_is_imported(unpaired, proxy, web):
    web.pages = {url: article(*page) for url, page in WILDLIFE.items()}
    for url in WILDLIFE:
        unpaired.open(url).wait_for("p")
    expected = {url: title for url, (title, _) in WILDLIFE.items()}

    def import_history():
        run_hearth("import", unpaired.history_file, check=False)  # it may be empty as yet
        # Firefox comes with some bookmarks, which are imported too.
        return expected.items() <= {url: page[0] for url, page in proxy.pages().items()}.items()

    wait_until(import_history)  # Chromium writes its history out every ten seconds
    assert proxy.server.api("GET", "/api/status")["visits"] == len(WILDLIFE)


def test_the_popup_acts_on_the_page_and_history_deletion_is_followed(browser, proxy, web):
    server, url, login = proxy.server, "http://www.clinic.example/asthma", "http://shop.example/in"
    web.pages[url] = article("Asthma symptoms and treatment", "See a doctor about an inhaler.")
    web.pages[login] = article("Your account", "Balance 1,234 <input type=password>")
    month_ago, year_ago = (datetime.now(UTC) - timedelta(days) for days in (30, 365))
    server.learn(
        [
            {"url": "http://old.example/", "visited_at": year_ago.isoformat()},
            {"url": "http://kept.example/", "visited_at": month_ago.isoformat()},
        ]
    )
    browser.open(login)
    assert wait_until(lambda: proxy.pages().get("http://shop.example/"))[:2] == ("", "")
    assert login not in proxy.pages()
    browser.popup().wait_for("#topic", "only the site")

    read(browser, proxy, url)
    popup = browser.popup()
    popup.wait_for("#topic", "Health")
    assert popup.texts("#state, #site, #sealed") == [
        *("Connected", "clinic.example", "Sealed: never disclosed")
    ]
    popup.click("#rule [value=pin]")
    popup.wait_for("#rule [aria-pressed=true]", "Pin")
    popup.fill("#note", "<b>clear</b>")
    popup.click("#stars [value='4']")
    popup.wait_for("#stars [value='4'][aria-pressed=true]")
    expected = {"site": "clinic.example", "rule": "pin", "rating": 4, "note": "<b>clear</b>"}
    assert server.api("GET", "/api/sites/clinic.example") == expected | {"front_end": None}

    popup.fill("#subject", "page")
    wait_until(lambda: not popup.texts("#stars [aria-pressed=true]"))
    popup.click("#stars [value='2']")
    wait_until(lambda: server.api("GET", "/api/opinions", url=url)["rating"] == 2)

    popup.click("#forget")
    wait_until(lambda: url not in proxy.pages())
    popup.click("#skip")
    popup.wait_for("#topic", "skip list")
    assert "clinic.example" in server.api("GET", "/api/skiplist")["sites"]
    popup.click("#pause")
    wait_until(lambda: server.api("GET", "/api/status")["paused"])

    # The browser reports the two alike, but the year-old page was its oldest: an expiry.
    for address in ("http://old.example/", login):
        browser.setup.run("(url) => chrome.history.addUrl({ url })", address)
        browser.setup.run("(url) => chrome.history.deleteUrl({ url })", address)
    wait_until(lambda: "http://shop.example/" not in proxy.pages())
    assert set(proxy.pages()) == {"http://old.example/", "http://kept.example/"}

    browser.setup.run("() => chrome.history.deleteAll()")
    wait_until(lambda: browser.setup.run("() => chrome.action.getBadgeText({})") == "?")
    assert len(proxy.pages()) == 2
    browser.popup().click("#forget-all")
    wait_until(lambda: not proxy.pages())


def test_visits_wait_while_hearth_is_away_and_an_impostor_gets_nothing(browser, proxy, web, engine):
    url, skipped = "http://cats.example/tigers", "http://mail.private.example/"
    web.pages = {url: article(*WILDLIFE[url]), skipped: article("Inbox", "Dear Sam")}
    proxy.server.api("PUT", "/api/skiplist/private.example")
    browser.popup().wait_for("#state", "Connected")  # which fetches the new list
    token, address = browser.stored("pairing")["token"], proxy.server.address
    proxy.stop()

    inbox = browser.open(skipped)
    wait_until(lambda: inbox.run("() => performance.now()") > 4000)  # long enough to be read
    browser.open(url)
    wait_until(lambda: browser.stored("outbox"))
    assert [parcel["visit"]["url"] for parcel in browser.stored("outbox")] == [url]
    popup = browser.popup()
    popup.wait_for("#state", "Not running")
    assert popup.texts("#waiting") == ["Pages waiting to be learned: 1"]

    browser.open(f"{address}/search?q=cats+%26+dogs")
    away = browser.tab_at(f"{browser.base}/pages/away.html")
    away.wait_for("#trouble", "not running")
    link = away.run("() => document.querySelector('#direct').href")
    assert link.startswith(engine.url) and "q=cats%20%26%20dogs" in link

    retry = "() => chrome.alarms.create('deliver', { when: Date.now() })"
    with PortHolder(proxy.port, lambda _: (200, {"proof": "0" * 64})) as impostor:
        browser.setup.run(retry)
        wait_until(lambda: impostor.log)
        browser.popup().wait_for("#state", "Not recognised")
        away.click("#retry")
        away.wait_for("#problem", "still no answer")
    assert {request.path for request in impostor.log} == {"/api/hello"}
    assert not any(token in sent.raw or "Cookie" in sent.headers for sent in impostor.log)

    proxy.start()
    browser.setup.run(retry)
    wait_until(lambda: url in proxy.pages())
    assert proxy.pages()[url][:2] == WILDLIFE[url]
    wait_until(lambda: browser.stored("outbox") == [])
    away.click("#retry")
    browser.tab_at(f"{address}/search")
    wait_until(lambda: "cats & dogs" in [request.query for request in engine.log])


def test_an_engines_results_are_reordered_in_the_popup_alone(browser, proxy, web, engine):
    pages = [{"url": url, "title": title, "text": text} for url, (title, text) in WILDLIFE.items()]
    proxy.server.learn([page | {"query": "jaguar"} for page in pages])
    found = results(*JAGUARS, CAT)
    items = "".join(f"<li><h2><a href={hit['url']}>{hit['title']}</a></h2>" for hit in found)
    web.pages["http://www.mojeek.de/search"] = f"<ul class=results-standard>{items}</ul>"
    tab = browser.open("http://www.mojeek.de/search?q=jaguar")
    tab.wait_for("li", CAT)
    before = tab.run("() => document.documentElement.outerHTML")

    popup = browser.popup()
    popup.wait_for("#hits a")
    assert popup.texts("#hits a")[0] == CAT
    assert sorted(popup.texts("#hits a")) == sorted([CAT, *JAGUARS])
    popup.wait_for("#hot-sites a", "cats.example")
    assert tab.run("() => document.documentElement.outerHTML") == before
    assert engine.log == []

    popup.run("() => addEventListener('click', (event) => event.preventDefault())")
    popup.click("#hits a")
    wait_until(lambda: found[-1]["url"] in proxy.pages())

    popup.click("#open")
    browser.tab_at(f"{proxy.server.address}/").wait_for("main")
    browser.setup.click("#unpair")
    browser.setup.wait_for("#state", "not paired")
    assert len(proxy.server.api("GET", "/api/pairings")["pairings"]) == 1


def test_a_route_is_read_once_it_is_drawn_and_leaving_reports_the_time(browser, proxy, web):
    first, second = "http://stories.example/one", "http://stories.example/two"
    web.pages[first] = article("One", "The first story")
    tab = read(browser, proxy, first)

    def wait(milliseconds):
        until = tab.run("() => performance.now()") + milliseconds
        wait_until(lambda: tab.run("() => performance.now()") > until)

    tab.run("() => { location.hash = 'anchor'; }")
    wait(1200)
    tab.run("() => history.pushState(null, '', '/two')")
    wait(5000)
    assert second not in proxy.pages()
    tab.run("() => { document.querySelector('p').textContent = document.title = 'Second'; }")
    wait_until(lambda: second in proxy.pages())
    assert proxy.pages()[second][:2] == ("Second", "Second")
    title, text, seconds = proxy.pages()[first]
    assert (title, text) == ("One", "The first story") and seconds > 3
    assert proxy.server.api("GET", "/api/status")["visits"] == 2


def test_a_page_that_tidies_its_address_is_still_read(browser, proxy, web):
    web.pages["http://stories.example/7"] = article("Seven", "The seventh story")
    tab = browser.open("http://stories.example/7")
    wait_until(lambda: tab.run("() => performance.now()") > 1500)
    tab.run("() => history.replaceState(null, '', '/7/seven')")
    page = wait_until(lambda: proxy.pages().get("http://stories.example/7/seven"))
    assert page[:2] == ("Seven", "The seventh story")


@only_chromium  # Firefox runs no extension in its viewer
def test_a_pdf_gets_its_title_unless_the_user_has_an_account_on_its_site(browser, proxy, web):
    paper, letter = "http://papers.example/lynx.pdf", "http://insurer.example/letter.pdf"
    pdf = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 99 99]>> endobj
4 0 obj <</Title (The diet of the lynx)>> endobj
trailer <</Root 1 0 R /Info 4 0 R>>
%%EOF"""
    web.pages = {paper: pdf, letter: pdf, "http://insurer.example/": "Hi <a href=/>Log out</a>"}
    read(browser, proxy, paper)
    wait_until(lambda: proxy.pages()[paper][0] == "The diet of the lynx", 20)

    read(browser, proxy, "http://insurer.example/")
    browser.open(letter)
    wait_until(lambda: proxy.server.api("GET", "/api/status")["visits"] == 3)
    assert set(proxy.pages()) == {paper, "http://insurer.example/"}


@only_firefox  # Chromium lets no test into its menus
def test_the_right_click_menu_searches_for_the_selection(browser, proxy, web, engine):
    web.pages["http://cats.example/"] = "<span>snow leopard</span>"
    tab = browser.open("http://cats.example/")
    tab.run("() => getSelection().selectAllChildren(document.querySelector('span'))")
    browser.choose_from_context_menu("span", "Search Hearth for “snow leopard”")
    wait_until(lambda: "snow leopard" in [request.query for request in engine.log], 20)


@only_firefox  # Chromium lets no test into the address bar
def test_searching_and_suggestions_in_the_address_bar(browser, proxy, engine):
    proxy.server.learn([{"url": "http://cats.example/", "query": "jaguar <cubs> & prey"}])
    browser.setup.run("() => chrome.history.addUrl({ url: 'http://a.example/', title: 'Ocelots' })")
    browser.open("about:blank")

    browser.type_address("ocel", until_offered="Ocelots")  # Firefox's own suggestions go on
    browser.type_address("h jag", until_offered="jaguar <cubs> & prey")
    for typed, offered in [("h otter", "Search with Hearth"), ("hearth lynx", "lynx")]:
        browser.open("about:blank")  # a results page that is still loading would take the text away
        browser.type_address(typed, until_offered=offered)
        browser.in_chrome("gURLBar.handleCommand(new KeyboardEvent('keydown', { key: 'Enter' }))")
        wait_until(lambda typed=typed: typed.split()[1] in [sent.query for sent in engine.log], 20)


@only_firefox  # Chromium keeps no old history
def test_an_old_page_is_forgotten_when_older_ones_remain(browser, proxy):
    ages = {
        "http://expired.example/": 900,
        "http://kept.example/": 600,
        "http://gone.example/": 300,
    }
    for url, days in ages.items():
        at = datetime.now(UTC) - timedelta(days)
        proxy.server.learn([{"url": url, "visited_at": at.isoformat()}])
        visit = {"url": url, "visitTime": int(at.timestamp() * 1000)}
        browser.setup.run("(visit) => chrome.history.addUrl(visit)", visit)
    proxy.server.learn([{"url": "http://expired.example/"}])  # just now, in another browser
    browser.setup.run("async () => (await import('../background/removals.js')).noteAgeing()")
    for url in ("http://expired.example/", "http://gone.example/"):
        browser.setup.run("(url) => chrome.history.deleteUrl({ url })", url)
    wait_until(lambda: "http://gone.example/" not in proxy.pages())
    assert set(proxy.pages()) == {"http://expired.example/", "http://kept.example/"}
