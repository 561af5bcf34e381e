import math
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.rules.list_index import Link, RuleIndex
from hearth.rules.ublacklist import MAX_REGEXES, Action, parse
from hearth.store.rules import MAX_BROAD_STEPS


def action(text, url, title=""):
    return RuleIndex([parse(text)]).actions([Link.of(url, title)], math.inf)[0]


@pytest.mark.parametrize(
    ("rule", "matched", "missed"),
    [
        ("*://a.example/*", "http://A.example:81", "https://www.a.example/"),
        ("*://*.a.example/*", "https://a.example/", "https://ba.example/"),
        ("*://*.A.example/*  # spam", "https://x.y.a.example/p", "https://a.example.org/"),
        ("HTTP://*/*", "http://a.example/", "https://a.example/"),
        ("*://a.example/", "https://a.example#top", "https://a.example/p"),
        ("*://a.example/p/*", "https://a.example/p/q", "https://a.example/P/q"),
        ("*://a.example/*?id=[1]", "https://a.example/p?id=[1]", "https://a.example/pxid=1"),
        ("*://a.example/*/x/*.pdf", "https://a.example/a/x/b.pdf", "https://a.example/x/b.pdf"),
        ("*://*.a.example/*ad*", "http://A.example:81/x?ad=1", "https://ba.example/ad"),
        ("https://*/*.pdf", "https://a.example/b.pdf#p2", "https://a.example/b.pdf.html"),
        ("*://a.example/%C3%A9*", "https://a.example/été", "https://a.example/ete"),
        (r"/a\.(net|org)\// # either", "https://a.org/", "https://a.example/"),
        (r"url =~ /[/#]AD\b/i", "https://a.example/#ad", "https://a.example/add"),
        (r"/\u0061\\u0062/u", r"https://a.example/a\u0062", "https://a.example/ab"),
    ],
)
def test_what_a_rule_matches(rule, matched, missed):
    assert (action(rule, matched), action(rule, missed)) == (Action.BLOCK, None)


@pytest.mark.parametrize("rule", ["title/^best/i", r"title =~ /\p{Script=Han}/u"])
def test_a_regex_may_be_about_the_title(rule):
    assert action(rule, "https://a.example/", "BEST 猫") == Action.BLOCK
    assert action(rule, "https://best.example/猫", "Cats") is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<all_urls>", Action.BLOCK),
        ("@*://a.example/*\n*://a.example/*", Action.UNBLOCK),
        ("*://a.example/*\n@ /example/", Action.UNBLOCK),
        ("@12*://*.example/*\n@*://a.example/*\n/a/", Action.HIGHLIGHT),
    ],
)
def test_highlight_beats_unblock_beats_block(text, expected):
    assert action(text, "https://a.example/") == expected


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('title *= "sale" i', "an expression"),
        ('@!(scheme = "https")', "an expression"),
        ('*://a.example/* @if($category="images")', "an expression"),
        ("/a/ & title/b/", "an expression"),
        ("host =~ /a/", "an expression"),
        ("/a(?!b)/", "a regular expression that RE2 cannot run"),
        ("a.example", "not a rule"),
        ("*://www.a.*/", "not a rule"),
        ("ftp://a.example/*", "not a rule"),
        ("/^https?://a//", "not a rule"),
    ],
)
def test_a_line_that_is_skipped_is_reported(line, reason, capfd):
    ruleset = parse(f"# a comment\n\n{line}\n*://b.example/*")
    assert [(s.line, s.reason) for s in ruleset.skipped] == [(3, reason)]
    assert len(ruleset) == 1
    assert not capfd.readouterr().err


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "  \n"])
@pytest.mark.parametrize("name", ["My list # mine", '"My list"', "'My list'"])
def test_front_matter_gives_the_name(name, ending):
    ruleset = parse(ending.join(["---", "x: /y/", f"name: {name}", "---", "/a/", "?"]))
    assert (ruleset.name, len(ruleset), [s.line for s in ruleset.skipped]) == ("My list", 1, [6])


@pytest.mark.parametrize("body", ["", ".{20}", "[a-z]{400}"])
def test_regexes_past_the_limit_are_skipped_and_the_rest_work(body):
    text = "\n".join(f"/n{number}x{body}/" for number in range(MAX_REGEXES + 1))
    assert parse(text).skipped[-1].reason == "past the limit on regular expressions"
    assert action(text, "https://a.example/n7x" + "a" * 400) == Action.BLOCK


PIECES = [*"/\\[]()*@#1i \n{}", "*://", "*.", "a.example", "title", "---", r"\u", r"\Q"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_any_text_parses_and_compiles(text):
    ruleset = parse(text)
    assert len(ruleset) + len(ruleset.skipped) <= len(text.splitlines())
    assert action(f"{text}\n@1<all_urls>", "https://a.example/") == Action.HIGHLIGHT


def test_expressions_that_would_run_on_every_result_have_a_lower_limit():
    broad = [f"/[a-m].{{20}}[^{number}]/" for number in range(100)]
    ruleset = parse("\n".join([*broad, "/a.*b.*c.*zqx1/"]))
    assert 0 < ruleset.broad_steps <= MAX_BROAD_STEPS
    assert {one.reason for one in ruleset.skipped} == {
        "past the limit on regular expressions without fixed text"
    }
    assert RuleIndex([ruleset]).actions([Link.of("abczqx1", "")], math.inf) == [Action.BLOCK]


def test_a_list_with_too_much_fixed_text_for_one_filter_still_works():
    letters = random.Random(1)
    words = ["".join(letters.choices(string.ascii_lowercase, k=34)) for _ in range(500)]
    text = "\n".join(f"/[a-d][e-h]{word}/" for word in words)
    assert action(text, f"https://a.example/be{words[-1]}") == Action.BLOCK
