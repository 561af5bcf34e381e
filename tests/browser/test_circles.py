from playwright.sync_api import expect

from driving import Driver, serve, write_config
from hearth.folders import Folders

NOTE = "Clear <img src=x> range maps"


def open_circle(page, file):
    with page.expect_file_chooser() as choosing:
        page.get_by_role("button", name="Open a circle file").click()
    choosing.value.set_files(file)


def test_two_profiles_exchange_a_circle(server, page, chromium, engine, tmp_path):
    server.learn(
        [
            {"url": "https://birds.example/", "title": "Birdwatching: a guide to herons"},
            {"url": "https://quiet.example/", "title": "Insulin doses for type 2 diabetes"},
        ]
    )
    server.api("PUT", "/api/sites/birds.example", {"rating": 5, "note": NOTE})
    server.api("PUT", "/api/sites/quiet.example", {"rating": 5})
    page.goto(f"{server.address}/circles")
    expect(page.locator("#offers li")).to_have_count(1)
    page.get_by_label("Show sealed subjects").check()
    expect(page.get_by_label("quiet.example")).not_to_be_checked()
    page.get_by_label("The name that followers see").fill("Field club")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview li")).to_contain_text(["birds.example"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Sign and download").click()
    signed, forged = download.value.path(), tmp_path / "forged.json"
    assert b"quiet" not in signed.read_bytes()
    forged.write_bytes(signed.read_bytes().replace(b"birds", b"boats"))
    fingerprint = page.locator("#own code").inner_text()

    write_config(folders := Folders.under(tmp_path / "friend"), engine)
    with serve(folders) as state:
        friend = Driver(state).pair(chromium.new_page())
        friend.goto(f"{state.address}/circles")
        open_circle(friend, forged)
        expect(friend.get_by_role("alert")).to_contain_text("changed after it was signed")
        open_circle(friend, signed)
        expect(friend.locator(".circle")).to_contain_text(fingerprint)

        friend.goto(f"{state.address}/discover")
        find = friend.locator("#finds li")
        for text in ("birds.example", "Liked by Field club", NOTE):
            expect(find).to_contain_text(text)
        friend.get_by_role("button", name="Dismiss: birds.example").click()
        expect(friend.locator("#state")).to_contain_text("Nothing to suggest")
        friend.get_by_role("button", name="Undo").click()
        expect(find).to_have_count(1)


def test_an_unticked_opinion_is_still_unticked_on_the_next_visit(server, page):
    server.learn([{"url": "https://birds.example/", "title": "Birdwatching: a guide to herons"}])
    server.api("PUT", "/api/sites/birds.example", {"rating": 5})
    page.goto(f"{server.address}/circles")
    with page.expect_response("**/api/share/withheld"):
        page.get_by_label("birds.example").uncheck()
    server.api("PUT", "/api/sites/birds.example", {"rating": 4})
    page.reload()
    expect(page.get_by_label("birds.example")).not_to_be_checked()
    assert server.api("POST", "/api/share/preview", {"name": "Mine"})["opinions"] == []
