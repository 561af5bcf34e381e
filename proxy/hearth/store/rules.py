"""The user's rule for each site, the title phrases to hide, and whole lists of rules."""

from typing import Literal

from msgspec import Struct

from hearth.errors import HearthError
from hearth.store.database import Database
from hearth.store.preferences import Preference, PreferenceMap

Rule = Literal["block", "lower", "normal", "raise", "pin"]

MAX_LIST_BYTES = 5_000_000
MAX_LISTS = 20
# These three limit all lists together.
MAX_RULES = 300_000
MAX_REGEXES_IN_ALL = 5000
MAX_BROAD_STEPS = 1500  # RE2 instructions in expressions that have to be run on every result

_PIECE_LENGTH = 4000


class SkippedLine(Struct, frozen=True):
    line: int
    reason: str


class RuleList(Struct, frozen=True):
    """A list's description. Its text is stored separately, because every search reads this."""

    id: str
    name: str
    url: str | None  # set for a subscription
    digest: str
    rules: int
    skipped: int
    first_skipped: list[SkippedLine]
    updated_at: float
    error: str | None = None  # why the last attempt to update it failed
    regexes: int = 0
    broad_steps: int = 0


PHRASES = Preference("hidden title phrases", list[str], [])
LISTS = Preference("rule lists", dict[str, RuleList], {})


def read(db: Database) -> dict[str, Rule]:
    return dict(db.rows("SELECT site, rule FROM site_rules ORDER BY site"))


def dated(db: Database) -> list[tuple[str, Rule, float]]:
    return db.rows("SELECT site, rule, at FROM site_rules ORDER BY site")


def among(db: Database, sites: set[str]) -> dict[str, Rule]:
    return dict(
        db.rows("SELECT site, rule FROM json_each(?) JOIN site_rules ON site = value", sites)
    )


def write(db: Database, site: str, rule: Rule, at: float = 0) -> None:
    """`at` is when the user set the rule, or 0 if that is not known."""
    with db.change():
        db.run("DELETE FROM site_rules WHERE site = ?", site)
        if rule != "normal":
            db.run("INSERT INTO site_rules VALUES (?, ?, ?)", site, rule, at)


def rated_pages_about(db: Database, topics: list[str]) -> list[str]:
    """The keys of the rated pages that are filed under these topics."""
    return db.column(
        """SELECT key FROM opinions JOIN pages USING (key) JOIN filings ON page_id = id
           WHERE topic IN (SELECT value FROM json_each(?))""",
        topics,
    )


def list_text(db: Database, list_id: str) -> str:
    return "".join(_pieces(list_id).values(db))


def write_list(db: Database, about: RuleList, text: str) -> None:
    starts = range(0, len(text), _PIECE_LENGTH)
    with db.transaction():
        _require_room([*(LISTS.get(db) | {about.id: about}).values()])
        _pieces(about.id).replace(db, {f"{at:09}": text[at : at + _PIECE_LENGTH] for at in starts})
        describe_list(db, about)


def describe_list(db: Database, about: RuleList) -> None:
    LISTS.update(db, lambda held: held | {about.id: about})


def delete_list(db: Database, list_id: str) -> None:
    with db.transaction():
        _pieces(list_id).replace(db, {})
        LISTS.update(db, lambda held: {key: held[key] for key in held if key != list_id})


def _require_room(lists: list[RuleList]) -> None:
    for amount, limit, what in (
        (len(lists), MAX_LISTS, "lists"),
        (sum(one.rules for one in lists), MAX_RULES, "rules in all lists"),
        (sum(one.regexes for one in lists), MAX_REGEXES_IN_ALL, "regular expressions in all lists"),
        (
            sum(one.broad_steps for one in lists),
            MAX_BROAD_STEPS,
            "RE2 instructions for regular expressions without fixed text",
        ),
    ):
        if amount > limit:
            raise HearthError(f"Hearth keeps at most {limit:,} {what}; remove a list first.")


def _pieces(list_id: str) -> PreferenceMap[str]:
    return PreferenceMap(f"rule list {list_id}", str)
