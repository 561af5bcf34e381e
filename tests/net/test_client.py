import gzip
import socket

import aiohttp
import pytest

from hearth.net.client import MAX_REPLY_BYTES, Client
from hearth.net.messages import NetworkError, Request, require_encrypted, require_public
from hearth.net.session import PublicResolver
from standins import SocksRelay, WebServer

both_libraries = pytest.mark.parametrize("like_browser", [False, True], ids=["aiohttp", "primp"])


@pytest.fixture
def server():
    with WebServer(lambda received: (200, b"hello")) as server:
        yield server


@pytest.fixture
def relay():
    with SocksRelay() as relay:
        yield relay


@pytest.fixture
async def connect():
    clients = []

    def connect(socks=None):
        clients.append(Client(socks))
        return clients[-1]

    yield connect
    for client in clients:
        await client.close()


@pytest.fixture
def resolve_to(monkeypatch):
    def resolve_to(*addresses):
        async def resolve(self, host, port=0, family=socket.AF_INET):
            common = {"hostname": host, "port": port, "family": socket.AF_INET, "proto": 0}
            return [{"host": address, "flags": 0, **common} for address in addresses]

        monkeypatch.setattr(aiohttp.ThreadedResolver, "resolve", resolve)

    return resolve_to


@both_libraries
async def test_sends_no_cookie_or_referrer_and_follows_no_redirect(connect, server, like_browser):
    server.respond = lambda received: (302, b"moved", {"Location": "/elsewhere"})
    with SocksRelay() as relay:  # lends the server a name, as cookie jars ignore bare addresses
        client = connect(relay.url)
        request = Request(f"http://engine.lan:{server.port}/", like_browser=like_browser)
        replies = [await client.send(request) for _ in range(2)]
    assert [(reply.status, reply.body) for reply in replies] == [(302, b"moved")] * 2
    assert len(server.log) == 2
    assert server.log[0].raw == server.log[1].raw
    assert not {"cookie", "referer"} & {name.lower() for name in server.log[1].headers}


async def test_every_client_shows_the_same_browser(connect, server):
    for _ in range(3):
        await connect().send(Request(server.url, like_browser=True))
    (agent,) = {received.headers["User-Agent"] for received in server.log}
    assert "Windows" in agent and "Chrome/" in agent


@both_libraries
@pytest.mark.parametrize("scheme", ["socks5", "socks5h"])
async def test_the_proxy_gets_the_name(connect, server, relay, scheme, like_browser):
    client = connect(f"{scheme}://127.0.0.1:{relay.port}")
    reply = await client.send(Request(f"http://localhost:{server.port}", like_browser=like_browser))
    assert (reply.body, relay.names) == (b"hello", ["localhost"])


@both_libraries
@pytest.mark.parametrize("no_proxy", ["", "*", "localhost,127.0.0.1"])
async def test_proxy_variables_do_not_get_round_socks(
    connect, server, relay, monkeypatch, no_proxy, like_browser
):
    with WebServer(lambda received: (200, b"other proxy")) as other:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY", "PRIMP_PROXY"):
            monkeypatch.setenv(name, other.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, no_proxy)
        reply = await connect(relay.url).send(Request(server.url, like_browser=like_browser))
    assert (reply.body, relay.names, other.log) == (b"hello", ["127.0.0.1"], [])


@both_libraries
@pytest.mark.parametrize("fault", ["down", "no such port"])
async def test_a_failing_proxy_means_no_connection(connect, server, fault, like_browser):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1] if fault == "down" else 99999
        request = Request(server.url, {"q": "secret"}, like_browser=like_browser)
        with pytest.raises(NetworkError, match="SOCKS") as caught:
            await connect(f"socks5://127.0.0.1:{port}").send(request)
    assert server.log == []
    assert "secret" not in str(caught.value)


@both_libraries
@pytest.mark.parametrize("packed", [False, True])
async def test_the_size_limit_counts_unpacked_bytes(connect, server, packed, like_browser):
    def serve(size):
        body = gzip.compress(bytes(size)) if packed else bytes(size)
        server.respond = lambda _: (200, body, {"Content-Encoding": "gzip"} if packed else {})

    client, request = connect(), Request(server.url, like_browser=like_browser)
    serve(MAX_REPLY_BYTES)
    assert len((await client.send(request)).body) == MAX_REPLY_BYTES
    serve(MAX_REPLY_BYTES + 1)
    with pytest.raises(NetworkError, match="larger than"):
        await client.send(request)


@both_libraries
async def test_a_damaged_body_is_a_network_error(connect, server, like_browser):
    server.respond = lambda received: (200, b"not gzip at all", {"Content-Encoding": "gzip"})
    with pytest.raises(NetworkError):
        await connect().send(Request(server.url, like_browser=like_browser))


@pytest.mark.parametrize(
    ("url", "socks", "refusal"),
    [
        ("https://engine.example/", None, None),
        ("http://192.168.1.5:8888/", None, None),
        ("http://nas.local/", None, None),
        ("http://[::1]:8888/", None, None),
        ("http://engine.onion/", "socks5://tor:9050", None),
        ("http://engine.example/", None, "https"),
        ("http://engine.example/", "socks5://tor:9050", "https"),
        ("https://engine.onion/", None, "Tor"),
        ("ftp://engine.example/", None, "valid"),
    ],
)
def test_plain_http_is_for_the_own_network_and_tor(url, socks, refusal):
    if refusal is None:
        assert require_encrypted(url, socks) is None
    else:
        with pytest.raises(NetworkError, match=refusal):
            require_encrypted(url, socks)


async def test_send_refuses_plain_http_to_the_outside(connect, server, relay):
    with pytest.raises(NetworkError, match="https"):
        await connect(relay.url).send(Request(f"http://engine.example:{server.port}/"))
    assert relay.names == []


@pytest.mark.parametrize(
    "host", ["10.0.0.1", "[::1]", "[::ffff:127.0.0.1]", "127.1", "2130706433", "nas", "nas.lan"]
)
def test_private_addresses_are_known_as_written(host):
    with pytest.raises(NetworkError, match="private"):
        require_public(f"https://{host}/")


async def test_one_private_address_among_public_ones_is_enough(resolve_to):
    resolve_to("93.184.216.34")
    assert len(await PublicResolver().resolve("pictures.example")) == 1
    resolve_to("93.184.216.34", "192.168.1.1")
    with pytest.raises(NetworkError, match="private"):
        await PublicResolver().resolve("pictures.example")


async def test_fetch_public_refuses_a_private_address_or_name(connect, server, resolve_to):
    resolve_to("127.0.0.1")
    for url in (server.url, f"https://pictures.example:{server.port}/"):
        with pytest.raises(NetworkError, match="private"):
            await connect().fetch_public(url, 100)
    assert server.log == []


async def test_fetch_public_follows_a_redirect_and_keeps_its_limit(connect, server, relay):
    replies = {
        "/old": (301, b"", {"Location": "/new"}),
        "/new": (200, b"picture", {"Content-Type": "Image/PNG; x=y"}),
    }
    server.respond = lambda received: replies[received.path]
    client, url = connect(relay.url), f"http://pictures.onion:{server.port}/old"
    reply = await client.fetch_public(url, 7)
    assert (reply.status, reply.content_type, reply.body) == (200, "image/png", b"picture")
    with pytest.raises(NetworkError, match="larger than"):
        await client.fetch_public(url, 6)


@pytest.mark.parametrize(
    ("target", "refusal"),
    [
        ("http://127.0.0.1:{port}/inside", "private"),
        ("http://pictures.example:{port}/inside", "https"),
        ("/again", "redirects more than"),
    ],
)
async def test_fetch_public_checks_each_redirect(connect, server, relay, target, refusal):
    server.respond = lambda received: (302, b"", {"Location": target.format(port=server.port)})
    with pytest.raises(NetworkError, match=refusal):
        await connect(relay.url).fetch_public(f"http://pictures.onion:{server.port}/", 100)
    assert set(relay.names) == {"pictures.onion"}
