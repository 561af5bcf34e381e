"""Finding the rules of uBlacklist lists that match a result, without trying each in turn."""

import re
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from urllib.parse import quote

import re2

from hearth.ranking.ublacklist import (
    REGEX_SET_BYTES,
    Action,
    MatchPattern,
    Regex,
    Ruleset,
    regex_options,
)

_PATH = re.compile(r"//[^/?#]*/?([^#]*)")


class RuleIndex:
    def __init__(self, rulesets: Iterable[Ruleset]) -> None:
        # Nearly all rules cover a whole host, and need no more room than their action.
        self._whole_hosts: dict[str, Action] = {}
        self._paths: dict[str, _Paths] = defaultdict(_Paths)
        self._regexes: list[_RegexSet] = []
        for ruleset in rulesets:
            for pattern in ruleset.patterns:
                self._add(pattern)
            for field in {regex.field for regex in ruleset.regexes}:
                self._regexes.append(_RegexSet(field, ruleset.regexes))

    def action(self, url: str, title: str, hosts: Iterable[str]) -> Action | None:
        """`hosts` holds the ways in which a pattern can name this address's host."""
        found = []
        for host in hosts:
            if host in self._whole_hosts:
                found.append(self._whole_hosts[host])
            if host in self._paths:
                found += self._paths[host].actions(url)
        for regexes in self._regexes:
            found += regexes.actions(title if regexes.field == "title" else url)
        return max(found) if found else None

    def _add(self, pattern: MatchPattern) -> None:
        action, scheme, host, path = pattern
        if (scheme, path) == ("*", "/*"):
            self._whole_hosts[host] = max(action, self._whole_hosts.get(host, action))
        else:
            self._paths[host].add(pattern)


def host_spellings(host: str) -> list[str]:
    """For a.example: itself, *.a.example, *.example and *."""
    spellings, rest = [host, "*"], host
    while rest:
        spellings.append(f"*.{rest}")
        rest = rest.partition(".")[2]
    return spellings


class _Paths:
    """The patterns of one host, by the text before their first wildcard."""

    __slots__ = ("_by_start", "_lengths")

    def __init__(self) -> None:
        self._by_start: dict[str, list[MatchPattern]] = defaultdict(list)
        self._lengths: set[int] = set()

    def add(self, pattern: MatchPattern) -> None:
        start = pattern.path.partition("*")[0]
        self._by_start[start].append(pattern)
        self._lengths.add(len(start))

    def actions(self, url: str) -> list[Action]:
        scheme, path = url.partition(":")[0].lower(), _path_of(url)
        return [
            pattern.action
            for length in self._lengths
            for pattern in self._by_start.get(path[:length], ())
            if pattern.scheme in ("*", scheme) and _fits(path, pattern.path)
        ]


class _RegexSet:
    """All of a list's expressions about one field, run in a single pass over the text."""

    def __init__(self, field: str, regexes: list[Regex]) -> None:
        self.field = field
        self._set = re2.Set.SearchSet(regex_options(REGEX_SET_BYTES))
        self._actions = {self._set.Add(r.source): r.action for r in regexes if r.field == field}
        self._set.Compile()

    def actions(self, text: str) -> list[Action]:
        found = self._set.Match(text.encode(errors="replace"))
        return [self._actions[number] for number in found] if found else []


def _path_of(url: str) -> str:
    """The path and query, as a browser spells them."""
    path = f"/{match[1]}" if (match := _PATH.search(url)) else ""
    return path if path.isascii() else quote(path, safe="%/?:@!$&'()*+,;=[]")


def _fits(path: str, pattern: str) -> bool:
    return fnmatchcase(path, pattern.replace("[", "[[]").replace("?", "[?]"))
