import json
import shlex

import pytest
from click.testing import CliRunner

from hearth.cli import hearth
from hearth.errors import HearthError


@pytest.fixture
def run(folders):
    def run(line, given=None):
        done = CliRunner().invoke(hearth, shlex.split(line), given, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    return run


def test_rules_and_ratings(run):
    assert "No rules yet" in run("rules")
    assert "a.example: block (was normal)" in run("rules set https://www.a.example/p block")
    run("rate a.example 2 --note '[b]Slow'")
    run("rate a.example 0")
    run("rate b.example/p 5")
    run("rules hide top 10")
    held = json.loads(run("rules --json"))
    assert [list(site.values()) for site in held["sites"]] == [
        ["a.example", "block", None, "[b]Slow", None]
    ]
    assert held["pages"] == [{"url": "https://b.example/p", "rating": 5, "note": ""}]
    assert "top 10" in run("rules")
    run("rules unhide Top 10")
    assert "top 10" not in run("rules")


def test_lists(run, tmp_path):
    (file := tmp_path / "spam.txt").write_text('*://a.example/*\ntitle = "x"\n')
    said = run(f"rules import {shlex.quote(str(file))}")
    assert "Line 2 is an expression." in said
    [about] = json.loads(run("rules --json"))["lists"]
    assert "Removed spam.txt" in run(f"rules remove {about['id']}")


def test_bangs(run):
    run("bangs add zzown https://a.example/?q=%s --name Mine")
    run("bangs import -", '[{"t": "zzkagi", "u": "https://b.example/{{{s}}}"}]')
    assert [line.split()[:2] for line in run("bangs --find zz").splitlines()] == [
        ["!zzkagi", "b.example"],
        ["!zzown", "Mine"],
    ]
    run("bangs remove !zzown")
    run("bangs unimport")
    assert run("bangs --find zz") == ""


def test_a_list_of_the_same_name_is_not_replaced_unasked(run, tmp_path):
    def names_and_sizes(text, option=""):
        (file := tmp_path / "spam.txt").write_text(text)
        run(f"rules import {shlex.quote(str(file))} {option}")
        return [(one["name"], one["rules"]) for one in json.loads(run("rules --json"))["lists"]]

    assert names_and_sizes("/one/") == names_and_sizes("/one/") == [("spam.txt", 1)]
    with pytest.raises(HearthError, match="--replace or --keep-both"):
        names_and_sizes("/two/")
    assert names_and_sizes("/one/\n/two/", "--replace") == [("spam.txt", 2)]
    assert names_and_sizes("/six/", "--keep-both") == [("spam.txt", 2), ("spam.txt (2)", 1)]


def test_a_front_end_is_set_listed_and_removed(run):
    assert "open on https://lite.example" in run("rules open www.a.example lite.example/")
    assert "https://lite.example" in run("rules")
    run("rules open a.example ''")
    assert "No rules yet" in run("rules")
