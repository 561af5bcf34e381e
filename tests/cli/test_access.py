"""Pairing from a terminal, and setting Hearth up without a desktop."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from driving import free_port, run_hearth
from fronts import PUBLIC_URL, caddy
from hearth.actions.devices import Invitation
from hearth.profile import Profile
from hearth.store import pairings
from hearth.store.pairings import Role

PASSPHRASE = "the right one"
HALVES = {" ": "00", "▀": "10", "▄": "01", "█": "11"}


def test_the_qr_code_in_the_terminal_is_that_of_the_link(profile):
    profile.config.update({"network.public_url": PUBLIC_URL})
    done = run_hearth("pair", "--role", "search")
    invitation = Invitation(PUBLIC_URL, done.stdout.strip())
    drawn = [line for line in done.stderr.splitlines() if set(line) <= set(HALVES)]
    rows = ["".join(HALVES[block][half] for block in line) for line in drawn for half in (0, 1)]
    assert rows[:-1] == invitation.qr_rows() and invitation.link in done.stderr
    assert pairings.redeem(profile.db, invitation.code, "Laptop").role is Role.SEARCH


def test_naming_limiting_and_revoking(profile):
    token = run_hearth("token", "--name", "Assistant").stdout.strip()
    (device,) = pairings.read(profile.db)
    assert (device.token, device.role) == (token, Role.SEARCH)
    changes = "--rename", device.id, "Helper", "--role", device.id, "learn"
    assert re.search("Helper +search and learn", run_hearth("pairings", *changes).stdout)
    run_hearth("pairings", "--revoke", device.id)
    assert "no device" in run_hearth("pairings", "--revoke", device.id, check=False).stderr


@contextmanager
def over_ssh():
    """`hearth serve` in a terminal with no desktop. Yields functions to read and to type."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "hearth", "serve", "--port", str(free_port())]
    env = os.environ | {"SSH_CONNECTION": "yes", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    terminal = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)

    def read_until(text):
        shown = b""
        while text.encode() not in shown:
            shown += os.read(ours, 1)
        return shown.decode()

    with subprocess.Popen(command, env=env, start_new_session=True, **terminal) as process:
        os.close(theirs)
        try:
            yield read_until, lambda line: os.write(ours, f"{line}\n".encode())
        finally:
            process.terminate()
            process.wait()
            os.close(ours)


def test_a_locked_profile_asks_for_its_passphrase_and_does_not_show_it(folders):
    Profile.open(folders, PASSPHRASE).close()
    with over_ssh() as (read_until, type_line):
        read_until("passphrase: ")
        type_line(PASSPHRASE)
        shown = read_until("If the page asks for a code")
    assert PASSPHRASE not in shown and "/pair#" in shown and "ssh -L" in shown


def test_only_the_first_device_that_is_invited_at_the_start_may_do_everything(profile):
    profile.config.update({"network.public_url": PUBLIC_URL})
    for role in (Role.FULL, Role.LEARN):
        with over_ssh() as (read_until, _):
            code = re.search(rf"{PUBLIC_URL}/pair#([\w-]+)", read_until(f": {role.label}."))[1]
        assert pairings.redeem(profile.db, code, "Laptop", is_remote=True).role is role


HIDING = """header_up Host {upstream_hostport}
header_up -X-Forwarded-For
header_up -X-Forwarded-Host
header_up -X-Forwarded-Proto"""


@pytest.mark.parametrize(
    ("options", "state", "detail"),
    [
        ("header_up Host {upstream_hostport}", "ok", "treats its requests as remote"),
        ("header_up -X-Forwarded-Proto", "failed", "must send X-Forwarded-Proto"),
        (HIDING, "failed", "hides that it forwards"),
    ],
    ids=["rewrites Host", "lacks a header", "hides"],
)
def test_the_doctor_checks_the_path(server, tmp_path, options, state, detail):
    with caddy(server.state.port, tmp_path / "front", options) as front:
        public = {"network.public_url": f"https://localhost:{front.port}"}
        server.hearth.profile.config.update(public)
        trust = {"SSL_CERT_FILE": str(front.certificate)}
        report = json.loads(run_hearth("doctor", "--json", env=trust, check=False).stdout)
    (check,) = [check for check in report["checks"] if check["name"] == "Public address"]
    assert check["state"] == state and detail in check["detail"]
