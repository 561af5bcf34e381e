import pytest
from playwright.sync_api import expect

from standins import WebServer


@pytest.fixture
def rules_page(page, server):
    page.goto(f"{server.address}/rules")
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose_file(page, label, name, content):
    with page.expect_file_chooser() as choosing:
        button(page, label).click()
    choosing.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def remove_and_undo(page, name, rows):
    button(page, name).click()
    expect(rows).to_have_count(0)
    button(page, "Undo").click()
    expect(rows).to_have_count(1)


def test_a_site_is_ruled_rated_and_put_back(rules_page, server):
    page = rules_page
    page.get_by_label("Site", exact=True).fill("https://www.a.example/page")
    page.keyboard.press("Enter")
    button(page, "Pin: a.example").press("Enter")
    expect(button(page, "Pin: a.example")).to_have_attribute("aria-pressed", "true")
    expect(button(page, "Pin: a.example")).to_be_focused()
    button(page, "Undo").click()
    expect(button(page, "Block: a.example")).to_have_attribute("aria-pressed", "true")

    button(page, "Rate: a.example").click()
    page.get_by_role("combobox", name="Rating").select_option("2")
    page.get_by_label("Note").fill("<b>Slow</b>")
    button(page, "Save").click()
    expect(page.locator("#sites")).to_contain_text("<b>Slow</b>")
    held = server.api("GET", "/api/sites/a.example")
    assert (held["rule"], held["rating"]) == ("block", 2)


def test_phrases_lists_and_bangs_come_back_after_removal(rules_page):
    page = rules_page
    page.get_by_label("Title phrase").fill("top 10")
    page.keyboard.press("Enter")
    remove_and_undo(page, "Remove: top 10", page.locator("#phrases > li"))

    choose_file(page, "Import a file…", "spam.txt", b'*://a.example/*\ntitle = "x"')
    remove_and_undo(page, "Remove: spam.txt", page.locator("#lists > li"))
    expect(page.locator("#lists")).to_contain_text("1 line skipped")

    page.get_by_label("Trigger").fill("doc")
    page.get_by_label("Address of the bang").fill("https://a.example/?q=%s")
    page.keyboard.press("Enter")
    remove_and_undo(page, "Remove: !doc", page.locator("#own-bangs > li"))

    page.get_by_text("All bangs").click()
    page.get_by_label("Find a bang").fill("zz")
    choose_file(page, "Import Kagi’s list…", "b.json", b'[{"t": "zz", "u": "http://b.example/%s"}]')
    remove_and_undo(page, "Remove 1 imported", page.locator("#bangs > li"))


def test_a_second_list_of_the_same_name_is_kept_beside_the_first(rules_page):
    page, rows = rules_page, rules_page.locator("#lists > li")
    choose_file(page, "Import a file…", "spam.txt", b"*://a.example/*")
    expect(rows).to_have_count(1)
    choose_file(page, "Import a file…", "spam.txt", b"*://b.example/*")
    button(page, "Keep both").click()
    expect(rows).to_contain_text(["spam.txt", "spam.txt (2)"])


def test_the_dialog_shows_an_inherited_rule_and_resets_it(page, server, engine):
    hit = {"url": "https://docs.a.example/tents", "title": "Tents", "content": ""}
    engine.answer = lambda query, number: [hit] if number == 1 else []
    server.api("PUT", "/api/sites/a.example", {"rule": "lower"})
    page.goto(f"{server.address}/search?q=tents")
    button(page, "Options for docs.a.example").click()
    expect(button(page, "Lower")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_text("Lowered by your rule for a.example")).to_be_visible()
    button(page, "Normal").click()
    expect(page.get_by_text("Reset a.example.")).to_be_visible()
    assert server.api("GET", "/api/rules")["sites"] == []


def test_a_front_end_changes_the_link_but_not_what_is_learned(rules_page, server, engine):
    page, url = rules_page, "https://www.a.example/tents?size=2"
    engine.answer = lambda query, number: [{"url": url, "title": "Tents"}] if number == 1 else []
    with WebServer(lambda received: (200, b"Tents")) as front_end:
        page.get_by_label("Open links to").fill("a.example")
        page.get_by_label("Front end", exact=True).fill(front_end.url)
        page.keyboard.press("Enter")
        remove_and_undo(page, "Remove: the front end for a.example", page.locator("#front-ends li"))
        page.goto(f"{server.address}/search?q=tents")
        with page.expect_request("**/api/clicks") as click:
            page.get_by_role("link", name="Tents", exact=True).click()
        expect(page).to_have_url(f"{front_end.url}/tents?size=2")
    assert click.value.post_data_json["url"] == url


def test_a_private_search_of_my_history_is_not_recorded(page, server):
    for start, query in (("&private=true", "secret"), ("", "plain")):
        page.goto(f"{server.address}/search?q=owls&categories=history{start}")
        page.locator("#q").fill(query)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    server.settle()
    assert server.hearth.profile.db.column("SELECT text FROM queries") == ["plain"]


def test_the_dialog_counts_before_it_forgets_a_site(page, server, engine):
    hit = {"url": "https://www.canvas.example/tents", "title": "Tents"}
    engine.answer = lambda query, number: [hit] if number == 1 else []
    server.learn([hit])
    page.goto(f"{server.address}/search?q=tents")
    button(page, "Options for canvas.example").click()
    button(page, "Forget this site").click()
    expect(page.get_by_text("This removes 1 page and 1 visit.")).to_be_visible()
    button(page, "Forget").click()
    expect(page.get_by_text("Forgot canvas.example.")).to_be_visible()
    assert server.api("GET", "/api/data")["pages"] == 0
