"""Reading uBlacklist's ruleset format: its match patterns and regular expressions.

The grammar is packages/ruleset/src/ruleset.grammar in github.com/ublacklist/packages.
"""

import re
import string
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import product
from typing import Any, NamedTuple

import re2

from hearth.store.rules import MAX_BROAD_STEPS, SkippedLine

MAX_REGEXES = 2000
MAX_REGEX_STEPS = 100_000  # RE2 instructions, for all the expressions of a list together
MAX_SHARING = 100  # expressions of a list that have the same fixed text

_REGEX_BYTES = 200_000
_PAST_THE_LIMIT = "past the limit on regular expressions"
# An expression is run only on texts that hold its fixed parts. One whose fixed parts all occur in
# this text is "broad": it has to be run on nearly every result.
_COMMON_TEXT = "\n".join(
    ["".join(pair) for pair in product(string.ascii_lowercase + string.digits + "./-_ ", repeat=2)]
    + ["https://www.", "http://www.", ".com/", ".org/", ".html", " the ", " and "]
).encode()
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n((?:.*\n)*?)---[ \t]*$", re.MULTILINE)
_NAME = re.compile(r"""^name:[ \t]*+(?:"(.*)"|'(.*)'|([^#\n]*))""", re.MULTILINE)
_RULE = re.compile(
    r"""(?P<prefix>@\d*+)? \s*+
    (?: <all_urls>
      | (?P<scheme>\*|(?i:https?)) :// (?P<host>(?:\*|[\w-]++)(?:\.[\w-]++)*+) (?P<path>/[!"$-~]*+)
      | (?:(?P<field>url|title) \s*+ (?:=~)? \s*+)?
        / (?P<regex>(?:\\.|\[(?:\\.|[^]\\])*+]|[^/\\[])++) / (?P<flags>[imsu]*+)
    ) \s*+ (?:\#.*)?""",
    re.VERBOSE | re.ASCII,
)
_EXPRESSION = re.compile(r"@if|^@?\d*+\s*+(?:[!(]|\$?\w++\s*+(?:[$^*]?=|/.*/))|/[imsu]*\s++[&|]")
_JAVASCRIPT_ESCAPE = re.compile(
    r"\\(?:u(?P<code>[0-9a-fA-F]{4}|\{\w{1,6}\})|(?P<script>[pP]\{)(?:Script|sc)=|.)"
)


class Action(IntEnum):
    """Where several rules match, the highest counts."""

    BLOCK = 1
    UNBLOCK = 2
    HIGHLIGHT = 3


class MatchPattern(NamedTuple):
    action: Action
    scheme: str  # "*" for either
    host: str  # "*.a.example" covers a.example too
    path: str  # with the query; a final "*" stands for any text


class Regex(NamedTuple):
    action: Action
    field: str  # "url", "title", or "pattern" for the address as match patterns see it
    source: str  # in RE2's syntax


@dataclass
class Ruleset:
    name: str = ""
    patterns: list[MatchPattern] = field(default_factory=list)
    regexes: list[Regex] = field(default_factory=list)
    skipped: list[SkippedLine] = field(default_factory=list)
    broad_steps: int = 0  # RE2 instructions in the broad expressions

    def __len__(self) -> int:
        return len(self.patterns) + len(self.regexes)


def parse(text: str) -> Ruleset:
    """Never fails: a line that cannot be used is noted in `skipped`."""
    text = re.sub(r"\r\n?", "\n", text)
    ruleset, allowance = Ruleset(), _RegexAllowance()
    if front := _FRONT_MATTER.match(text):
        name = _NAME.search(front[1])
        ruleset.name = "".join(name.groups("")).strip() if name else ""
        text = "\n" * front[0].count("\n") + text[front.end() :]
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("#"):
            continue
        rule = _read_rule(line)
        if isinstance(rule, MatchPattern):
            ruleset.patterns.append(rule)
        elif rule is None:
            reason = "an expression" if _EXPRESSION.search(line) else "not a rule"
            ruleset.skipped.append(SkippedLine(number, reason))
        elif refusal := allowance.refusal(rule.source):
            ruleset.skipped.append(SkippedLine(number, refusal))
        else:
            ruleset.regexes.append(rule)
    ruleset.broad_steps = allowance.broad_steps
    return ruleset


def regex_filter(sources: Iterable[str]) -> Any:
    """RE2's prefilter, which runs an expression only on texts that hold its fixed parts."""
    options = re2.Options()
    options.max_mem, options.log_errors, options.never_capture = _REGEX_BYTES, False, True
    prefilter = re2.Filter()
    for source in sources:
        prefilter.Add(source, options)
    prefilter.Compile()
    return prefilter


def shares_too_much(regexes: list[Regex]) -> bool:
    """Whether one word in a result could make more than `MAX_SHARING` expressions run.

    Each expression's own text stands for such a result. Broad ones have a limit of their own.
    """
    if len(regexes) <= MAX_SHARING:
        return False
    try:
        prefilter = regex_filter(regex.source for regex in regexes)
    except re2.error:  # too much fixed text for one filter
        return shares_too_much(regexes[::2]) or shares_too_much(regexes[1::2])
    broad = set(prefilter.Match(_COMMON_TEXT, potential=True) or ())
    woken = (prefilter.Match(one.source.replace("\\", ""), potential=True) for one in regexes)
    return any(len(set(numbers or ()) - broad) > MAX_SHARING for numbers in woken)


def _read_rule(line: str) -> MatchPattern | Regex | None:
    if not (match := _RULE.fullmatch(line)):
        return None
    prefix, scheme, host, path, subject, regex, flags = match.groups()
    action = Action.BLOCK if not prefix else Action.UNBLOCK if prefix == "@" else Action.HIGHLIGHT
    if regex:
        source = _JAVASCRIPT_ESCAPE.sub(_for_re2, regex)
        flags = flags.replace("u", "")  # RE2 always reads Unicode
        return Regex(action, subject or "url", f"(?{flags}){source}" if flags else source)
    if not host:
        return MatchPattern(action, "*", "*", "/*")
    pattern = MatchPattern(action, scheme.lower(), host.lower(), path)
    return _as_regex(pattern) if "*" in path[:-1] else pattern


def _as_regex(pattern: MatchPattern) -> Regex:
    """A pattern with a wildcard inside its path cannot be looked up, so it is run by RE2."""
    scheme = pattern.scheme.replace("*", "https?")
    host = re.escape(pattern.host).replace(r"\*\.", r"([^/]+\.)?").replace(r"\*", "[^/]+")
    path = ".*".join(map(re.escape, pattern.path.split("*")))
    return Regex(pattern.action, "pattern", f"^{scheme}://{host}{path}$".removesuffix(".*$"))


def _for_re2(escape: re.Match[str]) -> str:
    if escape["code"]:
        return rf"\x{{{escape['code'].strip('{}')}}}"
    return rf"\{escape['script']}" if escape["script"] else escape[0]


class _RegexAllowance:
    """Bounds the time and memory that a stranger's expressions can take."""

    def __init__(self) -> None:
        self._count = self._steps = self.broad_steps = 0

    def refusal(self, source: str) -> str | None:
        self._count += 1
        if self._count > MAX_REGEXES or self._steps > MAX_REGEX_STEPS:
            return _PAST_THE_LIMIT
        try:
            alone = regex_filter([source])
        except re2.error:
            return "a regular expression that RE2 cannot run"
        steps = alone.re(0).programsize
        self._steps += steps
        if self._steps > MAX_REGEX_STEPS:
            return _PAST_THE_LIMIT
        if alone.Match(_COMMON_TEXT, potential=True):
            if self.broad_steps + steps > MAX_BROAD_STEPS:
                return "past the limit on regular expressions without fixed text"
            self.broad_steps += steps
        return None
