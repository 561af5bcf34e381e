import threading

from playwright.sync_api import expect

from driving import results

FIFTY = results(*(f"Jaguar number {number}" for number in range(50)))


def test_a_page_that_stalls_and_fails_is_owned_up_to_and_can_be_tried_again(server, page, engine):
    gives_up, failures = threading.Event(), [(503, b"")]

    def answer(query, number):
        if number == 3 and failures:
            gives_up.wait(30)
            return failures[0]
        return FIFTY[(number - 1) * 10 : number * 10]

    engine.answer = answer
    with page.expect_request(lambda request: "format=json" in request.url):
        page.goto(f"{server.address}/search?q=jaguar")
    expect(page.locator(".result")).to_have_count(20)
    gives_up.set()
    expect(page.locator("#partial")).to_contain_text("40 results came, and then SearXNG failed.")
    failures.clear()
    page.get_by_role("link", name="Try again").click()
    expect(page.locator(".result")).to_have_count(50)
    assert {request.page for request in engine.log[5:]} == {3}
