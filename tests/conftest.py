"""Real parts throughout: the encoder, the encrypted store, the server and the browser."""

import atexit
import os
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from driving import Driver, in_thread, launch_chromium, real_model, serve, write_config
from fronts import caddy
from hearth.app import Hearth
from hearth.config import Config
from hearth.folders import Folders
from hearth.profile import Profile
from hearth.topics import Taxonomy
from hearth.web.launch import demo_server
from standins import SearxngStandIn

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Neither a test nor a command that it runs may touch the developer's own keyring or profile.
# Each test gets a home of its own below; this one is for whatever runs outside a test.
_SPARE_HOME = tempfile.TemporaryDirectory()
atexit.register(_SPARE_HOME.cleanup)
os.environ["HEARTH_HOME"] = _SPARE_HOME.name
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
os.environ.pop("HEARTH_PASSPHRASE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def shared_data():
    """Public test data, which may not be distributed with the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public test data is not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def model():
    return real_model()


@pytest.fixture(scope="session")
def encoder(model):
    return model.encoder


@pytest.fixture(scope="session")
def classifier(model):
    return model.classifier


@pytest.fixture(scope="session")
def taxonomy():
    return Taxonomy.load()


@pytest.fixture
def engine():
    """A loopback engine. Set its `answer(query, page)`, and read its `log`."""
    with SearxngStandIn() as stand_in:
        yield stand_in


@pytest.fixture
def folders(engine, model):
    """The folders that `HEARTH_HOME` names, with settings that point at `engine`."""
    folders = Folders.of_user()
    write_config(folders, engine)
    return folders


@pytest.fixture
def profile(folders):
    profile = Profile.open(folders)
    yield profile
    profile.close()


@pytest.fixture
async def hearth(profile):
    """With no background thread: call `hearth.learner.drain()` to learn."""
    async with Hearth(profile) as hearth:
        yield hearth


@pytest.fixture
def server(folders):
    """The whole server in a thread, on a free port."""
    with serve(folders) as state:
        yield Driver(state)


@pytest.fixture
def front(server, tmp_path):
    """Caddy, forwarding `server`'s public address."""
    with caddy(server.state.port, tmp_path / "front") as front:
        server.hearth.profile.config.update({"network.public_url": front.address})
        yield front


@pytest.fixture
def demo(model):
    with in_thread(demo_server(0, Config())) as state:
        yield Driver(state)


@pytest.fixture
def chromium():
    with launch_chromium() as context:
        yield context


@pytest.fixture
def page(chromium, server):
    """A tab that is paired with `server`."""
    return server.pair(chromium.new_page())


@pytest.fixture
def clock(monkeypatch):
    """The wall clock runs on, and `clock.advance(seconds)` also sets it forward or back."""
    real, offsets = time.time, []
    monkeypatch.setattr(time, "time", lambda: real() + sum(offsets))
    return SimpleNamespace(advance=offsets.append)
