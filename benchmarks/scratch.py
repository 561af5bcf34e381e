"""A throwaway profile that searches a stand-in engine."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory
from unittest.mock import patch

from driving import write_config
from hearth.folders import Folders
from hearth.profile import Profile
from standins import SearxngStandIn


@contextmanager
def scratch_profile(engine: SearxngStandIn) -> Iterator[Profile]:
    """Commands that run meanwhile use it too. Its key is in a file, not in the user's keyring."""
    no_keyring = {
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "HEARTH_PASSPHRASE": "",
    }
    with TemporaryDirectory() as home, patch.dict(os.environ, no_keyring, HEARTH_HOME=home):
        write_config(Folders.of_user(), engine)
        with closing(Profile.open()) as profile:
            yield profile
