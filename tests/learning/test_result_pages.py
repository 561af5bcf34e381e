import base64
import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fronts import PUBLIC_URL
from hearth.importers.importing import Report, import_files
from hearth.learning.result_pages import query_of, unwrap
from hearth.store import history
from hearth.visit import moment

QUERIES = "SELECT text FROM queries"
TARGET = "https://a.example/café?x=1&y=2"
ESCAPED = quote(TARGET, safe="")
ENCODED = base64.urlsafe_b64encode(TARGET.encode()).decode().rstrip("=")


@pytest.mark.parametrize(
    "prefix",
    [
        "https://www.google.com/search?client=firefox&q=",
        "https://www.google.co.uk/search?oq=red&q=",
        "https://google.com.br/search?q=",
        "HTTP://WWW.GOOGLE.DE/search?q=",
        "https://www.google.com/search?q=earlier#q=",
        "https://scholar.google.fr/scholar?q=",
        "https://cn.bing.com/search?q=",
        "https://duckduckgo.com/?t=h_&q=",
        "https://html.duckduckgo.com/html/?q=",
        "https://search.brave.com/search?q=",
        "https://www.startpage.com/sp/search?query=",
        "https://www.startpage.com/do/dsearch?q=",
        "https://www.mojeek.com/search?q=",
        "https://uk.search.yahoo.com/search;_ylt=Awr?p=",
        "https://www.ecosia.org/search?q=",
        "https://kagi.com/search?q=",
        "https://www.qwant.com/?q=",
        "https://yandex.com.tr/search/?text=",
        "https://www.baidu.com/s?wd=",
    ],
)
def test_a_results_page_yields_its_query(prefix):
    assert query_of(prefix + quote_plus(" red  熊猫 c++")) == "red 熊猫 c++"


@pytest.mark.parametrize(
    "url",
    [
        "https://www.google.com/",
        "https://www.google.com/search?q=+",
        "https://www.google.com/url?q=https://a.example/",
        "https://mail.google.com/search?q=private",
        "https://google.com.evil.example/search?q=a",
        "https://google.com@evil.example/search?q=a",
        "https://notgoogle.com/search?q=a",
        "https://a.example/?next=https://www.google.com/search?q=a",
        "https://duckduckgo.com/about?q=a",
    ],
)
def test_other_pages_have_no_query(url):
    assert query_of(url) is None


@pytest.mark.parametrize(
    "url",
    [
        f"https://www.google.de/url?sa=t&q=&url={ESCAPED}",
        f"https://www.google.com/url?q={ESCAPED}&usg=x",
        f"https://duckduckgo.com/l/?uddg={ESCAPED}&rut=1",
        f"https://www.bing.com/ck/a?!&&p=1&u=a1{ENCODED}&ntb=1",
        f"https://r.search.yahoo.com/_ylt=A/RV=2/RU={ESCAPED}/RK=2/RS=x-",
    ],
)
def test_a_click_is_unwrapped(url):
    assert unwrap(url) == TARGET


@pytest.mark.parametrize(
    "url",
    [
        f"https://a.example/url?q={ESCAPED}",
        "https://www.google.com/url?q=javascript:alert(1)",
        "https://www.google.com/goto?url=CAESencrypted",
        "https://www.bing.com/ck/a?u=a1é",
    ],
)
def test_anything_else_stays_wrapped(url):
    assert unwrap(url) == url


@given(st.sampled_from(["google.com/search", "google.com/url", "bing.com/ck/a"]), st.text())
def test_any_text_is_safe_to_ask_about(page, rest):
    url = f"https://{page}?q={rest}&u={rest}"
    assert query_of(url) != ""
    assert unwrap(url).lower().startswith("http")


def test_searches_at_the_public_address_are_not_pages_and_private_ones_leave_nothing(
    profile, tmp_path
):
    profile.config.update({"network.public_url": PUBLIC_URL})
    usual, private = f"{PUBLIC_URL}/search?q=owls", f"{PUBLIC_URL}/search?q=otters&private=true"
    visits = [
        {"url": usual, "title": "owls · Hearth"},
        {"url": "https://birds.example/", "title": "Birds", "referrer": usual},
        {"url": private, "title": "otters · Hearth"},
        {
            "url": "https://rivers.example/",
            "title": "Rivers",
            "referrer": private,
            "query": "otters",
        },
    ]
    file = tmp_path / "history.jsonl"
    file.write_text("\n".join(map(json.dumps, visits)))
    list(import_files(profile, [file], Report()))
    assert history.status(profile.db).pages == 2
    assert profile.db.column(QUERIES) == ["owls"]


def test_deleting_such_a_search_from_the_browser_forgets_it(server):
    db = server.hearth.profile.db
    server.hearth.profile.config.update({"network.public_url": PUBLIC_URL})
    server.learn([{"url": f"{PUBLIC_URL}/search?q=owls", "title": "owls · Hearth"}])
    server.api("POST", "/api/searches", {"query": "owls"})
    assert history.status(db).pages == 0 and db.column(QUERIES)
    long_ago = moment(1).isoformat()
    removal = {"urls": [f"{PUBLIC_URL}/search?q=owls"], "at": long_ago, "history_since": long_ago}
    server.api("POST", "/api/extension/removals", removal)
    assert not db.column(QUERIES)
