import pytest

from hearth.config import EngineSettings
from hearth.engines import Engine
from hearth.net.client import Client
from standins import WebServer


@pytest.fixture
def server():
    with WebServer(lambda received: (404, b"")) as server:
        yield server


@pytest.fixture
async def client():
    client = Client(None)
    yield client
    await client.close()


@pytest.fixture
def engine_of(server, client):
    """An engine of any kind, pointed at the stand-in. No test waits for a limit per second."""
    return lambda kind, key="the-key": Engine(EngineSettings(kind, server.url, 0), key, client)
