from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.errors import HearthError
from hearth.text import urls

HEX = "3f786850e387550fdab836ed7e6dc881de23001b"

LABELS = st.sampled_from(["a", "www", "B-2", "bücher", "例", "example", "org", "0xa", "1", "_x"])
HOSTS = st.lists(LABELS, min_size=1, max_size=4).map(".".join)
PIECES = [*"/?#&=;@:%.\\[]+ !é例", "%2f", "%41", "%ff", "utm_source", "token", "code", "q", HEX]
TAILS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
ADDRESSES = st.builds("https://{}/{}".format, HOSTS, TAILS)
NEARLY_ADDRESSES = st.builds("http://{}{}{}".format, TAILS, HOSTS, TAILS) | st.text()


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://www.Example.org:8443/p?q#f", "example.org"),
        ("HTTP://user:pw@example.org./", "example.org"),
        ("https://example.org?a=b.example", "example.org"),
        ("https://example.org@other.example/", "other.example"),
        ("https://bücher.example。/", "xn--bcher-kva.example"),
        ("https://www.com/", "www.com"),
        ("http://[2001:DB8::1]:80/", "2001:db8::1"),
        ("https://a..b/", ""),
        ("https://example.org\\@other.example/", ""),
        ("https://example.org:port/", ""),
        ("https://example.org/\n", ""),
        (" https://example.org/", ""),
        ("http://[oops/", ""),
        ("https:///path", ""),
        ("javascript://example.org/%0Aalert(1)", ""),
        pytest.param("https://" + "a." * 200 + "org/", "", id="long host"),
        pytest.param("https://example.org/" + "x" * urls.MAX_URL_LENGTH, "", id="long address"),
    ],
)
def test_site_of(url, site):
    assert urls.site_of(url) == site


@pytest.mark.parametrize("typed", [" WWW.a.example ", "*.a.example", "http://a.example:1/p?q"])
def test_a_site_may_be_typed_or_pasted(typed):
    assert urls.parse_site(typed) == "a.example"


@pytest.mark.parametrize("typed", ["", "two words", "ftp://a.example", "a.*"])
def test_what_is_no_site_is_refused(typed):
    with pytest.raises(HearthError, match="is not a site"):
        urls.parse_site(typed)


def test_enclosing_sites_come_nearest_first():
    assert urls.enclosing_sites("a.b.example") == ["a.b.example", "b.example", "example"]


@pytest.mark.parametrize(
    "host",
    [
        *("localhost", "nas", "nas.local", "a.lan", "a.internal", "home.arpa", "a.localhost"),
        *("127.0.0.1", "127.1", "127.0.0.0xa", "10.0.0.1", "192.168.1.1", "100.64.0.1", "::1"),
    ],
)
def test_private_hosts(host):
    assert not urls.is_public_host(host)


@pytest.mark.parametrize("host", ["a.example", "local.example", "9gag.com", "93.184.216.34"])
def test_public_hosts(host):
    assert urls.is_public_host(host)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("https://a.example/p", "http://www.A.example:80/p/?utm_source=x#top", True),
        ("https://a.example/café", "https://a.example/caf%c3%a9", True),
        ("https://a.example/?q=é", "https://a.example?q=%C3%A9", True),
        ("https://a.example/Help:A_(b)", "https://a.example/Help%3AA_%28b%29", True),
        ("https://a.example/x%2Fy", "https://a.example/x/y", False),
        ("https://a.example/?k=1%262", "https://a.example/?k=1&2", False),
        ("https://a.example/?id=1", "https://a.example/?id=2", False),
        ("https://a.example/P", "https://a.example/p", False),
        ("https://a.example/#/one", "https://a.example/#/two", False),
        ("https://a.example:8443/", "https://a.example/", False),
    ],
)
def test_page_key(one, other, same):
    assert (urls.page_key(one) == urls.page_key(other)) == same


@pytest.mark.parametrize(
    ("tail", "kept"),
    [
        ("?utm_source=x&id=7&fbclid=y#top", "?id=7#top"),
        ("?srsltid=x", ""),
        ("?ref=main&source=docs&k=1%262&&x", "?ref=main&source=docs&k=1%262&&x"),
    ],
)
def test_without_tracking(tail, kept):
    assert urls.without_tracking(f"https://a.example/{tail}") == f"https://a.example/{kept}"


@pytest.mark.parametrize(
    "tail",
    [
        "?author=le+guin&authority=loc",
        "?state=ohio&zip_code=43004",
        "error?code=E404",
        "chords?key=C&pass=2",
        "article.pl?sid=20261201",
        "issues?ticket=4711&session=117",
        f"commit/?id={HEX}",
        f"?p=linux.git&h={HEX}&document_id={HEX}",
        "watch?v=dQw4w9WgXcQ&list=PLx0sYbCqOb8TBPRdmBHs5Iftvv9TPboYG",
        "search?q=donaudampfschifffahrtsgesellschaft+1829",
        f"search?q={HEX}",
        "search?q=what+is+%3Ftoken%3D+for",
        "authors/confirmed?code=fr",
        "#/item?id=7",
        "#!/inbox",
    ],
)
def test_what_names_a_page_is_no_secret(tail):
    assert urls.without_secrets(f"https://a.example/{tail}") == f"https://a.example/{tail}"


@pytest.mark.parametrize(
    ("tail", "kept"),
    [
        ("?id=7&access_token=abc&utm_source=x", "?id=7"),
        ("?Password=x&api_key=x&apiKey=x&PHPSESSID=x&auth=x&otp=1&%74oken=x", ""),
        ("f?X-Amz-Signature=x&X-Amz-Credential=x&v=2", "f?v=2"),
        ("?code=abc&state=xyz", ""),
        ("login?code=123456&lang=en", "login?lang=en"),
        (f"password/reset?id={HEX}", "password/reset"),
        ("?key=a1B2c3D4e5F6g7H8", ""),
        (f"?t={HEX}", ""),
        ("?id=eyJhbGciOiJIUzI1NiJ9.e30.abcdef", ""),
        ("?next=%2Fhome%3Ftoken%3Dabc", ""),
        ("p;jsessionid=ABC?id=7", "p?id=7"),
        ("#access_token=abc", ""),
        ("#/access_token=abc", ""),
        ("#/item?id=7&token=abc", "#/item?id=7"),
    ],
)
def test_secrets_are_dropped(tail, kept):
    assert urls.without_secrets(f"https://me:pw@a.example/{tail}") == f"https://a.example/{kept}"


@given(st.text(max_size=200))
def test_an_engines_query_always_survives(query):
    url = f"https://engine.example/search?{urlencode({'q': query})}"
    assert urls.without_secrets(f"{url}&token=abc") == url


@given(ADDRESSES | NEARLY_ADDRESSES)
def test_cleaning_keeps_the_host_and_is_done_in_one_go(url):
    if host := urls.host_of(url):
        clean = urls.without_secrets(url)
        assert host.isascii()
        assert urls.host_of(clean) == host
        assert urls.without_secrets(clean) == clean
        assert urls.page_key(clean).isprintable()
        assert urls.stored_address(url) == (clean, urls.page_key(clean), urls.site_of(clean))


@given(ADDRESSES)
def test_the_quick_way_to_a_host_agrees_with_the_thorough_one(url):
    assert urls.host_of(url) == urls.host_of(url.replace("https", "HTTPS", 1))


@given(HOSTS)
def test_a_site_parses_as_itself(host):
    site = urls.parse_site(host)
    assert urls.parse_site(site) == site


VIDEO = "https://www.youtube.com/watch?v=Qq1Ww2Ee3Rr"
ARTICLE = "https://www.news.example/2026/barn-owls-return"


@pytest.mark.parametrize(
    ("twin", "plain"),
    [
        ("https://youtu.be/Qq1Ww2Ee3Rr?si=abc&t=4", VIDEO),
        ("https://m.youtube.com/watch?app=desktop&v=Qq1Ww2Ee3Rr&list=PL1&index=2", VIDEO),
        (f"{VIDEO}&t=40s", VIDEO),
        ("https://www.youtube.com/shorts/Qq1Ww2Ee3Rr", VIDEO),
        ("https://www.youtube-nocookie.com/embed/Qq1Ww2Ee3Rr", VIDEO),
        ("https://en.m.wikipedia.org/wiki/Owl", "https://en.wikipedia.org/wiki/Owl"),
        ("https://mobile.shop.co.uk/?id=7", "https://shop.co.uk/?id=7"),
        ("https://amp.news.example/2026/barn-owls-return", ARTICLE),
        ("https://news.example/amp/2026/barn-owls-return", ARTICLE),
        (f"{ARTICLE}/amp/", ARTICLE),
        (f"{ARTICLE}.amp.html", f"{ARTICLE}.html"),
        (f"{ARTICLE}?outputType=amp&page=2", f"{ARTICLE}?page=2"),
        ("https://www.google.co.uk/amp/s/news.example/2026/barn-owls-return.amp", ARTICLE),
        (
            "https://n-e.cdn.ampproject.org/v/s/news.example/2026/barn-owls-return?amp_js_v=1",
            ARTICLE,
        ),
    ],
)
def test_a_twin_has_the_key_of_the_plain_address(twin, plain):
    assert urls.page_key(twin) == urls.page_key(plain) == urls.literal_key(plain)


@pytest.mark.parametrize(
    "url",
    [
        "https://mobile.de/cars",
        "https://amp.dev/about",
        "https://m.github.io/",
        "https://en.wiktionary.org/wiki/amp",
        "https://shop.example/guitars/amp?amp=15",
        "https://www.youtube.com/playlist?list=PL1",
        "https://www.youtube.com/embed/videoseries?list=PL1",
        "https://notyoutube.com/watch?v=Qq1Ww2Ee3Rr&t=4",
    ],
)
def test_what_only_looks_like_a_twin_keeps_its_own_key(url):
    assert urls.page_key(url) == urls.literal_key(url)


@given(st.from_regex(r"https?://(www\.)?[a-c]\.org[a-cA/.~(),:+_%-]{0,12}", fullmatch=True))
def test_the_quick_way_to_a_key_agrees_with_the_general_one(url):
    if urls.host_of(url):
        assert urls.page_key(url) == urls.page_key(f"{url}#top")
