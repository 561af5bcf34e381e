import json

import click

from driving import run_hearth
from hearth.cli.output import echo, print_json, print_table, styled

HOSTILE = "a\x1b]0;title\x07\x9b2J\rb"
SHOWN = "a�]0;title��2J�b"


def test_only_hearths_own_styles_reach_the_terminal(capsys):
    with click.Context(click.Command("any"), color=True):
        echo(HOSTILE, styled(HOSTILE, bold=True))
    assert capsys.readouterr().out == f"{SHOWN}\x1b[1m{SHOWN}\x1b[0m\n"


def test_tables_are_cleaned_and_json_keeps_its_meaning(capsys):
    print_table(["Title"], [[HOSTILE]])
    assert SHOWN in capsys.readouterr().out
    print_json([HOSTILE])
    line = capsys.readouterr().out.strip()
    assert line.isprintable()
    assert json.loads(line) == [HOSTILE]


def test_escapes_in_an_imported_file_and_its_name_are_not_obeyed(profile, tmp_path):
    path = tmp_path / HOSTILE
    path.write_text(json.dumps({"kind": HOSTILE}) + "\n{\n")

    done = run_hearth("import", path, f"{path}.gone", check=False)

    assert f"{SHOWN}, line 2" in done.stdout
    assert f"{SHOWN}.gone cannot be read" in done.stderr
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()
