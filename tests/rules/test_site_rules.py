import time
from itertools import count

import pytest

from hearth.errors import HearthError
from hearth.learning.intake import record
from hearth.rules.list_index import REGEX_SECONDS
from hearth.rules.site_rules import MAX_PHRASES, Rules, hide_phrase, unhide_phrase
from hearth.rules.subscriptions import add_list, remove_list
from hearth.store import rules
from hearth.visit import Visit


@pytest.fixture
def db(profile):
    return profile.db


def judge(judged_by, *hosts, title=""):
    return judged_by.judge([(f"https://{host}/", title) for host in hosts])


def test_the_rule_for_the_nearest_site_wins(db):
    rules.write(db, "a.example", "block")
    rules.write(db, "docs.a.example", "pin")
    hosts = "www.a.example", "x.a.example", "v2.docs.a.example", "ba.example", "[oops"
    assert judge(Rules(db), *hosts) == ["block", "block", "pin", "normal", "normal"]


def test_own_rules_beat_imported_lists_which_beat_subscriptions(db):
    add_list(db, b"*://*.example/*\n@1*://d.example/*", "theirs", "https://lists.example/")
    add_list(db, b"@*://b.example/*\n*://d.example/*\n@1*://e.example/*\n/a.ex/", "mine")
    rules.write(db, "a.example", "lower")
    hosts = [f"{letter}.example" for letter in "abcde"]
    assert judge(Rules(db), *hosts) == ["lower", "normal", "block", "block", "raise"]


def test_a_title_phrase_hides_even_a_pinned_site_until_it_is_removed(db):
    judged_by = Rules(db)
    rules.write(db, "a.example", "pin")
    assert hide_phrase(db, " Top  10 cafés")
    assert not hide_phrase(db, "top 10 CAFES")
    assert judge(judged_by, "a.example", title="TOP\u00a010  Cafes!") == ["block"]
    assert judge(judged_by, "a.example", title="Laptop 10 cafes") == ["pin"]
    unhide_phrase(db, "top 10 cafes")
    assert judge(judged_by, "a.example", title="Top 10 cafés") == ["pin"]


@pytest.mark.parametrize("phrase", ["", " \n", "\u00ad", "x" * 101])
def test_a_phrase_that_is_empty_or_long_is_refused(db, phrase):
    with pytest.raises(HearthError, match="from 1 to 100"):
        hide_phrase(db, phrase)


def test_the_number_of_phrases_is_limited(db):
    rules.PHRASES.set(db, list(map(str, range(MAX_PHRASES))))
    with pytest.raises(HearthError, match="at most"):
        hide_phrase(db, "one more")


def test_lists_are_read_again_only_when_their_text_changes(profile, db, monkeypatch):
    reads, list_text = [], rules.list_text
    monkeypatch.setattr(rules, "list_text", lambda *given: reads.append(1) or list_text(*given))
    judged_by = Rules(db)
    text = "\n".join(f"*://s{number}.example/*" for number in range(2000)).encode()
    about = add_list(db, text, "spam")
    assert judge(judged_by, "s0.example", "s1999.example") == ["block", "block"]

    record(profile, [Visit("https://read.example/")])
    rules.write(db, "s0.example", "pin")
    add_list(db, text, "spam")
    assert judge(judged_by, "s0.example", "s1999.example") == ["pin", "block"]
    assert len(reads) == 1

    add_list(db, b"*://s1.example/*", "spam", if_taken="replace")
    assert judge(judged_by, "s1.example", "s1999.example") == ["block", "normal"]
    remove_list(db, about.id)
    assert judge(judged_by, "s1.example") == ["normal"]


def test_expressions_that_outlast_their_time_hold_up_no_other_list(db, monkeypatch):
    crafted = [f"/[w][i][k][i].*[a-m].{{20}}[^ -~{number}]/" for number in range(200)]
    add_list(db, "\n".join([*crafted, "*://a.example/*"]).encode(), "crafted")
    add_list(db, rb"/spam\d\.example/", "sound")
    judged_by, looks = Rules(db), count()
    monkeypatch.setattr(time, "thread_time", lambda: next(looks) * REGEX_SECONDS / 100)
    hosts = ["a.example", "spam1.example", *["wiki.example"] * 48]
    judge(judged_by, *hosts)
    assert next(looks) < 200  # one look for each of the 9,600 runs would be far more
    assert judge(judged_by, *hosts)[:3] == ["block", "block", "normal"]
