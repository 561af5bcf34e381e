import json
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from driving import write_config
from hearth.cli import hearth as command
from hearth.errors import HearthError
from hearth.store import ledger
from privacy.world import TAXONOMY, WILDLIFE, first_page_only, learn, listing, search, ten_interests


def run(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False).stdout


async def test_the_ledger(hearth, engine):
    learn(hearth, ten_interests())
    engine.answer = first_page_only(listing())
    assert "knows only your queries" in run("ledger")
    for query in ("jaguar", "diabetes symptoms"):
        await search(hearth, query)

    shown, hint = run("ledger"), TAXONOMY.topics[WILDLIFE].hint
    assert "knows 10% of your interests; budget spent: 1.00 of 1.00" in shown
    assert f'Wildlife (4 pages)  told "{hint}"' in shown and f"jaguar {hint}" in shown
    assert "diabetes" not in shown and "diabetes" in run("ledger", "--sealed")

    account = json.loads(run("ledger", "--json"))["engines"][0]
    with pytest.raises(HearthError, match="--yes"):
        run("ledger", "--reset", account["name"])
    assert list(ledger.told(hearth.profile.db, account["name"])) == account["topics"] == [WILDLIFE]
    run("ledger", "--reset", account["name"], "--yes")
    assert ledger.disclosures(hearth.profile.db) == []


async def test_a_small_hint_and_a_forgotten_profile_are_told_truly(hearth, engine):
    learn(hearth, ten_interests())
    ledger.charge(hearth.profile.db, "former.example", {"Science": 0.04})
    assert "former.example knows <1% of your interests; budget spent: 0.04 of 1.00" in run("ledger")
    run("forget", "--everything", "--yes")
    shown = run("ledger")
    assert "told when you had more interests; no budget is left" in shown
    assert "%" not in shown and "Not listed: private searches" in shown


async def test_a_removed_engines_requests_are_still_listed(hearth, engine):
    engine.answer = first_page_only(listing())
    await search(hearth, "jaguar")
    await hearth.searcher.close()
    write_config(hearth.profile.folders, SimpleNamespace(url="http://localhost:9"))
    assert "  jaguar\n" in run("ledger")


async def test_json_hides_what_is_sealed_until_asked(hearth, engine):
    learn(hearth, ten_interests())
    engine.answer = first_page_only(listing())
    await search(hearth, "jaguar")
    run("topics", "seal", WILDLIFE)

    def pages(*options):
        return json.loads(run("topics", "list", WILDLIFE, "--json", *options))["topics"][0]["pages"]

    assert (pages(), pages("--sealed")) == (None, 4)
    assert WILDLIFE not in run("ledger", "--json")
    assert json.loads(run("ledger", "--json", "--sealed"))["engines"][0]["topics"] == [WILDLIFE]


def test_topics(folders):
    assert "Health" in run("topics") and "Wildlife" not in run("topics")
    assert run("topics", "seal", "science/biology") == "Science/Biology: sealed\n"
    assert run("topics", "open", WILDLIFE) == f"{WILDLIFE}: open, sensitivity 1\n"
    assert run("topics", "sensitivity", WILDLIFE, "2.5").endswith("sensitivity 2.5\n")
    (found,) = json.loads(run("topics", "list", "BIOLOGY/wildlife", "--json"))["topics"]
    assert (found["sealed"], found["sensitivity"]) == (False, 2.5)
    assert run("topics", "reset", WILDLIFE) == f"{WILDLIFE}: sealed\n"
    with pytest.raises(HearthError, match="from 0 to 100"):
        run("topics", "sensitivity", WILDLIFE, "-1")
