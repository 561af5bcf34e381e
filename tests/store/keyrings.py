"""A keyring that a test can lock."""

from contextlib import contextmanager

import keyring
from keyring.backend import KeyringBackend


class FakeKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.held = {}
        self.error = None

    def get_password(self, service, name):
        return self._open().get((service, name))

    def set_password(self, service, name, password):
        self._open()[service, name] = password

    def delete_password(self, service, name):
        del self._open()[service, name]

    def lock(self):
        self.error = keyring.errors.KeyringLocked()

    def unlock(self):
        self.error = None

    def _open(self):
        if self.error:
            raise self.error
        return self.held


@contextmanager
def fake_keyring():
    former = keyring.get_keyring()
    keyring.set_keyring(ring := FakeKeyring())
    try:
        yield ring
    finally:
        keyring.set_keyring(former)
