from contextlib import suppress

import pytest

from driving import run_hearth, wait_until
from fronts import PUBLIC_URL, forwarded
from hearth.config_file import ConfigFile
from hearth.profile import Profile
from hearth.web.server import listen
from store.keyrings import fake_keyring
from store.locked import serve_locked

PASSPHRASE = "the right one"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.fixture
def locked(folders):
    Profile.open(folders, PASSPHRASE).close()
    with serve_locked(folders) as server:
        yield server


def unlock(server, passphrase, origin, front=None):
    headers = FORM | (front or {}) | ({"Origin": origin} if origin else {})
    return server.fetch("POST", "/api/unlock", f"passphrase={passphrase}", headers).status


def is_healthy(server):
    with suppress(ConnectionError):  # the locked server is just making way
        return server.fetch("GET", "/healthz").status == 200


def test_a_locked_server_is_guarded_like_an_open_one(locked, engine):
    for path in ("/healthz", "/api/status", "/search?q=owls&format=json"):
        reply = locked.fetch("GET", path)
        assert reply.status == 503 and "locked" in reply.json()["error"]
        assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]
    assert locked.fetch("GET", "/", headers={"Host": "rebound.example"}).status == 421
    for origin in (None, "null", "http://127.0.0.1:1"):
        assert unlock(locked, PASSPHRASE, origin) == 403
    assert unlock(locked, "the wrong one", locked.address) == 403
    assert not is_healthy(locked) and not engine.log

    assert unlock(locked, PASSPHRASE, locked.address) == 200
    wait_until(lambda: is_healthy(locked))


def test_strangers_get_few_guesses_and_cannot_lock_out_this_computer(locked, folders):
    ConfigFile(folders.config).update({"network.public_url": PUBLIC_URL})

    def guess(client):
        return unlock(locked, "", PUBLIC_URL, forwarded(client))

    assert [guess("203.0.113.1") for _ in range(11)] == [403] * 10 + [429]
    assert guess("203.0.113.2") == 403
    assert any(guess(f"198.51.100.{number}") == 429 for number in range(40))
    assert unlock(locked, PASSPHRASE, locked.address) == 200


def test_it_is_unlocked_from_another_device(locked, folders):
    ConfigFile(folders.config).update({"network.public_url": PUBLIC_URL})
    assert unlock(locked, PASSPHRASE, locked.address, forwarded()) == 403
    assert unlock(locked, PASSPHRASE, PUBLIC_URL, forwarded()) == 200
    wait_until(lambda: is_healthy(locked))


def test_only_a_search_of_the_users_own_goes_on_by_itself(locked, engine):
    arrivals = {"none": True, "same-origin": True, "same-site": False, "cross-site": False}
    for arrival, resumes in arrivals.items():
        headers = {"Sec-Fetch-Dest": "document", "Sec-Fetch-Site": arrival}
        page = locked.fetch("GET", "/search?q=%3Cb%3Eowls", headers=headers).text
        assert ("data-resumes" in page) == resumes
        assert f'href="{engine.url}' in page and "<b>" not in page


def test_the_keyring_is_tried_again_until_it_opens(folders):
    with fake_keyring() as ring:
        Profile.open(folders).close()
        before = dict(ring.held)
        ring.lock()
        with serve_locked(folders) as server:
            assert "keyring" in server.said and not is_healthy(server)
            ring.unlock()
            wait_until(lambda: is_healthy(server))
        assert ring.held == before and not list(folders.settings.glob("*.key"))


def test_a_wrong_passphrase_in_the_environment_ends_in_one_line(folders):
    Profile.open(folders, PASSPHRASE).close()
    with listen(0) as free:
        serve = "serve", "--no-browser", "--port", free.getsockname()[1]
    done = run_hearth(*serve, env={"HEARTH_PASSPHRASE": "wrong"}, check=False)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "passphrase does not open" in line
