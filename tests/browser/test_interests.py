from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from driving import wait_until

MARKUP = "<img src=x> Lizards"
READING = {
    "Science/Biology/Birds": ["Puffin colony nesting burrow guide"] * 3 + [MARKUP],
    "Food": ["Sourdough starter hydration loaf guide"] * 3,
    "Health": ["Insulin glucose dosage pump guide"] * 3,
}


def test_looking_at_interests_and_correcting_them(server, page):
    pages = [(topic, title) for topic, titles in READING.items() for title in titles]
    visits = [{"url": f"https://pages.example/{n}", "title": p[1]} for n, p in enumerate(pages)]
    server.learn(visits)
    for visit, (topic, _) in zip(visits, pages, strict=True):
        server.api("POST", "/api/interests/move", {"url": visit["url"], "topic": topic})
    server.settle()
    wait_until(lambda: "insulin" in server.call("GET", "/api/interests/groups", sealed=1).text)
    main, tiles = page.locator("main"), page.locator(".tile strong")

    def press(name):
        page.get_by_role("button", name=name).first.press("Enter")

    page.goto(f"{server.address}/interests")
    expect(tiles).to_have_text(["Science", "Food"])
    page.get_by_label("Show sealed subjects").check()
    expect(tiles).to_have_count(3)
    press("Word groups")
    press("insulin")
    expect(page.locator("#pages a")).to_have_text(READING["Health"])
    page.get_by_label("Show sealed subjects").uncheck()
    expect(main).to_contain_text("sourdough")
    expect(main).not_to_contain_text("insulin", ignore_case=True)
    page.get_by_label("Show sealed subjects").check()
    page.reload()
    expect(page.get_by_label("Show sealed subjects")).not_to_be_checked()
    press("Topics")
    expect(tiles).to_have_text(["Science", "Food"])

    press("Science")
    press("Biology")
    expect(page.locator("#trail button")).to_have_text(["All interests", "Science", "Biology"])
    press(f"Move: {MARKUP}")
    page.get_by_label("Find a topic").fill("biology reptiles")
    page.keyboard.press("Enter")
    expect(tiles).to_have_text(["Birds", "Reptiles and amphibians"])
    press(f"Forget: {MARKUP}")
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(tiles).to_have_text(["Birds"])
    expect(page.locator("#lens [name=only]")).to_have_value("Science/Biology")
    press("Mute")
    expect(page.locator(".tile")).to_contain_text("muted")
    assert server.hearth.profile.policy().is_muted("Science/Biology/Birds")


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def choose_topic(page, words):
    page.get_by_label("Find a topic").fill(words)
    page.keyboard.press("Enter")


def file_under(server, topic, titles, site="pages.example"):
    visits = [{"url": f"https://{site}/{quote(title)}", "title": title} for title in titles]
    server.learn(visits)
    urls = [visit["url"] for visit in visits]
    server.api("POST", "/api/interests/move", {"urls": urls, "topic": topic})
    return urls


def test_moving_many_pages_keeps_the_place_and_can_be_undone(server, page):
    file_under(server, "Food/Cooking", [f"Soup recipe {number}" for number in range(40)])
    page.goto(f"{server.address}/interests")
    rows = page.locator("#pages li")
    press(page, "Show more pages")
    expect(rows).to_have_count(40)
    rows.nth(30).get_by_role("checkbox").click()
    rows.nth(32).get_by_role("checkbox").click(modifiers=["Shift"])
    place = rows.nth(29).bounding_box()["y"]
    press(page, "Move: 3 pages")
    choose_topic(page, "chess")
    expect(rows.filter(has_text="Chess")).to_have_count(3)
    expect(rows).to_have_count(40)
    assert rows.nth(29).bounding_box()["y"] == pytest.approx(place, abs=1)
    press(page, "Undo")
    expect(rows.filter(has_text="Chess")).to_have_count(0)


def test_back_zooms_out_and_history_holds_nothing_sensitive(server, page):
    file_under(server, "Science/Biology/Birds", ["Puffin colony"])
    [url] = file_under(server, "Health/Conditions", ["Insulin pump"])
    trail, titles = page.locator("#trail button"), page.locator("#pages a")
    page.goto(f"{server.address}/interests")
    press(page, "Science")
    press(page, "Biology")
    page.reload()
    expect(trail).to_have_text(["All interests", "Science", "Biology"])
    page.go_back()
    expect(trail).to_have_text(["All interests", "Science"])
    page.go_back()
    page.get_by_label("Show sealed subjects").check()
    press(page, "Health")
    expect(titles).to_have_text(["Insulin pump"])
    assert "Health" not in page.evaluate("JSON.stringify(history.state) + location")

    page.get_by_label("Find a page").fill("puffin")
    expect(titles).to_have_text(["Puffin colony"])
    page.go_back()
    expect(trail).to_have_text(["All interests", "Health"])

    page.goto(server.address)
    page.goto(f"{server.address}/interests#page={quote(url, safe='')}")
    expect(page.locator("#pages")).to_have_text("No page matches.")
    assert "pump" not in page.evaluate("JSON.stringify(history.state) + location")
    page.get_by_label("Show sealed subjects").check()
    expect(titles).to_have_text(["Insulin pump"])


def test_sealing_a_site_and_reviewing_what_could_leave_a_seal(server, page):
    file_under(server, "Food", ["Rye bread", "Spelt bread"], site="diary.example")
    server.learn([{"url": "https://a.example/", "title": "Sourdough bread recipe for beginners"}])
    server.hearth.profile.db.run(
        """UPDATE filings SET topic = 'Adult', proposed_topic = 'Food/Cooking/Baking'
           WHERE page_id = (SELECT max(id) FROM pages)"""
    )
    titles = page.locator("#pages a")
    page.goto(f"{server.address}/interests")
    press(page, "Move: Rye bread")
    page.get_by_label("All of diary.example").check()
    press(page, "Seal without a topic")
    expect(titles).to_have_count(0)
    expect(page.locator("main")).not_to_contain_text("diary.example", use_inner_text=True)

    press(page, "Review them")
    expect(page.locator("#pages")).to_contain_text("Adult → Baking")
    press(page, "Unseal: Sourdough")
    expect(titles).to_have_count(0)
    press(page, "Sites")
    expect(page.locator("#site-list")).to_contain_text("diary.example")
    expect(page.locator("#offer")).to_be_hidden()
    press(page, "Reset: diary.example")
    expect(page.locator("#site-list li")).to_have_count(0)
