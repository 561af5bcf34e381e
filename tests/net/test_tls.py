import datetime
import ssl
from types import SimpleNamespace

import pytest
from aiohttp import web
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from hearth.net.client import Client
from hearth.net.messages import NetworkError, Request
from standins import SocksRelay


@pytest.fixture
def self_signed(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=localhost"), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path / "server.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


@pytest.mark.parametrize("like_browser", [False, True], ids=["aiohttp", "primp"])
@pytest.mark.parametrize("through_socks", [False, True])
async def test_an_untrusted_server_is_told_nothing(
    aiohttp_raw_server, self_signed, like_browser, through_socks
):
    greeted, told = [], []

    async def handle(request):
        told.append(request.query)
        return web.Response()

    self_signed.sni_callback = lambda *_: greeted.append(True)
    server = await aiohttp_raw_server(handle, ssl=self_signed)
    host = "localhost" if through_socks else "127.0.0.1"
    with SocksRelay() as relay, pytest.raises(NetworkError):
        client = Client(relay.url if through_socks else None)
        await client.send(Request(f"https://{host}:{server.port}/", like_browser=like_browser))
    await client.close()
    assert greeted and not told


async def test_the_system_verifier_accepts_only_what_the_system_trusts(
    aiohttp_raw_server, self_signed, tmp_path, monkeypatch
):
    """This takes the path for macOS and Windows, with this system's backend of truststore."""

    async def handle(request):
        return web.Response()

    monkeypatch.setattr("hearth.net.session.sys", SimpleNamespace(platform="win32"))
    server = await aiohttp_raw_server(handle, ssl=self_signed)
    request, client = Request(f"https://localhost:{server.port}/"), Client(None)
    with pytest.raises(NetworkError, match="certificate"):
        await client.send(request)
    await client.close()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "server.pem"))
    assert (await client.send(request)).status == 200
    await client.close()
