"""Servers on loopback that stand in for the outside world. Use each in a `with` block."""

import json
import select
import socket
import struct
import threading
import time
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit


class _Loopback(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.port = self.server_address[1]
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


@dataclass
class Received:
    method: str
    path: str
    fields: dict  # from the address and from a form or JSON body
    headers: Message
    raw: str  # request line, headers and body

    @property
    def query(self):
        return self.fields.get("q", "")

    @property
    def page(self):
        return int(self.fields.get("pageno", 1))


class WebServer(_Loopback):
    """Keeps all that it is sent in `log`, and tries to set a cookie.

    `respond(received)` gives `(status, body)` or `(status, body, headers)`. A body that is not
    bytes is sent as JSON.
    """

    def __init__(self, respond):
        self.respond = respond
        self.log = []
        super().__init__(_WebHandler)
        self.url = f"http://127.0.0.1:{self.port}"


class SearxngStandIn(WebServer):
    """Speaks SearXNG's JSON. `answer(query, page)` gives a list of results, or a whole reply."""

    def __init__(self, answer=lambda query, page: []):
        self.answer = answer
        super().__init__(self._search)

    def _search(self, received):
        found = self.answer(received.query, received.page)
        if isinstance(found, list):
            return 200, {"query": received.query, "results": found, "unresponsive_engines": []}
        return found


def rate_limited(respond, refusal, *, requests, seconds):
    """Like `respond`, but refuses whoever sends more than so many requests in so many seconds."""
    times = []

    def limited(received):
        times.append(now := time.time())
        return refusal if sum(now - at <= seconds for at in times) > requests else respond(received)

    return limited


class _WebHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # a client is free to hang up
            return

    def do_GET(self):
        received = self._receive()
        self.server.log.append(received)
        self._send(*self.server.respond(received))

    do_HEAD = do_POST = do_GET

    def _receive(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        address = urlsplit(self.path)
        fields = dict(parse_qsl(address.query, keep_blank_values=True))
        if self.headers.get_content_type() == "application/json":
            fields |= json.loads(body)
        else:
            fields |= parse_qsl(body, keep_blank_values=True)
        raw = f"{self.requestline}\n{self.headers}{body}"
        return Received(self.command, address.path, fields, self.headers, raw)

    def _send(self, status, body, headers=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        usual = {
            "Content-Type": "application/json" if body[:1] == b"{" else "text/html",
            "Content-Length": str(len(body)),
            "Set-Cookie": "visitor=known; Path=/",
        }
        self.send_response(status)
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class SocksRelay(_Loopback):
    """A SOCKS5 proxy for which every host is 127.0.0.1. `names` holds the hosts asked for."""

    def __init__(self):
        self.names = []
        super().__init__(_SocksHandler)
        self.url = f"socks5://127.0.0.1:{self.port}"


class _SocksHandler(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        try:
            self._read(self._read(2)[1])
            self.wfile.write(b"\x05\x00")
            self.server.names.append(self._host())
            (port,) = struct.unpack("!H", self._read(2))
            with socket.create_connection(("127.0.0.1", port)) as target:
                self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
                self._relay({self.request: target, target: self.request})
        except ConnectionError:  # either side is free to hang up
            return

    def _read(self, count):
        data = self.request.recv(count, socket.MSG_WAITALL)
        if len(data) < count:
            raise ConnectionResetError
        return data

    def _host(self):
        address_type = self._read(4)[3]
        if address_type == 3:
            return self._read(self._read(1)[0]).decode()
        family, size = (socket.AF_INET, 4) if address_type == 1 else (socket.AF_INET6, 16)
        return socket.inet_ntop(family, self._read(size))

    def _relay(self, other_end):
        while True:
            for source in select.select(list(other_end), [], [])[0]:
                if not (data := source.recv(65536)):
                    return
                other_end[source].sendall(data)
