"""Applying the user's rules to results. A rule outranks anything that Hearth has learned."""

from msgspec import Struct

from hearth.errors import HearthError
from hearth.rules.list_index import RuleIndex
from hearth.rules.ublacklist import Action, parse
from hearth.store import Database, rules
from hearth.store.cache import VersionedCache
from hearth.store.rules import LISTS, PHRASES, Rule
from hearth.text.terms import fold, has_phrase, tidy
from hearth.text.urls import enclosing_sites, host_of, site_of_host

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
        hosts = [host_of(url) or "" for url, _ in results]
        own, indexes = self._own_rules(set(hosts)), self._current_indexes()
        return [
            "block"
            if _hides(phrases, title)
            else own.get(host) or _listed(indexes, url, title, host)
            for (url, title), host in zip(results, hosts, strict=True)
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
        listed = _listed(self._current_indexes(), url, title, host_of(url) or "")
        return None if listed == "normal" else InheritedRule(listed, None)

    def _own_rules(self, hosts: set[str]) -> dict[str, Rule]:
        above = {host: enclosing_sites(site_of_host(host)) for host in hosts}
        held = rules.among(self._db, set().union(*above.values()))
        # The nearest site comes last, so it overwrites the others.
        return {host: held[site] for host in hosts for site in above[host][::-1] if site in held}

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


def _listed(indexes: list[RuleIndex], url: str, title: str, host: str) -> Rule:
    for index in indexes:
        if action := index.action(url, title, host):
            return _MEANING[action]
    return "normal"
