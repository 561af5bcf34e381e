import random
import string

import pytest

from hearth.store import fulltext, maintenance
from store.filling import decrypted


def add(db, rowid, words):
    db.run("INSERT INTO page_terms (rowid, title, text) VALUES (?, '', ?)", rowid, " ".join(words))


def found(db, word):
    return db.column("SELECT rowid FROM page_terms WHERE page_terms MATCH ?", f'"{word}"')


@pytest.mark.parametrize("others_removed", [0, 150], ids=["one by one", "by rebuilding"])
@pytest.mark.parametrize("stem", ["zqcanary", "żółwcanary"])
def test_no_word_is_left_even_where_it_opened_a_leaf(profile, stem, others_removed):
    db = profile.db
    with db.transaction():
        add(db, 1, [f"{stem}{number}x" for number in range(3000)])
        add(db, 2, [f"{stem[:2]}{letter}" for letter in string.ascii_lowercase])
        for rowid in range(3, 200):
            add(db, rowid, [f"word{rowid}", "common"])
    assert any(b"canary" in term for term in db.column("SELECT term FROM page_terms_idx"))
    with db.transaction():
        fulltext.unindex(db, "page_terms", [1, *range(3, 3 + others_removed)])
    db.empty_log()
    assert b"canary" not in decrypted(db)
    assert found(db, "common") == list(range(3 + others_removed, 200))
    maintenance.check(db)


@pytest.mark.parametrize("seed", range(3))
def test_all_other_words_are_still_found(profile, seed):
    db, rng = profile.db, random.Random(seed)
    rows = {
        rowid: {"".join(rng.choices("abcé", k=rng.randint(2, 9))) for _ in range(250)}
        for rowid in range(1, 41)
    }
    for first in range(1, 41, 10):  # a segment each
        with db.transaction():
            for rowid in range(first, first + 10):
                add(db, rowid, sorted(rows[rowid]))
    vocabulary = set().union(*rows.values())
    for rowid in rng.sample(sorted(rows), 25):
        with db.transaction():
            fulltext.unindex(db, "page_terms", [rowid])
        del rows[rowid]
    for word in vocabulary:
        assert found(db, word) == [rowid for rowid, words in rows.items() if word in words]
    maintenance.check(db)
