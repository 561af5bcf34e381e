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
