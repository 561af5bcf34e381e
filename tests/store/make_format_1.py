"""Makes format-1.db: `PYTHONPATH=tests python -m store.make_format_1`.

Once format 1 is released the file never changes, as it stands for the profiles that users have.
"""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from hearth.folders import Folders
from hearth.profile import Profile
from hearth.store.migrations import FORMATS
from store.filling import fill

FIXTURE = Path(__file__).with_name("format-1.db")
PASSPHRASE = "format one"

if __name__ == "__main__":
    assert len(FORMATS) == 1, "this version no longer writes format 1"
    with TemporaryDirectory() as home:
        folders = Folders.under(Path(home))
        with closing(Profile.open(folders, PASSPHRASE)) as profile:
            fill(profile)
        shutil.copyfile(folders.database, FIXTURE)
