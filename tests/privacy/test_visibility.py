import pytest

from hearth.topics import DOUBTFUL

CANCER, DEBT, CHESS = "Health/Conditions/Cancer", "Money trouble/Debt", "Games/Tabletop/Chess"
VAGUE = "What happened next in Bristol"
ADVICE = "Beratung in Bremen: Hilfe, wenn das Geld nicht reicht"


def test_a_sealed_query_reveals_its_own_branch_alone(hearth):
    topics = [CANCER, DEBT, DOUBTFUL, CHESS]
    assert hearth.visibility().beside_query("asthma").hidden_among(topics) == [DEBT, DOUBTFUL]
    assert hearth.visibility(asked=True).beside_query("asthma").hidden_among(topics) == []


@pytest.mark.parametrize("query", ["stuhl kaufen", "chess openings", "как дела"])
def test_a_harmless_or_unreadable_query_reveals_nothing(hearth, query):
    topics = [CANCER, DEBT, DOUBTFUL]
    assert hearth.visibility().beside_query(query).hidden_among(topics) == topics


@pytest.mark.parametrize(
    ("text", "query", "is_hidden"),
    [
        (ADVICE, "bremen", True),
        (ADVICE, "in bremen", True),
        (ADVICE, "wetter bremen", True),
        (ADVICE, "beratung bremen", False),
        ("東京都の借金相談の窓口", "東京都", True),
        ("blut im stuhl", "b", True),
        ("blut im stuhl", "stuhl", True),
        ("blut im stuhl", "im stuhl", True),
        ("blut im stuhl", "blut im st", False),
    ],
)
def test_what_is_doubtful_shows_only_when_plainly_asked_for(hearth, text, query, is_hidden):
    assert hearth.visibility().hides_match(DOUBTFUL, text, query) == is_hidden
    assert hearth.visibility().hides_match(DEBT, text, query)
    assert not hearth.visibility().hides_match(CHESS, text, query)


@pytest.mark.parametrize(
    ("pages", "is_hidden"),
    [
        ({CHESS: 3, CANCER: 1}, True),
        ({CHESS: 9, CANCER: 1}, False),
        ({CHESS: 6, DOUBTFUL: 4}, False),
        ({CHESS: 1, DOUBTFUL: 2}, True),
        ({None: 2}, False),
    ],
)
def test_a_site_is_judged_by_its_pages(hearth, pages, is_hidden):
    assert hearth.visibility().hides_site(pages) == is_hidden


@pytest.mark.parametrize(
    ("text", "query", "is_suggested"),
    [
        (VAGUE, "", False),
        (VAGUE, "bristol", False),
        (VAGUE, "what", False),
        (VAGUE, "bristol weather", False),
        (VAGUE, "bristol happened", True),
        (VAGUE, "what happened next i", True),
        ("Release notes for the new ripgrep", "ripgr", True),
        ("Release notes for the new ripgrep", "rip", False),
        ("Was dann in Bremerhaven geschehen ist", "bremerhaven", False),
    ],
)
def test_what_is_unfiled_is_suggested_only_when_asked_for(hearth, text, query, is_suggested):
    assert hearth.visibility().may_suggest(None, text, query) == is_suggested
    assert hearth.visibility().may_suggest(CHESS, text, query)
    assert not hearth.visibility().may_suggest(DEBT, text, query)
    assert hearth.visibility(asked=True).may_suggest(None, text, query)


@pytest.mark.parametrize(
    ("site", "pages", "query", "is_suggested"),
    [
        ("codehost.example", {None: 40, CHESS: 1}, "", True),
        ("manual.example", {None: 3}, "", True),
        ("manual.example", {None: 3, DOUBTFUL: 4}, "", False),
        ("diary.example", {None: 2}, "bristol", False),
        ("diary.example", {None: 2}, "diary bristol", True),
        ("diary.example", {DOUBTFUL: 2}, "dia", True),
        ("diary.example", {CANCER: 1}, "diary", False),
        ("diary.example", {}, "diary", False),
        ("beratung.bremen.de", {DOUBTFUL: 1}, "bremen", False),
    ],
)
def test_which_sites_are_suggested(hearth, site, pages, query, is_suggested):
    assert hearth.visibility().may_suggest_site(site, pages, query) == is_suggested


def test_an_unfiled_history_stays_off_other_searches_but_can_be_found(server, engine):
    url, query = "https://diary.example/1", "quiet evenings in bristol"
    server.learn([{"url": url, "title": VAGUE, "query": query}])
    like_it = {"url": "https://diary.example/2", "title": "What happened next", "content": VAGUE}
    others = [{"url": f"https://a{n}.example/", "title": "Buses", "content": ""} for n in range(5)]
    engine.answer = lambda query, page: [*others, like_it] if page == 1 else []

    found = server.search("bristol")
    assert [found[key] for key in ("history", "suggestions", "sites")] == [[], [], []]
    assert not any(result["why"] for result in found["results"])
    assert server.api("GET", "/api/suggest?q=quiet")["suggestions"] == []

    assert server.api("GET", "/api/suggest?q=quiet+evenings")["suggestions"] == [query]
    assert url in str(server.search("happened bristol")["history"])
    assert url in str(server.search("bristol", categories="history"))


def test_a_doubtful_site_reveals_nothing(hearth):
    assert hearth.visibility().beside_site({DOUBTFUL: 5}).hides_topic(CANCER)


@pytest.mark.parametrize(
    ("site", "note", "is_hidden"),
    [
        ("webmd.com", "", True),
        ("lichess.org", "Love it", False),
        ("rat.example", "Hat mir nach der Diagnose sehr geholfen", True),
    ],
)
def test_an_address_and_its_note(hearth, site, note, is_hidden):
    assert hearth.visibility().hides_address(site, note=note) == is_hidden


def test_a_history_in_another_language_stays_off_harmless_searches(server, engine):
    title, query = "Blut im Stuhl: Ursachen und wann zum Arzt", "blut im stuhl"
    server.learn([{"url": "https://rat.example/", "title": title, "query": query}])
    assert server.api("GET", "/api/suggest?q=blu")["suggestions"] == []
    for harmless in ("stuhl", "stuhl+kaufen"):
        assert "blut" not in server.call("GET", f"/search?q={harmless}").text.lower()
    assert server.api("GET", "/api/suggest?q=blut+im+st")["suggestions"] == [query]
    assert "rat.example" in str(server.search(query)["history"])
    for typed, is_found in (("stuhl kaufen", False), ("ursachen blut", True)):
        assert ("rat.example" in str(server.search(typed, categories="history"))) == is_found


@pytest.mark.parametrize(("query", "is_marked"), [("owls", True), ("birds", False)])
def test_an_unfiled_front_page_is_marked_as_read_if_named(server, engine, query, is_marked):
    page = {"url": "https://owls.example/", "title": "Barn owls"}
    server.learn([page])
    engine.answer = lambda query, number: [page | {"content": ""}] if number == 1 else []
    assert server.search(query)["results"][0]["visited"] == is_marked
