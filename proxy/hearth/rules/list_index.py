"""Finding the rules of uBlacklist lists that match a result, without trying each in turn."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import quote

import re2

from hearth.rules.ublacklist import Action, MatchPattern, Regex, Ruleset, regex_filter
from hearth.text.urls import host_of

# The processor time that regular expressions may take for up to a hundred results. No limit on a
# list's size can replace this, because their cost depends on the words that the results hold.
REGEX_SECONDS = 0.035

_STEPS_AT_ONCE = 2000  # RE2 instructions that may run between two looks at the time
_PATH = re.compile(r"//[^/?#]*/?([^#]*)")


class Link(NamedTuple):
    """A result, in the parts that rules are about."""

    url: str
    title: str
    host: str
    scheme: str
    path: str  # with the query, and spelled as a browser spells it

    @classmethod
    def of(cls, url: str, title: str) -> "Link":
        path = f"/{match[1]}" if (match := _PATH.search(url)) else ""
        path = path if path.isascii() else quote(path, "%/?:@!$&'()*+,;=[]", errors="replace")
        return cls(url, title, host_of(url) or "", url.partition(":")[0].lower(), path)

    @property
    def pattern(self) -> str:
        """The address as match patterns see it, without a port or a fragment."""
        return f"{self.scheme}://{self.host}{self.path}"


class RuleIndex:
    def __init__(self, rulesets: Iterable[Ruleset]) -> None:
        # Nearly all rules cover a whole host, and are stored as just their action.
        self._whole_hosts: dict[str, Action] = {}
        self._paths: dict[str, _Paths] = defaultdict(_Paths)
        self._regex_sets: list[_RegexSet] = []
        for ruleset in rulesets:
            for pattern in ruleset.patterns:
                self._add(pattern)
            for field in sorted({regex.field for regex in ruleset.regexes}):
                self._add_regexes([regex for regex in ruleset.regexes if regex.field == field])

    def actions(self, links: Sequence[Link], deadline: float) -> list[Action | None]:
        """The strongest action for each link.

        Regular expressions are run until `time.thread_time()` reaches the deadline. Those that
        were slowest last time come last, so that a crafted list holds up only its own rules.
        """
        found = [list(self._pattern_actions(link)) for link in links]
        for regexes in sorted(self._regex_sets, key=lambda one: one.last_seconds):
            if (began := time.thread_time()) < deadline:
                for place, action in regexes.matches(links, deadline):
                    found[place].append(action)
                regexes.last_seconds = time.thread_time() - began
        return [max(actions, default=None) for actions in found]

    def _pattern_actions(self, link: Link) -> Iterator[Action]:
        for name in _host_spellings(link.host):
            if name in self._whole_hosts:
                yield self._whole_hosts[name]
            if name in self._paths:
                yield from self._paths[name].actions(link)

    def _add(self, pattern: MatchPattern) -> None:
        action, scheme, host, path = pattern
        if (scheme, path) == ("*", "/*"):
            self._whole_hosts[host] = max(action, self._whole_hosts.get(host, action))
        else:
            self._paths[host].add(pattern)

    def _add_regexes(self, regexes: list[Regex]) -> None:
        try:
            self._regex_sets.append(_RegexSet(regexes))
        except re2.error:  # too much fixed text for one filter; each is known to compile alone
            self._add_regexes(regexes[::2])
            self._add_regexes(regexes[1::2])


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

    def actions(self, link: Link) -> list[Action]:
        lengths = self._start_lengths.intersection(range(len(link.path) + 1))
        return [
            pattern.action
            for spelling in (link.path, *(f"{link.path[:length]}*" for length in lengths))
            for pattern in self._by_path.get(spelling, ())
            if pattern.scheme in ("*", link.scheme)
        ]


class _RegexSet:
    """Expressions about one field. Each is run only on texts that hold its fixed parts."""

    def __init__(self, regexes: list[Regex]) -> None:
        self.last_seconds = 0.0
        self._field = regexes[0].field
        self._actions = [regex.action for regex in regexes]
        self._filter = regex_filter(regex.source for regex in regexes)
        self._steps = [self._filter.re(number).programsize for number in range(len(regexes))]

    def matches(self, links: Sequence[Link], deadline: float) -> Iterator[tuple[int, Action]]:
        """The place of each link that an expression matches, with that expression's action."""
        for place, link in enumerate(links):
            text = getattr(link, self._field).encode(errors="replace")
            if not (candidates := self._filter.Match(text, potential=True)):
                continue
            if time.thread_time() >= deadline:
                return
            if sum(self._steps[number] for number in candidates) <= _STEPS_AT_ONCE:
                matching = self._filter.Match(text) or ()
            else:
                in_time = takewhile(lambda _: time.thread_time() < deadline, candidates)
                matching = [number for number in in_time if self._filter.re(number).search(text)]
            yield from ((place, self._actions[number]) for number in matching)
