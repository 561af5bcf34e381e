from playwright.sync_api import expect

from driving import wait_until
from hearth.store import ledger
from hearth.topics import Mark
from privacy.world import (
    TAXONOMY,
    WILDLIFE,
    first_page_only,
    learn,
    listing,
    set_threshold,
    ten_interests,
)

HINT = TAXONOMY.topics[WILDLIFE].hint


def test_choosing_a_threshold_and_seeing_what_was_told(server, page, engine):
    profile = server.hearth.profile
    learn(server.hearth, ten_interests())
    set_threshold(profile, None)
    engine.answer = first_page_only(listing())

    def press(name, within=page):
        within.get_by_role("button", name=name, exact=True).press("Enter")

    page.goto(f"{server.address}/privacy")
    expect(page.locator("#standing")).to_contain_text("not chosen")
    expect(page.locator("#preview")).to_contain_text(HINT)
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.locator("#preview")).not_to_contain_text(HINT)
    assert (profile.config.read().privacy.threshold, engine.log) == (None, [])
    page.get_by_role("slider").press("ArrowRight")
    press("Use 10%")
    expect(page.locator("#standing")).to_have_text("This is your setting.")

    assert server.search("jaguar")["disclosure"]["hint"] == HINT
    server.search("diabetes <b>symptoms</b>")
    operator = server.api("GET", "/api/ledger/last")["engine"]
    wait_until(lambda: "diabetes" in str(ledger.recent_requests(profile.db, operator, 9)))
    page.goto(f"{server.address}/ledger")
    expect(page.locator("#summary")).to_contain_text("10%")
    expect(page.locator("#tree .told")).to_be_visible()
    expect(page.locator("#requests")).to_contain_text(f"jaguar {HINT}")
    assert "diabetes" not in page.content()
    page.get_by_label("Show sealed subjects").check()
    expect(page.locator("#requests")).to_contain_text("diabetes <b>symptoms</b>")
    expect(page.locator("main")).to_contain_text("Not listed: private searches")
    press("Reset this ledger")
    press("Reset")
    expect(page.locator("#summary")).to_contain_text("Nothing")

    page.goto(f"{server.address}/privacy")
    press("Science")
    page.get_by_label("Sensitivity of Science/Biology").select_option(label="Sensitive")
    expect(page.locator("#preview")).not_to_contain_text(HINT)
    press("Open", page.get_by_role("group", name="Health", exact=True))
    press("Cancel")
    page.get_by_label("Find a topic").fill("chess")
    press("Sealed", page.get_by_role("group", name="Games/Tabletop/Chess"))
    expect(page.get_by_role("button", name="Sealed", pressed=True)).to_be_focused()
    assert profile.policy().marks == {
        "Science/Biology": Mark(sensitivity=2),
        "Games/Tabletop/Chess": Mark(sealed=True),
    }

    page.get_by_label("GreedyDP").check()
    page.get_by_label("Keep a log").click()
    press("Switch off")
    expect(page.locator("#toast")).to_contain_text("off and empty")
    privacy = profile.config.read().privacy
    assert (privacy.algorithm, privacy.request_log) == ("greedy-dp", False)
    assert ledger.recent_requests(profile.db, operator, 9) == []


def test_with_no_interests_left_the_ledger_names_no_share(server, page):
    operator = server.api("GET", "/api/ledger")["engines"][0]["name"]
    ledger.charge(server.hearth.profile.db, operator, {WILDLIFE: 3.52})
    page.goto(f"{server.address}/ledger")
    expect(page.locator("#summary")).to_have_text(
        "1 topic, told when you had more interests than now"
    )
    expect(page.locator("#budget")).to_contain_text("there is no budget")
