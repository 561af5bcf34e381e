"""Running Hearth as its users do: as a server, as a command and in a browser."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from hearth.config import Ranking
from hearth.net.model import needs_download
from hearth.privacy.visibility import Visibility
from hearth.store import pairings
from hearth.topics.model import ModelLoader, load_model
from hearth.web.launch import user_server

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",  # emulating one takes a whole core
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
LOOPBACK_ONLY = "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


def real_model(*, multilingual=False):
    """Any download happens in another process, since a test may connect to loopback alone."""
    name = Ranking().model
    if multilingual or needs_download(name):
        script = f"from {load_model.__module__} import *; load_model({name!r}, {multilingual=})"
        with FileLock(Path(tempfile.gettempdir()) / "hearth-tests-model.lock"):
            subprocess.run([sys.executable, "-c", script], check=True)
    return load_model(name, multilingual=True) if multilingual else load_model(name, None)


def visibility(profile, asked=False):
    return Visibility(profile.policy(), ModelLoader(profile.config), shows_sealed=asked)


def write_config(folders, engine, threshold=0.1):
    folders.create()
    privacy = "" if threshold is None else f"[privacy]\nthreshold = {threshold}\n\n"
    folders.config.write_text(f'{privacy}[[engines]]\nkind = "searxng"\nurl = "{engine.url}"\n')


def results(*titles):
    """An engine's results, each on a site of its own."""
    return [
        {"url": f"https://site{number}.example/", "title": title, "content": ""}
        for number, title in enumerate(titles)
    ]


def run_hearth(*arguments, env=None, check=True, stdin=subprocess.DEVNULL, timeout=300):
    """The real command in a process of its own, with no terminal."""
    done = subprocess.run(
        [sys.executable, "-m", "hearth", *map(str, arguments)],
        env=os.environ | (env or {}),
        stdin=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert not (check and done.returncode), done.stderr
    return done


def answer_in_terminal(answer, *arguments, env=None):
    """The real command, with a terminal for its input on which one line is typed."""
    keyboard, terminal = pytest.importorskip("pty").openpty()
    try:
        os.write(keyboard, f"{answer}\n".encode())
        return run_hearth(*arguments, env=env, stdin=terminal)
    finally:
        os.close(keyboard)
        os.close(terminal)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return outcome


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def lacking(reason):
    """Skip a test for want of a tool, except in CI, where nothing may be missing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or lacking(f"{name} is not installed")


@contextmanager
def in_thread(opening):
    """Enter an asynchronous context on an event loop of its own."""
    opened, leave = Future(), threading.Event()

    async def hold():
        try:
            async with opening as value:
                opened.set_result(value)
                await asyncio.to_thread(leave.wait)
        except BaseException as error:
            if opened.done():
                raise
            opened.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=[hold()])
    thread.start()
    try:
        yield opened.result()
    finally:
        leave.set()
        thread.join()


def serve(folders, port=0):
    return in_thread(user_server(folders, port, lambda reason, address: None))


@contextmanager
def serve_apart(profile):
    """`hearth serve` in a process of its own, once it is ready. Yields a `Driver` and its pid."""
    port = free_port()
    state = SimpleNamespace(port=port, address=f"http://127.0.0.1:{port}", pairings=profile.db)
    server, home = Driver(state), {"HEARTH_HOME": str(profile.folders.data)}
    command = [sys.executable, "-m", "hearth", "serve", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | home) as process:
        try:
            wait_until(lambda: is_listening(port) and server.fetch("GET", "/healthz").status == 200)
            yield server, process.pid
        finally:
            process.terminate()


@dataclass
class Reply:
    status: int
    headers: object
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    def json(self):
        return json.loads(self.body)


class Driver:
    """A client of one running server."""

    def __init__(self, state):
        self.state = state
        self.address = state.address
        self.token = pairings.script_token(state.pairings)

    @property
    def hearth(self):
        return self.state.hearth

    def fetch(self, method, path, body=None, headers=None):
        """A bare request, with no token."""
        connection = HTTPConnection("127.0.0.1", self.state.port, timeout=60)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def call(self, method, path, body=None, **fields):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        payload = body if body is None or isinstance(body, bytes) else json.dumps(body)
        return self.fetch(method, path + f"?{urlencode(fields)}" * bool(fields), payload, headers)

    def api(self, method, path, body=None, **fields):
        """The JSON of a call that must succeed."""
        reply = self.call(method, path, body, **fields)
        assert reply.status == 200, reply.text
        return reply.json()

    def search(self, query, **fields):
        return self.api("GET", "/search", q=query, format="json", **fields)

    def urls(self, query, **fields):
        return [result["url"] for result in self.search(query, **fields)["results"]]

    def learn(self, visits):
        self.api("POST", "/api/visits", {"visits": visits})
        self.settle()

    def settle(self):
        wait_until(lambda: not self.api("GET", "/api/status")["pending"])

    def pair(self, page):
        page.goto(f"{self.address}/pair#{pairings.new_code(self.state.pairings)}")
        page.wait_for_url(lambda url: "/pair" not in url)
        return page


@contextmanager
def launch_chromium(*arguments, resolver_rules=LOOPBACK_ONLY, folder=""):
    """A browser that can resolve no outside name."""
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            folder,
            executable_path=program("chromium"),
            headless=True,
            args=[*QUIET_CHROMIUM, f"--host-resolver-rules={resolver_rules}", *arguments],
        )
        try:
            yield context
        finally:
            context.close()
