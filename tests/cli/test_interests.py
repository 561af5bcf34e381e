from click.testing import CliRunner

from hearth.cli.interests import interests
from hearth.learning.intake import record
from hearth.visit import Visit

URL = "https://a.example/rye"


def run(line):
    return CliRunner().invoke(interests, line, catch_exceptions=False).output


async def test_a_site_is_filed_sealed_and_restored(hearth):
    record(hearth.profile, [Visit(URL, "How to bake a crusty loaf of rye bread")])
    hearth.learner.drain()
    assert "a.example is filed under Games." in run("site www.a.example games")
    assert f"{URL}  (Games)" in run("find crusty rye")
    assert "a.example is sealed." in run("site a.example --seal")
    assert "a.example" not in run("sites") + run("find rye")
    assert "Sealed by you" in run("sites --sealed")
    run("undo")
    assert "Games" in run("sites")
    assert "Give one of" in run("site a.example games --reset")
    run("site a.example --reset")
    assert "a.example" not in run("sites --sealed")


async def test_a_page_that_could_leave_its_seal_is_reviewed(hearth):
    record(hearth.profile, [Visit(URL, "Rye")])
    hearth.learner.drain()
    hearth.profile.db.run("UPDATE filings SET topic = 'Adult', proposed_topic = 'Food'")
    assert "hearth interests review" in run("")
    assert f"{URL}  (Adult, would become Food)" in run("review")
    run(f"review --unseal {URL}")
    assert URL not in run("review") and URL in run("pages food")


async def test_the_review_after_an_upgrade_needs_no_server(hearth):
    record(hearth.profile, [Visit(URL, "How to bake a crusty loaf of rye bread")])
    hearth.learner.drain()
    hearth.profile.db.run("UPDATE filings SET topic = 'Adult', model = 'of an older release'")
    assert f"{URL}  (Adult, would become Food/" in run("review")
