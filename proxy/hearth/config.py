"""The settings in config.toml, and their validation. Personal settings are in the store."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from operator import attrgetter
from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta

from hearth.errors import HearthError

DEFAULT_PORT = 8642
PROPOSED_THRESHOLD = 0.1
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
_ACCEPTED_VALUES = SETTINGS | {
    "engines.kind": _one_of(EngineKind),
    "engines.url": 'an address such as "http://127.0.0.1:8888"',
    "engines.requests_per_second": "a number from 0.5 to 1000, or 0 for no limit",
    "engines.requests_per_minute": "a whole number from 1 to 10000, or 0 for no limit",
}


class SettingError(HearthError):
    """A value that a setting does not accept."""

    def __init__(self, name: str) -> None:
        self.expected = _ACCEPTED_VALUES.get(name, f"a section headed [{name}]")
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


def value_of(config: Config, name: str) -> Any:
    """One setting, as plain data."""
    if name not in SETTINGS:
        raise HearthError(_unknown(name))
    return msgspec.to_builtins(attrgetter(name)(config))


def explicit_settings(text: str) -> dict[str, Any]:
    """The settings that the text of a config.toml spells out, by name."""
    document = tomllib.loads(text)
    config = config_from(document)
    sections = {name: keys for name, keys in document.items() if isinstance(keys, dict)}
    written = {*document, *(f"{name}.{key}" for name, keys in sections.items() for key in keys)}
    return {name: value_of(config, name) for name in SETTINGS if name in written}


def value_from_text(name: str, text: str) -> Any:
    """Convert text typed on the command line to the type of its setting."""
    return value_of(config_from(_as_document(name, text), strict=False), name)


def engine_from(**fields: object) -> EngineSettings:
    """One engine as a person or a client described it."""
    return config_from({"engines": [fields]}).engines[0]


def checked_changes(changes: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _checked(name, value) for name, value in changes.items()}


def _checked(name: str, value: object) -> Any:
    fields = _as_document(name, value)
    return None if value is None else value_of(config_from(fields), name)


def _as_document(name: str, value: object) -> dict[str, object]:
    if name not in SETTINGS:
        raise HearthError(_unknown(name))
    section, _, key = name.partition(".")
    return {section: {key: value} if key else value}


def config_from(fields: Mapping[str, object], *, strict: bool = True) -> Config:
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
        yield HearthError(f"Each engine needs a `kind`: {_ACCEPTED_VALUES['engines.kind']}.")


def _unknown(name: str) -> str:
    known = [*_ACCEPTED_VALUES, *Config.__struct_fields__]
    close = [match for match in get_close_matches(name[:80].lower(), known, 1) if match != name]
    advice = f"did you mean `{close[0]}`?" if close else "docs/configuration.md lists them."
    return f"There is no setting {name[:80]!r}; {advice}"
