"""Finding the rules of uBlacklist lists that match a result, without trying each in turn."""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import quote

from hearth.rules.ublacklist import Action, MatchPattern, Regex, Ruleset, regex_filter

_PATH = re.compile(r"//[^/?#]*/?([^#]*)")


class RuleIndex:
    def __init__(self, rulesets: Iterable[Ruleset]) -> None:
        # Nearly all rules cover a whole host, and are stored as just their action.
        self._whole_hosts: dict[str, Action] = {}
        self._paths: dict[str, _Paths] = defaultdict(_Paths)
        self._regexes: list[_RegexSet] = []
        for ruleset in rulesets:
            for pattern in ruleset.patterns:
                self._add(pattern)
            for field in {regex.field for regex in ruleset.regexes}:
                self._regexes.append(_RegexSet(field, ruleset.regexes))

    def action(self, url: str, title: str, host: str) -> Action | None:
        found = []
        for name in _host_spellings(host):
            if name in self._whole_hosts:
                found.append(self._whole_hosts[name])
            if name in self._paths:
                found += self._paths[name].actions(*_scheme_and_path(url))
        for regexes in self._regexes:
            found += regexes.actions(url, title, host)
        return max(found) if found else None

    def _add(self, pattern: MatchPattern) -> None:
        action, scheme, host, path = pattern
        if (scheme, path) == ("*", "/*"):
            self._whole_hosts[host] = max(action, self._whole_hosts.get(host, action))
        else:
            self._paths[host].add(pattern)


def _host_spellings(host: str) -> list[str]:
    """For a.example: itself, *.a.example, *.example and *."""
    spellings, rest = [host, "*"], host
    while rest:
        spellings.append(f"*.{rest}")
        rest = rest.partition(".")[2]
    return spellings


class _Paths:
    """The patterns of one host. A path is looked up whole, and by each prefix that could match."""

    __slots__ = ("_by_path", "_start_lengths")

    def __init__(self) -> None:
        self._by_path: dict[str, set[MatchPattern]] = defaultdict(set)
        self._start_lengths: set[int] = set()

    def add(self, pattern: MatchPattern) -> None:
        self._by_path[pattern.path].add(pattern)
        if pattern.path.endswith("*"):
            self._start_lengths.add(len(pattern.path) - 1)

    def actions(self, scheme: str, path: str) -> list[Action]:
        return [
            pattern.action
            for spelling in (path, *(f"{path[:length]}*" for length in self._start_lengths))
            for pattern in self._by_path.get(spelling, ())
            if pattern.scheme in ("*", scheme)
        ]


class _RegexSet:
    """All of a list's expressions about one field."""

    def __init__(self, field: str, regexes: list[Regex]) -> None:
        self._field = field
        self._regexes = [regex for regex in regexes if regex.field == field]
        self._filter = regex_filter(regex.source for regex in self._regexes)

    def actions(self, url: str, title: str, host: str) -> list[Action]:
        if self._field == "pattern":
            scheme, path = _scheme_and_path(url)
            url = f"{scheme}://{host}{path}"
        text = title if self._field == "title" else url
        found = self._filter.Match(text.encode(errors="replace"))
        return [self._regexes[number].action for number in found or ()]


def _scheme_and_path(url: str) -> tuple[str, str]:
    """The path has its query, and is spelled as a browser spells it."""
    path = f"/{match[1]}" if (match := _PATH.search(url)) else ""
    path = path if path.isascii() else quote(path, "%/?:@!$&'()*+,;=[]", errors="replace")
    return url.partition(":")[0].lower(), path
