"""The folders and files in which Hearth keeps its settings and data."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Folders:
    settings: Path
    data: Path

    @classmethod
    def of_user(cls) -> "Folders":
        if home := os.environ.get("HEARTH_HOME"):
            return cls.under(Path(home).expanduser().absolute())
        # Windows and macOS have one folder for both, so the data gets a subfolder.
        return cls(
            platformdirs.user_config_path("hearth", appauthor=False),
            platformdirs.user_data_path("hearth", appauthor=False) / "profile",
        )

    @classmethod
    def under(cls, home: Path) -> "Folders":
        return cls(home, home)

    @property
    def config(self) -> Path:
        return self.settings / "config.toml"

    @property
    def database(self) -> Path:
        return self.data / "hearth.db"

    def pause(self, engine: str) -> Path:
        """The file that records how long an engine is paused."""
        return self.data / f"{engine}.pause"

    def end_pauses(self) -> None:
        for file in self.data.glob(self.pause("*").name):
            file.unlink(missing_ok=True)

    def create(self) -> None:
        for folder in (self.settings, self.data):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def bundled(name: str) -> Path:
    """Find a data folder: inside the package in a wheel, or at the root of a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parents[1] / name
