"""Applying the user's rules to results. A rule outranks anything that Hearth has learned."""

import time

from msgspec import Struct

from hearth.errors import HearthError
from hearth.rules.list_index import REGEX_SECONDS, Link, RuleIndex
from hearth.rules.ublacklist import Action, parse
from hearth.store import Database, rules
from hearth.store.cache import VersionedCache
from hearth.store.rules import LISTS, PHRASES, Rule
from hearth.text.terms import fold, has_phrase, tidy
from hearth.text.urls import enclosing_sites, site_of_host

MAX_PHRASES = 200
MAX_PHRASE_LENGTH = 100

_MEANING: dict[Action, Rule] = {
    Action.BLOCK: "block",
    Action.UNBLOCK: "normal",
    Action.HIGHLIGHT: "raise",
}


class InheritedRule(Struct):
    """What applies to a site that has no rule of its own."""

    rule: Rule
    site: str | None  # the enclosing site whose rule it is; None if it comes from a list


class Rules:
    """Applies the stored rules. It compiles the lists again only when their text changes."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._indexes = VersionedCache[list[RuleIndex]]()

    def judge(self, results: list[tuple[str, str]]) -> list[Rule]:
        """The rule for each (address, title).

        The first of these that matches decides: a title phrase, the rule for the nearest site, the
        imported lists, the subscriptions.
        """
        phrases = [fold(phrase) for phrase in PHRASES.get(self._db)]
        links = [Link.of(url, title) for url, title in results]
        own = self._own_rules({link.host for link in links})
        return [
            "block" if _hides(phrases, link.title) else own.get(link.host) or listed
            for link, listed in zip(links, self._listed(links), strict=True)
        ]

    def prepare(self) -> None:
        """Compile the lists if they have changed, so that no search has to wait for it."""
        self._current_indexes()

    def inherited(self, site: str, url: str, title: str) -> InheritedRule | None:
        """The rule that a result would have if its site had none of its own."""
        above = enclosing_sites(site)[1:]
        held = rules.among(self._db, set(above))
        if nearest := next((name for name in above if name in held), None):
            return InheritedRule(held[nearest], nearest)
        [listed] = self._listed([Link.of(url, title)])
        return None if listed == "normal" else InheritedRule(listed, None)

    def _own_rules(self, hosts: set[str]) -> dict[str, Rule]:
        above = {host: enclosing_sites(site_of_host(host)) for host in hosts}
        held = rules.among(self._db, set().union(*above.values()))
        # The nearest site comes last, so it overwrites the others.
        return {host: held[site] for host in hosts for site in above[host][::-1] if site in held}

    def _listed(self, links: list[Link]) -> list[Rule]:
        indexes = self._current_indexes()
        deadline = time.thread_time() + REGEX_SECONDS * max(1, len(links) / 100)
        found: list[Action | None] = [None] * len(links)
        for index in indexes:
            actions = index.actions(links, deadline)
            found = [earlier or action for earlier, action in zip(found, actions, strict=True)]
        return [_MEANING[action] if action else "normal" for action in found]

    def _current_indexes(self) -> list[RuleIndex]:
        lists = LISTS.get(self._db).values()
        imported = [about.id for about in lists if not about.url]
        subscribed = [about.id for about in lists if about.url]
        return self._indexes.get(
            frozenset((about.id, about.digest) for about in lists),
            lambda: [self._compile(ids) for ids in (imported, subscribed) if ids],
        )

    def _compile(self, list_ids: list[str]) -> RuleIndex:
        return RuleIndex(parse(rules.list_text(self._db, list_id)) for list_id in list_ids)


def hide_phrase(db: Database, typed: str) -> bool:
    """Returns whether the phrase is new."""
    if len(typed) > MAX_PHRASE_LENGTH or not fold(phrase := tidy(typed)).strip():
        raise HearthError(f"A title phrase needs from 1 to {MAX_PHRASE_LENGTH} characters.")
    with db.transaction():
        held = PHRASES.get(db)
        if fold(phrase) in map(fold, held):
            return False
        if len(held) >= MAX_PHRASES:
            raise HearthError(
                f"Hearth keeps at most {MAX_PHRASES} title phrases; remove one first."
            )
        PHRASES.set(db, [*held, phrase])
    return True


def unhide_phrase(db: Database, typed: str) -> None:
    with db.transaction():
        held = PHRASES.get(db)
        kept = [phrase for phrase in held if fold(phrase) != fold(tidy(typed))]
        if kept == held:
            raise HearthError("That is not one of the title phrases that you hide.")
        PHRASES.set(db, kept)


def _hides(phrases: list[str], title: str) -> bool:
    if not phrases:
        return False
    folded = " ".join(fold(title).split())
    return any(has_phrase(folded, phrase) for phrase in phrases if phrase in folded)
