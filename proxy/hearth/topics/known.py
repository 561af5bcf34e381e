"""What an address or a name gives away, from the tables in taxonomy/known/."""

import hashlib
import re
import tomllib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from hearth.folders import bundled
from hearth.text.terms import fold, words
from hearth.text.urls import enclosing_sites, site_of

# Besides topics, the tables have these two keys.
NO_SUBJECT = "none"
MANY_SUBJECTS = "mixed"

_MOST_SEGMENTS = 6
_SUBREDDIT = re.compile(r"(?<!\w)r/(\w+)")
_COMPOUND_START, _LONGEST_NAME = 8, 30  # letters; a shorter name starts harmless words too
_SHORTEST_STEM = 2  # letters before a drug's ending


class KnownNames:
    def __init__(self, folder: Path | None = None) -> None:
        files = sorted((folder or bundled("taxonomy") / "known").glob("*.toml"))
        texts = {file.stem: file.read_text(encoding="utf-8") for file in files}
        tables = {name: tomllib.loads(text) for name, text in texts.items()}
        self.digest: str = hashlib.sha256("".join(texts.values()).encode()).hexdigest()[:16]
        self.generic_titles: list[str] = tables["pages"]["titles"]
        self._sites = _inverted(tables["sites"])
        self._subreddits = _inverted(tables["subreddits"])
        self._sections = _inverted(tables["sections"])
        names = tables["names"].items()
        self._words = _inverted({topic: table["words"] for topic, table in names})
        self._endings = _inverted({topic: table.get("endings", []) for topic, table in names})
        self._any_ending = tuple(self._endings)

    def site(self, url: str) -> str | None:
        """The topic of the site or subreddit, NO_SUBJECT, MANY_SUBJECTS, or None if not listed."""
        segments = path_segments(url)
        for site in enclosing_sites(site_of(url)):
            if site == "reddit.com" and (listed := self.subreddit("/".join(segments[:2]))):
                return listed
            for depth in range(len(segments), -1, -1):
                if listed := self._sites.get("/".join([site, *segments[:depth]])):
                    return listed
        return None

    def subreddit(self, text: str) -> str | None:
        found = _SUBREDDIT.search(text)
        return self._subreddits.get(found[1].lower()) if found else None

    def sections(self, url: str) -> list[str]:
        """The topics that subdomains and folders name, such as sport.example.org or /health/."""
        parts = [*site_of(url).split(".")[:-2], *path_segments(url)]
        return [self._sections[part] for part in parts if part in self._sections]

    def sealed_names(self, text: str) -> Iterator[str]:
        """The topic of each word, or pair of words, that is enough to seal a text."""
        for word, following in pairwise([*words(text), ""]):
            topic = self._words.get(word) or self._words.get(f"{word} {following}")
            if topic := topic or self._start_of_compound(word):
                yield topic
            elif word[_SHORTEST_STEM:].endswith(self._any_ending):
                yield next(topic for end, topic in self._endings.items() if word.endswith(end))

    def _start_of_compound(self, word: str) -> str | None:
        """German and host names run words together, as in "diabetesforum"."""
        starts = (word[:end] for end in range(_COMPOUND_START, min(len(word) - 2, _LONGEST_NAME)))
        return next(filter(None, map(self._words.get, starts)), None)


def _inverted(table: dict[str, Any]) -> dict[str, str]:
    return {fold(entry): key for key, entries in table.items() for entry in entries}


def path_segments(url: str) -> list[str]:
    path = urlsplit(url).path if site_of(url) else ""
    return [fold(unquote(part)) for part in path.split("/")[1 : _MOST_SEGMENTS + 1] if part]
