from contextlib import ExitStack

import pytest

from browsers import FIREFOX_ID, chromium_with, firefox_with
from driving import Driver, free_port, serve
from hearth.folders import bundled
from hearth.store import pairings
from hearth.system.packing import Package
from standins import WebServer

READERS = "\n".join(
    (bundled("extension") / "content" / name).read_text("utf-8")
    for name in ("results.js", "page.js", "audience.js")
)


class Proxy:
    """Hearth on one port, to be stopped and started."""

    def __init__(self, folders, port):
        self.port = port
        self._folders, self._running = folders, ExitStack()

    def start(self):
        self.server = Driver(self._running.enter_context(serve(self._folders, self.port)))

    def stop(self):
        self._running.close()

    def code(self):
        return pairings.new_code(self.server.state.pairings)

    def pages(self):
        """What is stored, by address: title, text and the longest stay."""
        rows = self.server.hearth.profile.db.rows(
            """SELECT url, title, coalesce(text, ''),
                      (SELECT max(seconds) FROM visits WHERE page_id = id)
               FROM pages LEFT JOIN page_texts ON page_id = id"""
        )
        return {url: tuple(rest) for url, *rest in rows}


@pytest.fixture(scope="module")
def port():
    return free_port()


@pytest.fixture
def proxy(folders, port):
    proxy = Proxy(folders, port)
    proxy.start()
    yield proxy
    proxy.stop()


@pytest.fixture(scope="module")
def web():
    """All the sites that a browser can reach. Put HTML or a PDF in `pages`, under its address."""

    def respond(received):
        page = server.pages.get(f"http://{received.headers['Host']}{received.path}")
        if isinstance(page, bytes):
            return 200, page, {"Content-Type": "application/pdf"}
        return (200, f"<!doctype html><meta charset=utf-8>{page}".encode()) if page else (404, b"")

    with WebServer(respond) as server:
        server.pages = {}
        yield server


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def launched(request, port, web, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    extension, _ = Package(request.param, f"http://127.0.0.1:{port}", FIREFOX_ID).write(folder)
    launch = {"chromium": chromium_with, "firefox": firefox_with}[request.param]
    with launch(extension, web, folder / "browser") as browser:
        yield browser


@pytest.fixture
def unpaired(launched, proxy):
    yield launched
    launched.reset()


@pytest.fixture
def browser(unpaired, proxy):
    unpaired.pair(proxy.code())
    unpaired.setup.wait_for("#state", "Paired")
    return unpaired


@pytest.fixture(scope="module")
def chromium(port, web, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    extension, _ = Package("chromium", f"http://127.0.0.1:{port}", FIREFOX_ID).write(folder)
    with chromium_with(extension, web, folder / "browser") as browser:
        yield browser


@pytest.fixture(scope="module")
def read(chromium):
    """Calls a reader on a page, whose own scripts do not run and which can fetch nothing."""
    page = chromium.context.new_page()
    headers = {"Content-Type": "text/html; charset=utf-8"}
    headers["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"

    def read(reader, html, url="https://a.example/"):
        page.unroute_all()
        page.route("**", lambda route: route.fulfill(body=html, headers=headers))
        page.goto(url)
        return page.evaluate(f"() => {{ {READERS}; return {reader}(); }}")

    return read
