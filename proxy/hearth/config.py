"""config.toml holds the settings that say nothing about the user. The rest is encrypted."""

import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta

from hearth.drafts import write_whole
from hearth.errors import HearthError

DEFAULT_PORT = 8642
PROPOSED_THRESHOLD = 0.1
MAX_CHARACTERS = 100_000
NEEDS_RESTART = ("network.port", "ranking.model")

EngineKind = Literal[
    "duckduckgo",
    "brave",
    "searxng",
    "kagi",
    "tavily",
    "mojeek",
    "serper",
    "marginalia",
    "mwmbl",
    "wikipedia",
]
Algorithm = Literal["greedy-il", "greedy-dp"]
SafeSearch = Literal["off", "moderate", "strict"]
Method = Literal["hearth", "classic"]
Language = Annotated[str, Meta(pattern=r"^[a-z]{2,3}(-[A-Z]{2})?\Z")]
_HTTPS_ORIGIN = r"(?ai)^https://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[1-9]\d*)?/?\Z"


def _one_of(choices: object) -> str:
    *others, last = (f'"{choice}"' for choice in get_args(choices))
    return f"{', '.join(others)} or {last}"


# Every setting, with the values that it accepts. Error messages quote these descriptions.
SETTINGS = {
    "privacy.threshold": "a number from 0 to 1, such as 0.1",
    "privacy.algorithm": _one_of(Algorithm),
    "privacy.request_log": "true or false",
    "privacy.retention_days": "a whole number of days from 1 to 36500",
    "search.language": 'a language code such as "de", or one with a region such as "en-GB"',
    "search.safe_search": _one_of(SafeSearch),
    "search.engines_at_once": "a whole number from 1 to 5",
    "ranking.method": _one_of(Method),
    "ranking.model": "the name of a model, or a folder",
    "ranking.multilingual": "true or false",
    "network.port": "a whole number from 1 to 65535",
    "network.socks": 'an address such as "socks5://127.0.0.1:9050"',
    "network.public_url": 'an HTTPS address without a path, such as "https://hearth.example.org"',
    "engines": "1 to 20 tables, each headed [[engines]]",
}
_TAKES = SETTINGS | {
    "engines.kind": _one_of(EngineKind),
    "engines.url": 'an address such as "http://127.0.0.1:8888"',
    "engines.requests_per_second": "a number from 0.5 to 1000, or 0 for no limit",
    "engines.requests_per_minute": "a whole number from 1 to 10000, or 0 for no limit",
}
_HEADING = "# Hearth's settings. `hearth config show` lists them all.\n"


class SettingError(HearthError):
    """A value that a setting does not accept."""

    def __init__(self, name: str) -> None:
        self.expected = _TAKES.get(name, f"a section headed [{name}]")
        super().__init__(f"`{name}` must be {self.expected}.")


def _require_address(name: str, url: str | None) -> None:
    with suppress(ValueError):
        if url is None or (urlsplit(url).hostname and urlsplit(url).port != 0):
            return
    raise SettingError(name)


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
    engines_at_once: Annotated[int, Meta(ge=1, le=5)] = 1


class Ranking(Section, frozen=True):
    method: Method = "hearth"
    model: Annotated[str, Meta(min_length=1)] = "Xenova/all-MiniLM-L6-v2"
    multilingual: bool = False


class Network(Section, frozen=True):
    port: Annotated[int, Meta(ge=1, le=65_535)] = DEFAULT_PORT
    socks: Annotated[str, Meta(pattern=r"^socks5h?://\S+:\d{1,5}\Z")] | None = None
    public_url: Annotated[str, Meta(pattern=_HTTPS_ORIGIN)] | None = None

    def __post_init__(self) -> None:
        _require_address("network.socks", self.socks)
        _require_address("network.public_url", self.public_url)

    @property
    def public_origin(self) -> str | None:
        """`public_url` as a browser spells it."""
        return self.public_url and self.public_url.lower().rstrip("/").removesuffix(":443")


class EngineSettings(Section, frozen=True, omit_defaults=True):
    kind: EngineKind
    url: Annotated[str, Meta(pattern=r"^https?://\S+\Z")] | None = None
    # Unset, the usual limits of that kind of engine hold.
    requests_per_second: Annotated[float, Meta(ge=0, le=1000)] | None = None
    requests_per_minute: Annotated[int, Meta(ge=0, le=10_000)] | None = None

    def __post_init__(self) -> None:
        _require_address("engines.url", self.url)
        if 0 < (self.requests_per_second or 0) < 0.5:
            raise SettingError("engines.requests_per_second")
        if self.kind == "searxng" and self.url is None:
            raise HearthError("A searxng engine needs the address of your instance.")


class Config(Section, frozen=True):
    privacy: Privacy = Privacy()
    search: Search = Search()
    ranking: Ranking = Ranking()
    network: Network = Network()
    engines: Annotated[tuple[EngineSettings, ...], Meta(min_length=1, max_length=20)] = (
        EngineSettings("duckduckgo"),
    )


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
        checked = _all_checked(changes)
        return self._rewrite(lambda: checked)

    def revise(self, changes_to: Callable[[Config], Mapping[str, Any]]) -> Config:
        """Like `update`, for changes that build on the settings: no other change comes between."""
        return self._rewrite(lambda: _all_checked(changes_to(self.read())))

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
            return _converted(tomllib.loads(text))
        except (ValueError, RecursionError) as error:
            raise HearthError(f"{self.path} is not valid TOML: {error}.") from None
        except HearthError as error:
            raise HearthError(f"{self.path}: {error}") from None


def value_of(config: Config, name: str) -> Any:
    """One setting, as plain data."""
    if name not in SETTINGS:
        raise HearthError(_unknown(name))
    return msgspec.to_builtins(attrgetter(name)(config))


def explicit_settings(text: str) -> dict[str, Any]:
    """The settings that the text of a config.toml spells out, by name."""
    document = tomllib.loads(text)
    config = _converted(document)
    sections = {name: keys for name, keys in document.items() if isinstance(keys, dict)}
    written = {*document, *(f"{name}.{key}" for name, keys in sections.items() for key in keys)}
    return {name: value_of(config, name) for name in SETTINGS if name in written}


def value_from_text(name: str, text: str) -> Any:
    """Convert text typed on the command line to the type of its setting."""
    return value_of(_converted(_alone(name, text), strict=False), name)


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


def engine_from(fields: Mapping[str, object]) -> EngineSettings:
    """One engine as a person or a client described it."""
    return _converted({"engines": [fields]}).engines[0]


def _all_checked(changes: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _checked(name, value) for name, value in changes.items()}


def _checked(name: str, value: object) -> Any:
    fields = _alone(name, value)
    return None if value is None else value_of(_converted(fields), name)


def _alone(name: str, value: object) -> dict[str, object]:
    if name not in SETTINGS:
        raise HearthError(_unknown(name))
    section, _, key = name.partition(".")
    return {section: {key: value} if key else value}


def _converted(fields: Mapping[str, object], *, strict: bool = True) -> Config:
    try:
        return msgspec.convert(fields, Config, strict=strict)
    except msgspec.ValidationError:
        raise next(_faults(fields, Config, "", strict)) from None


def _faults(table: object, kind: type[Section], name: str, strict: bool) -> Iterator[HearthError]:
    """Convert a table's values one by one, to find out which of them msgspec refused."""
    if isinstance(table, kind):
        return
    if not isinstance(table, Mapping):
        yield SettingError(name)
        return
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    for key, value in table.items():
        path = f"{name}.{key}".lstrip(".")
        if key not in fields:
            yield HearthError(_unknown(path))
            continue
        try:
            msgspec.convert(value, fields[key].type, strict=strict)
        except msgspec.ValidationError:
            if isinstance(default := fields[key].default, Section):
                yield from _faults(value, type(default), path, strict)
            elif path == "engines" and isinstance(value, list | tuple):
                for engine in value:
                    yield from _faults(engine, EngineSettings, path, strict)
            yield SettingError(path)
    if kind is EngineSettings and "kind" not in table:
        yield HearthError(f"Each engine needs a `kind`: {_TAKES['engines.kind']}.")


def _unknown(name: str) -> str:
    known = [*_TAKES, *Config.__struct_fields__]
    close = [match for match in get_close_matches(name[:80].lower(), known, 1) if match != name]
    advice = f"did you mean `{close[0]}`?" if close else "docs/configuration.md lists them."
    return f"There is no setting {name[:80]!r}; {advice}"
