from playwright.sync_api import expect

SOUP = "https://cook.example/soup"


def test_a_page_opens_from_the_box_and_its_passage_is_marked(server, page):
    text = "Rinse the <b>lentils</b> and simmer them with carrots."
    server.learn([{"url": SOUP, "title": "Lentil soup recipe", "text": text}])
    page.goto(f"{server.address}/search?categories=history&q=simmer+carrot+soup")
    expect(page.locator(".snippet")).to_have_text(text)
    expect(page.locator(".snippet mark")).to_have_text(["simmer", "carrots"])

    page.route(SOUP, lambda route: route.fulfill(body="Soup"))
    page.fill("#q", "lent")
    expect(page.get_by_role("option", name="Lentil soup")).to_be_visible()
    page.press("#q", "ArrowDown")
    page.press("#q", "Enter")
    page.wait_for_url(SOUP)
