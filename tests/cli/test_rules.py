import json
import shlex

import pytest
from click.testing import CliRunner

from hearth.cli import hearth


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
        ["a.example", "block", None, "[b]Slow"]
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
