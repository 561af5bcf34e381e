"""The parts of a page that are given to the encoder."""

import re
from urllib.parse import unquote

from hearth.text.terms import FUNCTION_WORDS, tidy, words
from hearth.text.urls import registrable_domain, site_of

OPENING_CHARACTERS = 400
PASSAGE_CHARACTERS = 240
SHORTEST_PASSAGE = 30  # characters; a shorter sentence is read with the next one
FEWEST_WORDS = 6  # with fewer, a page's address is read as well

# What any site calls its own parts. "Welcome" or "Contact us" says nothing about a subject.
_BOILERPLATE = frozenset(
    """access account app aspx attention bad cart check checkout comments conditions confirm
    confirmation contact cookie cookies create dashboard default denied document dp error faq
    forbidden forgot found gateway help home homepage htm html inbox index loading log login logout
    main moment new notifications order overview page password php please policy privacy profile
    redirect redirecting register required reset results search service settings sign signin signup
    site support tab terms thank thanks unavailable untitled use verify wait watch website welcome
    wiki""".split()  # noqa: SIM905
)
_SEPARATOR = re.compile(r"\s+[-–—|·•:/]\s+|:\s+")
_PASSAGE = re.compile(
    rf"""\S.{{{SHORTEST_PASSAGE},{PASSAGE_CHARACTERS - 1}}}?(?:[.!?](?=\s)|[。！？\n])  # a sentence
       | \S.{{0,{PASSAGE_CHARACTERS}}}(?=\s|$)  # or as many whole words as fit
       | \S.{{{PASSAGE_CHARACTERS}}}  # or, without spaces, as many characters""",
    re.DOTALL | re.VERBOSE,
)


def page_text(title: str, text: str, url: str) -> str:
    """The text to encode for a page: its title and opening, and if those are short its address."""
    title, opening = tidy(title[:OPENING_CHARACTERS]), tidy(text[:OPENING_CHARACTERS])
    said = opening if opening.startswith(title) else f"{title} {opening}"
    if is_boilerplate(said):
        said = ""
    found = words(said)
    if len(found) < FEWEST_WORDS:
        said = " ".join([said, *(word for word in address_words(url) if word not in found)])
    return tidy(said)


def is_boilerplate(text: str) -> bool:
    return all(map(_says_nothing, words(text)))


def address_words(url: str) -> list[str]:
    host, _, path = url.partition("//")[2][:OPENING_CHARACTERS].partition("/")
    name = host.removeprefix("www.").rpartition(".")[0]
    found = words(unquote(f"{name} {path.partition('?')[0]}"))
    return [word for word in found if word.isalpha() and not _says_nothing(word)]


def without_site_name(title: str, url: str) -> tuple[str, str]:
    """The title and address less the site's name: "Otters - YouTube" is not about YouTube."""
    parts = _SEPARATOR.split(title[:OPENING_CHARACTERS])
    kept = [part for part in parts if len(words(part)) > 3 or not names_its_site(part, url)]
    path = url.partition("//")[2].partition("/")[2]
    return title if kept == parts else " - ".join(kept), f"///{path}"


def passages(text: str) -> list[str]:
    """A long text sentence by sentence, so that harmless ones do not dilute a sealed one."""
    return _PASSAGE.findall(text if len(text) > OPENING_CHARACTERS else "")


def names_its_site(title: str, url: str) -> bool:
    name = registrable_domain(site_of(url)).partition(".")[0].replace("-", "")
    return len(name) > 2 and name in "".join(words(title[:OPENING_CHARACTERS]))


def _says_nothing(word: str) -> bool:
    return word in _BOILERPLATE or word in FUNCTION_WORDS or word.isdigit() or len(word) < 2
