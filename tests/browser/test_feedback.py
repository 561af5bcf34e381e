from playwright.sync_api import expect

from circle_files import circle_file
from driving import results, wait_until
from hearth.recommend.circles.following import follow
from hearth.store import history, impressions


def test_from_a_click_in_the_engines_order_to_insights_and_discover(page, server, engine):
    db = server.hearth.profile.db
    engine.answer = lambda query, number: results("Herons", "Egrets", "Bitterns") * (number == 1)
    follow(db, circle_file({"site2.example": (5, "<b>Fine</b> photographs")}), trust=1)
    page.route("https://*.example/", lambda route: route.fulfill(status=204))
    page.goto(f"{server.address}/search?q=wading+birds+of+the+marsh&order=engine")
    expect(page.locator(".note.circle")).to_have_text("Field club: ★★★★★ <b>Fine</b> photographs")
    assert impressions.result_sites(db) == []

    page.get_by_role("link", name="Bitterns").dblclick(no_wait_after=True)
    wait_until(lambda: page.wait_for_timeout(20) or impressions.result_sites(db))
    [click] = impressions.clicks(db)
    shown = click.impression.results
    assert [result.engine_rank for result in shown] == [1, 2, 3]
    assert click.impression.chosen == 2 >= shown[2].rank
    assert history.status(db).visits == 1

    page.goto(f"{server.address}/insights")
    expect(page.locator("#evidence")).to_contain_text("and has 1.")
    expect(page.locator("#weights dd")).to_have_text(["× 1"] * 7)
    server.settle()
    page.goto(f"{server.address}/discover")
    finds = page.locator("#finds h2")
    expect(finds).to_have_count(2, timeout=60_000)
    assert set(finds.all_inner_texts()) == {"site0.example", "site1.example"}
