"""Chromium and Firefox with the extension in them, behind one small interface.

Every name that they can reach leads to one loopback server.
"""

import json
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from marionette_driver.addons import Addons
from marionette_driver.errors import NoSuchWindowException, UnknownException
from marionette_driver.marionette import Marionette

from driving import LOOPBACK_ONLY, free_port, launch_chromium, program, wait_until
from fronts import PUBLIC_NAME, trusting
from standins import WebServer

FIREFOX_ID = "{5f0c4f0e-6a47-4c53-9d0b-1a5a4d1e7c11}"
FIREFOX_ORIGIN = "0d1f6f5c-3b1e-4a3c-8f56-2f4b7f1d9a20"


class PortHolder(WebServer):
    """Another program on the port where the extension expects Hearth."""

    allow_reuse_address = True

    def __init__(self, port, respond):
        self._wanted = "127.0.0.1", port
        # It closes each connection, or the browser would still reach it after it has stopped.
        super().__init__(lambda received: (*respond(received), {"Connection": "close"}))

    def server_bind(self):
        self.server_address = self._wanted
        super().server_bind()


class Tab:
    """Driven by script, which also works while it is in the background, as the popup's tab is."""

    def __init__(self, run):
        self.run = run  # (source of a function, its argument) -> what it returns or resolves to

    def texts(self, selector):
        """Of the elements that can be seen."""
        return self.run(
            """(selector) => [...document.querySelectorAll(selector)]
                 .filter((node) => node.checkVisibility()).map((node) => node.innerText.trim())""",
            selector,
        )

    def wait_for(self, selector, text=""):
        wait_until(lambda: any(text in found for found in self.texts(selector)), 30)

    def click(self, selector):
        self.wait_for(selector)
        self.run("(selector) => document.querySelector(selector).click()", selector)

    def fill(self, selector, value):
        self.wait_for(selector)
        self.run(
            """([selector, value]) => {
                 const field = Object.assign(document.querySelector(selector), { value });
                 for (const type of ["input", "change"]) field.dispatchEvent(new Event(type));
               }""",
            [selector, value],
        )


class Browser:
    """A subclass can `open` an address in a new tab, and `find` a tab by how its address starts."""

    def __init__(self, base, history_file):
        self.base = base
        self.history_file = history_file
        self.setup = self.tab_at(f"{base}/pages/setup.html")  # which opens by itself

    def tab_at(self, start):
        return wait_until(lambda: self.find(start), 30)

    def reset(self):
        """As just installed, which is much quicker than another browser."""
        self.setup.run(
            """async () => {
                 const here = await chrome.tabs.getCurrent();
                 const others = (await chrome.tabs.query({})).filter(({ id }) => id !== here.id);
                 await chrome.tabs.remove(others.map(({ id }) => id));
                 await (await import("../shared/storage.js")).clear();
                 await chrome.history.deleteAll();
                 await chrome.storage.session.clear();
                 dispatchEvent(new Event("focus"));
               }"""
        )
        self.setup.wait_for("#state", "not paired")

    def pair(self, code):
        self.setup.fill("#code", code)
        self.setup.click("#pairing button")

    def stored(self, name):
        return self.setup.run("(name) => chrome.storage.local.get(name)", name).get(name)

    def popup(self):
        """The popup's page for the tab in view. Neither driver can reach the real popup."""
        url = f"{self.base}/popup/popup.html?{uuid4()}"
        self.setup.run("(url) => chrome.tabs.create({ url, active: false })", url)
        return self.tab_at(url)


class Chromium(Browser):
    def __init__(self, context, folder):
        self.context = context
        worker = (context.service_workers or [context.wait_for_event("serviceworker")])[0]
        super().__init__(worker.url.rsplit("/", 2)[0], folder / "Default" / "History")

    def open(self, url):
        """As if typed into the address bar of a new tab."""
        page = self.context.new_page()
        session = self.context.new_cdp_session(page)
        session.send("Page.navigate", {"url": url, "transitionType": "typed"})
        page.wait_for_url(lambda now: now != "about:blank", wait_until="commit")
        return Tab(page.evaluate)

    def find(self, start):
        self.context.cookies()  # Playwright hears of new tabs only during a call
        pages = [page for page in self.context.pages if page.url.startswith(start)]
        return Tab(pages[-1].evaluate) if pages else None


class Firefox(Browser):
    def __init__(self, marionette, folder):
        self.marionette = marionette
        super().__init__(f"moz-extension://{FIREFOX_ORIGIN}", folder / "places.sqlite")

    def open(self, url):
        self.setup.run("() => null")  # Marionette needs a tab that is still open to start from
        handle = self.marionette.open("tab", focus=True)["handle"]
        self.marionette.switch_to_window(handle)
        with suppress(UnknownException):  # the browser's own error page
            self.marionette.navigate(url)
        return self._tab(handle)

    def find(self, start):
        for handle in reversed(self.marionette.window_handles):
            with suppress(NoSuchWindowException):  # it closed meanwhile
                self.marionette.switch_to_window(handle, focus=False)
                if self.marionette.get_url().startswith(start):
                    return self._tab(handle)
        return None

    def type_address(self, text, until_offered):
        """Waits for this text's own rows: the last text's linger, and Enter would pick those."""
        typing = f"gURLBar.search({json.dumps(text)}); return gURLBar.lastQueryContextPromise"
        self.in_chrome(f"{typing}.then(() => null)")
        rows = """return [...gURLBar.view.panel.querySelectorAll('.urlbarView-title')]
                    .map((row) => row.textContent)"""
        wait_until(lambda: until_offered in self.in_chrome(rows), 20)

    def choose_from_context_menu(self, selector, label):
        """Right-click an element of the current tab, and choose the extension's item."""
        mouse = self.marionette.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.click(self.marionette.find_element("css selector", selector), button=2).perform()
        choose = f"""const menu = document.getElementById("contentAreaContextMenu");
                     const item = menu.querySelector('[id*=menuitem][label="{label}"]');
                     if (!item || menu.state !== "open") return false;
                     menu.activateItem(item);
                     return true"""
        wait_until(lambda: self.in_chrome(choose), 20)

    def in_chrome(self, script):
        """Run a script in the browser's own window, where the address bar is."""
        with self.marionette.using_context("chrome"):
            return self.marionette.execute_script(script)

    def _tab(self, handle):
        def run(function, argument=None):
            self.marionette.switch_to_window(handle, focus=False)
            script = f"return ({function})({json.dumps(argument)})"
            return self.marionette.execute_script(script, sandbox=None)

        return Tab(run)


@contextmanager
def chromium_with(extension, web, folder, front=None):
    names = f"MAP *.example 127.0.0.1:{web.port}, MAP www.mojeek.de 127.0.0.1:{web.port}"
    loading = f"--disable-extensions-except={extension}", f"--load-extension={extension}"
    rules = f"MAP {PUBLIC_NAME} 127.0.0.1, {names}, {LOOPBACK_ONLY}"
    trust = [trusting(front)] if front else []
    with launch_chromium(*loading, *trust, resolver_rules=rules, folder=folder) as context:
        yield Chromium(context, folder)


@contextmanager
def firefox_with(extension, web, folder, front=None):
    preferences = {
        "extensions.webextensions.uuids": json.dumps({FIREFOX_ID: FIREFOX_ORIGIN}),
        "dom.security.https_first": False,
        "network.dns.disabled": True,
        "network.dns.localDomains": PUBLIC_NAME,
        "network.proxy.no_proxies_on": PUBLIC_NAME,
        "network.trr.mode": 5,
        "network.proxy.type": 1,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": web.port for scheme in ("http", "ssl")},
    }
    folder.mkdir()
    marionette = Marionette(
        bin=program("firefox-esr"),
        headless=True,
        port=free_port(),
        prefs=preferences,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
        app_args=["--remote-allow-system-access"],  # for scripts in the extension's pages
    )
    try:
        marionette.start_session({"acceptInsecureCerts": bool(front)})
        Addons(marionette).install(str(extension), temp=True)
        yield Firefox(marionette, Path(marionette.profile_path))
    finally:
        marionette.cleanup()
