from contextlib import closing

from playwright.sync_api import expect

from driving import results
from hearth.portability import backups
from hearth.profile import Profile
from hearth.store import history, pairings
from store.filling import ago
from store.locked import serve_locked


def test_forgetting_retention_and_downloads(page, server):
    ages = {"owls": 1, "bread": 2, "trains": 50}
    server.learn(
        [
            {"url": f"https://{name}.example/", "visited_at": ago(days).isoformat()}
            for name, days in ages.items()
        ]
    )
    page.goto(f"{server.address}/data")
    expect(page.get_by_text("3 visits to 3 pages")).to_be_visible()

    page.get_by_label("Site", exact=True).fill("owls.example")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("This removes 1 page and 1 visit.")
    assert server.api("GET", "/api/data")["pages"] == 3
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(page.get_by_text("Forgotten: 1 page and 1 visit.")).to_be_visible()

    page.get_by_role("combobox", name="Keep history for").select_option("30")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Forget older history").click()
    expect(page.get_by_text("1 visit to 1 page")).to_be_visible()

    with page.expect_download() as export:
        page.get_by_role("button", name="Download export").click()
    assert "bread.example" in export.value.path().read_text()

    for label in ("Passphrase", "Once more"):
        page.get_by_label(label, exact=True).fill("long enough")
    with page.expect_download() as backup:
        page.get_by_role("button", name="Download backup").click()
    with (
        backup.value.path().open("rb") as file,
        backups.opened(file, "backup", "long enough") as db,
    ):
        assert history.status(db).visits == 1


def test_a_restore_after_forgetting_everything_offers_the_way_on(page, server, tmp_path):
    server.learn([{"url": "https://owls.example/", "visited_at": ago(1).isoformat()}])
    backups.back_up(server.hearth.profile, path := tmp_path / "my.backup", "long enough")
    server.api("POST", "/api/forget", {"everything": True})
    page.goto(f"{server.address}/data")
    page.get_by_label("Backup file").set_input_files(path)

    page.get_by_label("Its passphrase").fill("another one")
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_text("That passphrase does not open my.backup.")).to_be_visible(
        timeout=30_000
    )

    page.get_by_label("Its passphrase").fill("long enough")
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_text("Left out: 1 forgotten earlier")).to_be_visible(timeout=30_000)
    assert server.api("GET", "/api/data")["pages"] == 0
    page.get_by_role("button", name="Bring it back").click()
    expect(page.get_by_text("1 visit to 1 page")).to_be_visible(timeout=30_000)


def test_a_search_waits_for_the_passphrase_and_then_goes_on(chromium, folders, engine):
    engine.answer = lambda query, page: results("All about barn owls") if page == 1 else []
    with closing(Profile.open(folders, "the right one")) as profile:
        pairing = pairings.redeem(profile.db, pairings.new_code(profile.db), "A browser")
    with serve_locked(folders) as server:
        cookie = {"name": f"hearth-{server.state.port}", "value": pairing.cookie}
        chromium.add_cookies([cookie | {"url": server.address}])
        page = chromium.new_page()
        page.add_init_script(f"localStorage.setItem('token', '{pairing.token}')")
        page.goto(f"{server.address}/search?q=owls")

        page.get_by_label("Passphrase").fill("the wrong one")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text(
            "That is not the passphrase.", timeout=30_000
        )
        assert not engine.log

        page.get_by_label("Passphrase").fill("the right one")
        page.keyboard.press("Enter")
        expect(page.get_by_text("All about barn owls")).to_be_visible(timeout=30_000)
