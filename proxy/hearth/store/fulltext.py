"""The FTS5 indexes: match expressions, and removing rows so that none of their words stays.

The indexes hold `terms()`, so a query's own syntax never reaches them.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import Literal

from hearth.store.database import Database

_MAX_TERMS = 32


def matching(terms: Iterable[str], operator: Literal["AND", "OR"] = "AND") -> str:
    """An expression for all or any of the terms; with no terms it matches nothing."""
    distinct = list(dict.fromkeys(terms))[:_MAX_TERMS]
    return f" {operator} ".join(f'"{term}"' for term in distinct) or '""'


def matching_groups(groups: Iterable[Iterable[str]]) -> str:
    """An expression that requires at least one term from every group."""
    return " AND ".join(f"({matching(group, 'OR')})" for group in groups) or '""'


def matching_phrases(phrases: Iterable[list[str]], operator: Literal["AND", "OR"]) -> str | None:
    """An expression for all or any of the phrases, or None if there are none."""
    return f" {operator} ".join(f'"{" ".join(terms)}"' for terms in phrases if terms) or None


Index = Literal["page_terms", "query_terms"]

_TOKEN = re.compile(rb"[a-z0-9+#\x80-\xff]+")
_MAIN_INDEX = b"0"  # FTS5 puts this before each term
_FEW_ROWS = 100
_REBUILD_SHARE = 0.01  # a secure delete costs about a hundred times what indexing the row did


def unindex(db: Database, index: Index, ids: list[int]) -> None:
    """Remove rows so that none of their words stays in the index. Call inside a transaction."""
    if not ids:
        return
    among = "rowid IN (SELECT value FROM json_each(?))"
    if len(ids) > max(_FEW_ROWS, _REBUILD_SHARE * _size(db, index)):
        db.run(f"DELETE FROM {index}_content WHERE {among}", ids)
        db.run(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
        return
    words = {
        _MAIN_INDEX + token
        for row in db.stream(f"SELECT * FROM {index} WHERE {among}", ids)
        for token in _TOKEN.findall(" ".join(row).encode().lower())
    }
    db.run(f"DELETE FROM {index} WHERE {among}", ids)
    db.run(f"INSERT INTO {index} ({index}) VALUES ('flush')")
    _replace_separators(db, index, sorted(words))


def _size(db: Database, index: Index) -> int:
    return int(db.value(f"SELECT count(*) FROM {index}_docsize"))


def _replace_separators(db: Database, index: Index, words: list[bytes]) -> None:
    """Replace the separator keys that are prefixes of deleted words.

    FTS5 locates each leaf page by a prefix of its first word, and secure-delete leaves those
    prefixes in place. The next word still in the index sorts between the same neighbours, so it can
    be the key instead.
    """
    db.run(
        f"""CREATE VIRTUAL TABLE IF NOT EXISTS temp.{index}_words
            USING fts5vocab (main, {index}, instance)"""
    )
    for segment, separator in db.rows(
        f"SELECT segid, term FROM {index}_idx WHERE length(term) > 1"
    ):
        place = bisect_left(words, separator)
        if place == len(words) or not words[place].startswith(separator):
            continue
        following = db.value(
            f"SELECT CAST(term AS BLOB) FROM {index}_words WHERE term >= CAST(? AS TEXT) LIMIT 1",
            separator.removeprefix(_MAIN_INDEX),
        )
        if following and not (_MAIN_INDEX + following).startswith(separator):
            db.run(
                f"UPDATE {index}_idx SET term = ? WHERE segid = ? AND term = ?",
                _MAIN_INDEX + following,
                segment,
                separator,
            )
