from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

import pytest
from bs4 import BeautifulSoup

from driving import results
from hearth.store import pairings
from hearth.store.pairings import Role
from standins import SearxngStandIn

MARKUP = '"><img src=x onerror=alert(1)>{{ 6 * 7 }}'


def page_for(server, query, **fields):
    reply = server.call("GET", "/search", q=query, **fields)
    assert reply.status == 200
    return BeautifulSoup(reply.text, "lxml")


def test_query_and_results_stay_text(server, engine):
    hostile = {"url": f"https://a.example/?x={MARKUP}", "title": MARKUP, "content": MARKUP}
    engine.answer = lambda query, page: [hostile, {"url": "javascript:alert(1)", "title": "x"}]
    page = page_for(server, MARKUP)
    assert [(a["href"], a.text) for a in page.select(".result h2 a")] == [(hostile["url"], MARKUP)]
    assert page.select_one("#q")["value"] == page.select_one(".told q").text == MARKUP
    assert not page.select("[onerror]")


def test_fresh_news_shows_its_age_however_searx_words_it(server, engine):
    now = datetime.now(UTC)
    times = [now - timedelta(hours=2.5), now - timedelta(seconds=5), datetime(2021, 7, 8, 9)]
    worded = ["vor 2 Stunde(n), 30 Minute(n)", "0 minute(s) ago", "08.07.2021"]
    engine.answer = lambda query, page: [
        result | {"publishedDate": words, "pubdate": f"{time:%Y-%m-%d %H:%M:%S%z}"}
        for result, words, time in zip(results("A", "B", "C"), worded, times, strict=True)
    ]
    shown = page_for(server, "storm", categories="news").select(".result time")
    assert [one.text for one in shown] == ["2 hours ago", "1 minute ago", "8 Jul 2021"]


def test_a_failure_offers_the_other_engines_and_a_direct_link(server, engine):
    engine.answer = lambda query, page: (429, b"")
    card = page_for(server, "jaguar").select_one("[role=alert]")
    assert "rate limited" in card.h2.text
    again, others, direct = (link["href"] for link in card.select("a"))
    assert (others, direct.startswith(engine.url)) == ("/search?q=jaguar&engines=wikipedia", True)
    engine.answer = lambda query, page: results("Jaguar")
    assert not page_for(server, "jaguar").select(".result")
    assert 'class="result"' in server.call("GET", again).text


def test_the_page_says_which_engines_were_asked_and_who_found_what(server, engine):
    with SearxngStandIn(lambda query, page: results("One", "Two")) as spare:
        server.api("POST", "/api/engines", {"kind": "searxng", "url": spare.url})
        first, second = (f"SearXNG at 127.0.0.1:{one.port}" for one in (engine, spare))
        engine.answer = lambda query, page: (503, b"")
        page = page_for(server, "jaguar")
        said = " ".join(page.select_one(".failover").text.split())
        assert f"{first} did not answer (unavailable). These results are from {second}." in said
        assert (len(page.select(".told q")), page.select("[role=alert], .finders")) == (2, [])

        engine.answer = lambda query, page: results("One")
        server.api("PATCH", "/api/settings", {"changes": {"search.engines_at_once": 2}})
        finders = [badge.text for badge in page_for(server, "jaguar").select(".finders")]
        assert finders == [f"{first}, {second}", second]


def test_json_passes_on_the_rest_of_the_reply_in_searxngs_shape(server, engine):
    rest = {
        "corrections": ["barometer"],
        "answers": [{"answer": "1013 hPa", "url": None}],
        "suggestions": ["aneroid"],
        "infoboxes": [
            {"infobox": "Barometer", "id": "https://a.example/", "content": "It measures."}
            | {"attributes": [{"label": "Since", "value": "1643"}], "urls": []}
        ],
    }
    film = {"publishedDate": "2021-07-08T00:00:00+00:00", "thumbnail": "https://a.example/t.png"}
    engine.answer = lambda query, page: (200, rest | {"results": [results("One")[0] | film]})
    answer = server.search("barrometre", categories="videos")
    assert answer.items() >= rest.items()
    assert answer["results"][0].items() >= (film | {"category": "videos"}).items()
    assert engine.log[0].fields["categories"] == "videos"


def test_searxngs_parameters_by_get_and_post(server, engine):
    engine.answer = lambda query, page: results("One") if page == 1 else []
    asked = {"format": "json", "language": "de_de", "time_range": "week", "safesearch": 2}
    got = server.api("GET", "/search", q="a", **asked)
    headers = {
        "Authorization": f"Bearer {server.token}",
        "Content-Type": "application/x-www-form-urlencoded",
    }
    posted = server.fetch("POST", "/search", urlencode({"q": "a", **asked}), headers).json()
    assert posted == got
    assert server.fetch("GET", "/?q=a%2Bb").headers["Location"] == "/search?q=a%2Bb"
    assert got["results"][0].items() >= {"title": "One", "engines": ["searxng"]}.items()
    for name, value in {"language": "de-DE", "time_range": "week", "safesearch": "2"}.items():
        assert f"{name}={value}" in engine.log[0].raw


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"q": "x" * 1001}, "1,000 characters"),
        ({"q": "𝄞" * 1001}, "1,000 characters"),
        ({"q": " \t"}, "empty"),
        ({"q": "a", "pageno": 0}, "page number"),
        ({"q": "a", "pageno": "two"}, "pageno"),
        ({"q": "a", "time_range": "decade"}, "time_range"),
        ({"q": "a", "language": "Klingon"}, "language"),
        ({"q": "a", "only": "Nothing/Such"}, "Nothing/Such"),
    ],
)
def test_a_bad_parameter_is_named_and_nothing_is_sent(server, engine, fields, cause):
    reply = server.call("GET", "/search", format="json", **fields)
    assert (reply.status, cause in reply.json()["error"], engine.log) == (400, True, [])


def test_a_get_changes_nothing_in_the_profile(server):
    server.search("planted by a redirect")
    server.settle()
    assert server.api("GET", "/api/suggest", q="planted") == {"suggestions": [], "pages": []}


def test_suggestions_come_from_past_queries_and_keep_sealed_ones_back(server, engine):
    for query in ("dinosaur fossils", "diabetes insulin dose"):
        server.api("POST", "/api/searches", {"query": query})
    server.settle()
    assert server.api("GET", "/api/suggest", q="Di")["suggestions"] == ["dinosaur fossils"]
    assert server.api("GET", "/api/suggest", q="diabetes")["suggestions"] == [
        "diabetes insulin dose"
    ]
    assert not engine.log


def test_my_history_searches_the_full_text_with_dates(server, engine):
    old = {"url": "https://a.example/", "title": "Bread", "visited_at": "2020-03-04T12:00:00Z"}
    server.learn([old | {"text": "Fold the dough gently"}])
    assert (
        "Mar 2020" in page_for(server, "folding", categories="history").select_one(".result").text
    )
    assert server.urls("folding", categories="history", time_range="year") == []
    assert not engine.log


def test_rerank_orders_what_it_is_given_and_sends_nothing(server, engine):
    server.api("PUT", "/api/sites/site1.example", {"rule": "pin"})
    given = [*results("One", "Two"), {"url": "javascript:alert(1)", "title": "Three"}]
    ordered = server.api("POST", "/api/rerank", {"query": "a", "results": given})["results"]
    assert [(hit["title"], hit["engine_rank"]) for hit in ordered] == [("Two", 2), ("One", 1)]
    assert not engine.log


def test_thumbnails_only_for_public_addresses_that_the_engine_returned(server, engine):
    on_loopback = f"{engine.url}/thumbnail.png"
    image = {"url": "https://a.example/", "img_src": on_loopback, "thumbnail_src": on_loopback}
    engine.answer = lambda query, page: [image] if page == 1 else []
    source = page_for(server, "cat", categories="images").select_one(".result img")["src"]
    engine.log.clear()
    assert server.call("GET", source).status == 404
    assert server.call("GET", source.replace("thumbnail.png", "other.png")).status == 404
    assert not engine.log


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"visits": [', "not a JSON object"),
        (b'{"visits": ' + b"[" * 100_000, "not a JSON object"),
        (b'{"visits": [{"url": "\xff"}]}', "UTF-8"),
        ({"visits": "many"}, "visits"),
        ({"visits": [{"url": "https://a.example/"}, {"title": "No address"}]}, "Item 2"),
    ],
    ids=range(5),
)
def test_bad_visits_are_refused_whole(server, body, cause):
    reply = server.call("POST", "/api/visits", body)
    assert (reply.status, cause in reply.json()["error"]) == (400, True)
    assert server.api("GET", "/api/status")["visits"] == 0


@pytest.mark.parametrize(("asked", "sent"), [("zh-Hans-CN", "zh-CN"), ("es-419", "es")])
def test_what_searxngs_clients_ask_for_is_brought_down_to_what_is_here(server, engine, asked, sent):
    server.search("a", engines="google,bing", language=asked)
    assert engine.log[0].fields["language"] == sent
    assert server.api("GET", "/config")["engines"][0]["name"] == "searxng"


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("application/x-www-form-urlencoded", b"q=caf\xe9"),
        ("application/x-www-form-urlencoded; charset=nonsense", b"q=a"),
        ("multipart/form-data", b"q=a"),
        ("application/json", b'{"q": "a"}'),
    ],
)
def test_a_body_that_is_no_form_is_refused(server, kind, body):
    headers = {"Authorization": f"Bearer {server.token}", "Content-Type": kind}
    reply = server.fetch("POST", "/search", body, headers)
    assert (reply.status, "as a form" in reply.json()["error"]) == (400, True)


def test_one_letter_brings_up_no_query_that_might_be_sealed(server):
    page = {"url": "https://a.example/", "title": "Chemotherapy for breast cancer: side effects"}
    server.learn([page | {"query": "mount vernon"}])
    server.api("POST", "/api/searches", {"query": "москва погода"})
    server.settle()
    offered = [
        server.api("GET", "/api/suggest", q=q)["suggestions"] for q in ("m", "м", "москва по")
    ]
    assert offered == [[], [], ["москва погода"]]


def test_the_page_shows_the_rest_of_the_reply_as_text(server, engine):
    box = {
        "infobox": MARKUP,
        "id": "https://a.example/",
        "content": MARKUP,
        "img_src": "https://a.example/i.png",
    }
    box |= {
        "attributes": [{"label": "Since", "value": "1643"}],
        "urls": [{"title": "Maker", "url": "https://b.example/"}],
    }
    reply = {
        "results": [results("One")[0] | {"publishedDate": "2021-07-08T00:00:00"}],
        "corrections": ["barometer"],
        "answers": [{"answer": MARKUP, "url": "https://www.c.example/x"}],
        "suggestions": ["aneroid & mercury"],
        "infoboxes": [box],
    }
    engine.answer = lambda query, page: (200, reply)
    page = page_for(server, "barrometre", private="true")
    assert [link["href"] for link in page.select(".corrections a, .related a")] == [
        "/search?q=barometer&private=true",
        "/search?q=aneroid+%26+mercury&private=true",
    ]
    assert [one.text for one in page.select(".instant p")] == [MARKUP, "c.example"]
    shown = [one.text for one in page.select(".infobox :is(h2, dt, dd, a)")]
    assert shown == [MARKUP, "Since", "1643", "a.example", "Maker"]
    assert page.select_one(".result time").text == "8 Jul 2021"
    assert not page.select("main img")


def test_a_sum_is_answered_even_when_the_engine_is_down(server, engine):
    engine.answer = lambda query, page: (503, b"")
    assert page_for(server, "6*7").select_one(".equation").text == "6*7 = 42"
    assert server.search("6*7", private="true")["answers"] == [{"answer": "6*7 = 42", "url": None}]
    assert not server.search("6*7", categories="news")["answers"]


def test_a_search_only_device_sees_sums_and_corrections(server, engine):
    engine.answer = lambda query, page: (200, {"results": [], "corrections": ["42"]})
    token = pairings.add(server.state.pairings, "Television", Role.SEARCH).token
    reply = server.fetch("GET", "/search?q=6*7", headers={"Authorization": f"Bearer {token}"})
    assert "6*7 = 42" in reply.text and "Did you mean" in reply.text


def test_news_and_videos_are_offered_where_the_engine_has_them(server):
    def tabs(**fields):
        return [tab.text for tab in page_for(server, "owls", **fields).select(".tabs a")]

    assert tabs() == ["Web", "Images", "News", "Videos", "My history"]
    assert tabs(categories="history", engines="wikipedia") == ["Web", "Images", "My history"]


def test_a_lens_and_the_engines_order_replace_each_other(server, engine):
    engine.answer = lambda query, page: results("One", "Two")
    yours, engines = page_for(server, "owls", order="engine", only="Science").select(".segments a")
    assert (yours.has_attr("aria-current"), engines.has_attr("aria-current")) == (True, False)
    assert engines["href"].startswith("/search?q=owls&order=engine&view=")
