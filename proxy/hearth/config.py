"""config.toml: settings that say nothing about the user. All else is in the encrypted store."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from hearth.errors import HearthError
from hearth.folders import write_whole

DEFAULT_PORT = 8642
PROPOSED_THRESHOLD = 0.1

EngineKind = Literal["duckduckgo", "searxng", "brave", "wikipedia", "marginalia", "serper"]
Algorithm = Literal["greedy-il", "greedy-dp"]
SafeSearch = Literal["off", "moderate", "strict"]
Language = Annotated[str, Meta(pattern=r"^[a-z]{2,3}(-[A-Z]{2})?\Z")]


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Privacy(Section, frozen=True):
    threshold: Annotated[float, Meta(ge=0, le=1)] | None = None
    algorithm: Algorithm = "greedy-il"
    request_log: bool = True
    retention_days: Annotated[int, Meta(ge=1, le=36_500)] | None = None


class Search(Section, frozen=True):
    language: Language | None = None
    safe_search: SafeSearch = "moderate"


class Ranking(Section, frozen=True):
    method: Literal["hearth", "classic"] = "hearth"
    model: str = "Xenova/all-MiniLM-L6-v2"


class Network(Section, frozen=True):
    port: Annotated[int, Meta(ge=1, le=65_535)] = DEFAULT_PORT
    socks: Annotated[str, Meta(pattern=r"^socks5h?://\S+:\d{1,5}\Z")] | None = None


class EngineSettings(Section, frozen=True):
    kind: EngineKind
    url: Annotated[str, Meta(pattern=r"^https?://\S+\Z")] | None = None

    def __post_init__(self) -> None:
        if self.kind == "searxng" and self.url is None:
            raise ValueError("a searxng engine needs the `url` of your instance")


class Config(Section, frozen=True):
    privacy: Privacy = Privacy()
    search: Search = Search()
    ranking: Ranking = Ranking()
    network: Network = Network()
    engines: Annotated[tuple[EngineSettings, ...], Meta(min_length=1)] = (
        EngineSettings("duckduckgo"),
    )


class ConfigFile:
    """The settings as the file has them now, so a running server follows every edit."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._parsed = "", Config()

    def read(self) -> Config:
        text = self._text()
        if text != self._parsed[0]:
            self._parsed = text, self._parse(text)
        return self._parsed[1]

    def update(self, changes: Mapping[str, Any]) -> Config:
        """Set dotted keys (None unsets one) and keep comments. A bad value changes nothing."""
        import tomlkit

        try:
            document = tomlkit.parse(self._text())
            for name, value in changes.items():
                section, _, key = name.rpartition(".")
                table = document.setdefault(section, tomlkit.table()) if section else document
                if value is None:
                    table.pop(key, None)
                else:
                    table[key] = value
        except (ValueError, TypeError, AttributeError) as error:
            raise HearthError(f"{self.path} cannot be changed: {error}") from None
        text = tomlkit.dumps(document)
        config = self._parse(text)
        write_whole(self.path.resolve(), text.encode())
        return config

    def _text(self) -> str:
        try:
            return self.path.read_text(encoding="utf-8-sig")
        except FileNotFoundError:
            return ""
        except UnicodeDecodeError:
            raise HearthError(f"{self.path} must be saved as UTF-8.") from None

    def _parse(self, text: str) -> Config:
        try:
            return msgspec.convert(tomllib.loads(text), Config)
        except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
            raise HearthError(f"{self.path}: {str(error).replace('`$.', '`')}") from None
