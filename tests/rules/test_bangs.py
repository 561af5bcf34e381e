import json
from urllib.parse import parse_qs, urlsplit

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.actions.rules import remove_bang
from hearth.errors import HearthError
from hearth.rules.bangs import built_in, make_bang, redirect_for
from hearth.rules.kagi_bangs import MAX_TRIGGERS, import_bangs
from hearth.store.bangs import IMPORTED, add_own
from hearth.text.urls import host_of

WIKIPEDIA = "https://en.wikipedia.org/w/index.php?search="
KAGI = [
    {
        "s": "One",
        "d": "a.example",
        "t": "one",
        "ts": ["EINS", "w"],
        "u": "http://a.example?{{{s}}}",
    },
    {"t": "path", "u": "https://b.example/é/{{{s}}}", "fmt": ["url_encode_placeholder"]},
    {"t": "raw", "u": "https://c.example/{{{s}}}", "fmt": [], "ad": "home.example"},
    {"t": "kagi", "u": "/search?q={{{s}}}"},
    {"t": "parts", "u": "https://d.example/$1/$2", "x": "(.*) (.*)"},
    {"t": "script", "u": "javascript:alert({{{s}}})"},
    {"t": "important", "u": "https://e.example/?q={{{s}}}"},
]


@pytest.fixture
def db(profile):
    return profile.db


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("!w red panda", f"{WIKIPEDIA}red%20panda"),
        ("red !W panda", f"{WIKIPEDIA}red%20panda"),
        ('"red panda" !w', f"{WIKIPEDIA}%22red%20panda%22"),
        ("!nosuch !w !g", f"{WIKIPEDIA}%21nosuch%20%21g"),
        ("it's !w Ann's", f"{WIKIPEDIA}it%27s%20Ann%27s"),
        ('27" !w 32"', f"{WIKIPEDIA}27%22%2032%22"),
        ("!w", "https://en.wikipedia.org/"),
        ("!hn", "https://news.ycombinator.com/"),
    ],
)
def test_redirects(db, text, target):
    assert redirect_for(db, text) == target


@pytest.mark.parametrize(
    "text",
    [
        *("!", "what does ! mean", "!nosuch panda", "css !important", "a!w", "a != b", "!!w"),
        *('"!w"', 'say "hi !w there"', "“hi !w there”", "'hi !w there'", "`a !w b`", "w panda"),
    ],
)
def test_what_stays_text(db, text):
    assert redirect_for(db, text) is None


def test_own_bangs_come_before_imported_and_those_before_built_in(db):
    import_bangs(db, json.dumps(KAGI).encode())
    add_own(db, make_bang("!W", "", "HTTPS://Bücher.example:8443/ü b?q=%s"))
    assert redirect_for(db, "!w x") == "https://xn--bcher-kva.example:8443/%C3%BC%20b?q=x"
    remove_bang(db, "w")
    assert redirect_for(db, "!w x") == "http://a.example?x"
    import_bangs(db, b"[]")
    assert redirect_for(db, "!w x") == f"{WIKIPEDIA}x"


@pytest.mark.parametrize(
    ("trigger", "template"),
    [
        ("two words", "https://a.example/%s"),
        ("!", "https://a.example/%s"),
        ("x", "https://a.example/"),
        ("x", "https://%s.example/%s"),
        ("x", "https://a.example%s"),
        ("x", "https://%s@a.example/"),
        ("x", "//a.example/%s"),
        ("x", "javascript:alert(%s)"),
        ("x", "https://a.example/%s\r\nSet-Cookie: a=b"),
    ],
)
def test_a_bad_bang_is_refused(trigger, template):
    with pytest.raises(HearthError, match=r"trigger|address"):
        make_bang(trigger, "", template)


@given(st.text(min_size=1))
def test_the_words_arrive_intact(words):
    assert parse_qs(urlsplit(built_in()["w"].target(words)).query) == {"search": [words]}


@given(st.text(st.characters(exclude_categories=[]), max_size=50), st.booleans())
def test_no_words_make_a_target_unsafe(words, verbatim):
    for bang in built_in().values():
        target = msgspec.structs.replace(bang, verbatim=verbatim).target(words)
        assert all("!" <= character <= "~" for character in target)
        assert host_of(target) == host_of(bang.template if words else bang.home)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_kagis_format(db, encoding):
    imported = import_bangs(db, json.dumps(KAGI, ensure_ascii=False).encode(encoding))
    assert (imported.added, sorted(imported.skipped.values())) == (5, [1, 1, 2])
    assert [redirect_for(db, text) for text in ("!eins a b", "!path a/ b", "!raw a/b", "!raw")] == [
        "http://a.example?a+b",
        "https://b.example/%C3%A9/a%2F%20b",
        "https://c.example/a/b",
        "https://home.example",
    ]


def test_importing_what_an_import_replaced_undoes_it(db):
    import_bangs(db, json.dumps(KAGI).encode())
    before = IMPORTED.values(db)
    import_bangs(db, msgspec.json.encode(import_bangs(db, b"[]").previous))
    assert IMPORTED.values(db) == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[\n{", "line 2"),
        ('{"t": "x"}', "Kagi's format"),
        ('[{"t": "x", "u": "/search"}]', "no bang"),
        pytest.param("[" * 100_000, "not JSON", id="deep"),
        pytest.param(json.dumps([KAGI[0] | {"ts": ["x"] * MAX_TRIGGERS}]), "at most", id="many"),
    ],
)
def test_a_bad_file_leaves_the_last_import(db, text, cause):
    import_bangs(db, json.dumps(KAGI).encode())
    with pytest.raises(HearthError, match=cause):
        import_bangs(db, text.encode())
    assert IMPORTED.count(db) == 5


def test_an_address_is_measured_as_it_is_kept():
    with pytest.raises(HearthError, match="at most 2,000"):
        make_bang("wide", "", f"https://a.example/{'語' * 1000}?q=%s")
