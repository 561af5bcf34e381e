"""Reading and editing config.toml. Edits keep comments, and a broken file is never ignored."""

import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from hearth.config import Config, checked_changes, config_from
from hearth.drafts import write_whole
from hearth.errors import HearthError

MAX_CHARACTERS = 100_000
_HEADING = "# Hearth's settings. `hearth config show` lists them all.\n"


class ConfigFile:
    """The settings as the file has them now, so a running server follows every edit."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._last_copy = path.with_name("config.last.toml")
        self._lock = path.with_name("config.lock")
        self._parsed = "", Config()

    def read(self) -> Config:
        text, parsed = self._text(), self._parsed
        if text != parsed[0]:
            parsed = self._parsed = text, self._parse(text)
            self._keep_copy(text)
        return parsed[1]

    def update(self, changes: Mapping[str, Any]) -> Config:
        """Set dotted keys (None unsets one) and keep comments. A bad value changes nothing."""
        checked = checked_changes(changes)
        return self._rewrite(lambda: checked)

    def revise(self, changes_to: Callable[[Config], Mapping[str, Any]]) -> Config:
        """Like `update`, for changes that depend on the settings. It reads under the same lock."""
        return self._rewrite(lambda: checked_changes(changes_to(self.read())))

    def _rewrite(self, checked: Callable[[], Mapping[str, Any]]) -> Config:
        from filelock import FileLock

        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._lock):
                text = self._edited(self._text(), checked())
                self.write(text)
        except OSError as error:
            raise HearthError(f"{self.path} cannot be written: {error.strerror}.") from None
        return self._parse(text)

    def write(self, text: str) -> None:
        self._parse(text)
        write_whole(self.path.resolve(), text.encode())
        self._keep_copy(text)

    def last_valid_text(self) -> str:
        """The file's text, or that of its copy if the file is broken or gone."""
        try:
            self.read()
        except HearthError:
            return self._last_copy.read_text(encoding="utf-8") if self._last_copy.exists() else ""
        return self._parsed[0]

    def remove(self) -> None:
        for file in (self._last_copy, self.path, self._lock):
            file.unlink(missing_ok=True)

    def _edited(self, text: str, changes: Mapping[str, Any]) -> str:
        import tomlkit

        try:
            document = tomlkit.parse(text)
            for name, value in changes.items():
                _assign(document, name, value)
        except (ValueError, TypeError, AttributeError) as error:
            self.read()  # a broken file is the likely cause, and this names it
            raise HearthError(f"{self.path} cannot be changed: {error}") from None
        edited = tomlkit.dumps(document)
        return edited if edited.strip() else _HEADING

    def _keep_copy(self, text: str) -> None:
        """The copy tells a later process that a missing file once held settings."""
        with suppress(OSError):  # settings must stay readable on a full or read-only disk
            if not self._last_copy.exists() or self._last_copy.read_bytes() != text.encode():
                write_whole(self._last_copy, text.encode())

    def _text(self) -> str:
        try:
            with self.path.open(encoding="utf-8-sig") as file:
                text = file.read(MAX_CHARACTERS + 1)
        except FileNotFoundError:
            text = ""
        except OSError as error:
            raise HearthError(f"{self.path} cannot be read: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise HearthError(f"{self.path} must be saved as UTF-8.") from None
        if len(text) > MAX_CHARACTERS:
            raise HearthError(f"{self.path} is longer than {MAX_CHARACTERS:,} characters.")
        if text.strip():
            return text
        # Falling back to the defaults would send searches to another engine, and bypass Tor.
        if self._last_copy.exists():
            raise HearthError(
                f"{self.path} is gone or empty. Your last settings are in {self._last_copy}: "
                "copy that file back, or delete it to start from the defaults."
            )
        if self._parsed[0]:
            raise HearthError(f"{self.path} is gone or empty; put it back, or restart Hearth.")
        return ""

    def _parse(self, text: str) -> Config:
        try:
            return config_from(tomllib.loads(text))
        except (ValueError, RecursionError) as error:
            raise HearthError(f"{self.path} is not valid TOML: {error}.") from None
        except HearthError as error:
            raise HearthError(f"{self.path}: {error}") from None


def _assign(document: Any, name: str, value: Any) -> None:
    """Change one setting in a tomlkit document, which keeps the comments and the layout."""
    import tomlkit

    section, _, key = name.partition(".")
    if value is None:
        (document.get(section, {}) if key else document).pop(key or section, None)
    elif key:
        document.setdefault(section, tomlkit.table())[key] = value
    else:  # a table that stays is reused, so the comments inside it move along
        old = document.get(name)
        kept = old.body if isinstance(old, tomlkit.items.AoT) else []
        tables = [
            next((table.copy() for table in kept if table == new), None)
            or tomlkit.item(new).add(tomlkit.nl())
            for new in value
        ]
        document[name] = tomlkit.items.AoT(tables, parsed=True)
