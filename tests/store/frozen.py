"""A real database of each format, standing for the profiles that users have.

`PYTHONPATH=tests python -m store.frozen` writes the newest. A released one never changes.
"""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from hearth.folders import Folders
from hearth.profile import Profile
from hearth.store.migrations import FORMATS
from store.filling import fill

PASSPHRASE = "format one"


def fixture(number):
    return Path(__file__).with_name(f"format-{number}.db")


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        folders = Folders.under(Path(home))
        with closing(Profile.open(folders, PASSPHRASE)) as profile:
            fill(profile)
        shutil.copyfile(folders.database, fixture(len(FORMATS)))
