"""The operators that people type into a search box."""

import re
from dataclasses import dataclass, field

_PART = re.compile(
    r"""(?P<minus>(?<!\S)-(?=[\w"“„«]))?
        (?: (?P<operator>site|before|after):(?P<value>\S+)
          | ["“„«](?P<phrase>[^"“”„«»]+)["”“»]
          | (?P<word>\S+) )""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass
class ParsedQuery:
    """Values are as they were typed. A quote that is never closed is ordinary text."""

    text: str = ""  # the words and phrases, without operators
    phrases: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)  # words and phrases
    sites: list[str] = field(default_factory=list)
    excluded_sites: list[str] = field(default_factory=list)
    before: str | None = None
    after: str | None = None

    @property
    def has_operators(self) -> bool:
        return self != ParsedQuery(self.text)


def parse_query(typed: str) -> ParsedQuery:
    query, wanted = ParsedQuery(), []
    for part in _PART.finditer(typed):
        operator, words = (part["operator"] or "").lower(), part["phrase"] or part["word"]
        if operator == "site":
            (query.excluded_sites if part["minus"] else query.sites).append(part["value"])
        elif operator == "before":
            query.before = part["value"]
        elif operator == "after":
            query.after = part["value"]
        elif part["minus"]:
            query.excluded.append(words)
        else:
            wanted.append(words)
            query.phrases += [words] if part["phrase"] else []
    query.text = " ".join(wanted)
    return query
