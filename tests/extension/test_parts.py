"""The extension's readers, rules and outbox on their own, in Chromium with no network."""

import hmac
import json
from urllib.parse import urlsplit

import pytest

from browsers import PortHolder

MANUAL = "<link rel=next href=2.html><style>body { height: 200vh }</style>"
RULES = {"paused": False, "skip_list": ["bank", "mail.example"]}


@pytest.fixture
def call(chromium):
    """Calls a function of one of the extension's modules."""
    script = "async ([path, name, given]) => (await import(path))[name](...given)"
    yield lambda module, name, *given: chromium.setup.run(script, [f"/{module}.js", name, given])
    chromium.setup.run("() => chrome.storage.local.clear()")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<meta name=description content='On cats'><p>Cats", "On cats Cats"),
        ("<meta name=description content='Another route'><p>Cats", "Cats"),
        ("<p>Big <b>c</b>ats<p>hunt<br>deer", "Big cats hunt deer"),
        ("<nav>Menu</nav><p>Outside<main>Inside<aside>Ad</aside></main>", "Inside"),
        ("<main>List<article>Story</article></main>", "Story"),
        ("<p>Shown<p hidden>no<script>no</script><style>p {}</style>", "Shown"),
        ("<p>Post<textarea>no</textarea><input value=no><select><option>no</select>", "Post"),
        ("<p>Post<form><p>no</form><div contenteditable>no</div><div role=textbox>no", "Post"),
        ("<p>Post<form><article>no</article></form>", "Post"),
        ("<div contenteditable><main>no</main></div>", None),
        pytest.param("<p>" + "word " * 100_000, ("word " * 4000), id="long"),
        ("<p>no<input type=PASSWORD hidden>", None),
        ("<p>no<input type=text autocomplete=current-password>", None),
        ("<p>no<div><template shadowrootmode=open><input type=password></template></div>", None),
        ("<p>no<iframe srcdoc='<input type=password>'></iframe>", None),
    ],
)
def test_the_text_of_a_page(read, html, text):
    assert read("readPage", MANUAL + html)["page"].get("text") == text


def test_only_the_sites_of_the_main_texts_links_are_read(read):
    hrefs = ["https://u:p@b.example/x?token=1", "https://b.example/y", "/own", "mailto:a@c.example"]
    links = "".join(f"<a href='{href}'>link</a>" for href in hrefs)
    html = f"{MANUAL}<p>{links}<footer><a href=https://d.example>link</a></footer>"
    assert read("readPage", html)["page"]["links"] == ["https://b.example"]


@pytest.mark.parametrize(
    ("name", "url", "first"),
    [
        ("google-2025-10-results-only", "www.google.com/search", "facebook/react: The library"),
        ("google-2026-04-no-results", "www.google.co.uk/search", None),
        ("brave-2026-04", "search.brave.com/search", "JavaScript Tutorial"),
        ("duckduckgo-2026-05-sanitised", "duckduckgo.com/", "Using the Fetch API"),
        ("duckduckgo-html-2026-07", "html.duckduckgo.com/html/", "Caffeine and Sleep"),
        ("duckduckgo-lite-2026-07-challenge", "lite.duckduckgo.com/lite/", None),
    ],
)
def test_saved_result_pages(read, shared_data, name, url, first):
    folder = shared_data / "result-pages"
    found = read("readResults", (folder / f"{name}.html").read_bytes(), f"https://{url}?q=a+b")
    if first is None:
        assert found is None
        return
    expected = json.loads((folder / "expected.json").read_bytes())[f"{name}.html"]["matches"]
    assert (found["query"], len(found["results"])) == ("a b", expected)
    assert found["results"][0]["title"].startswith(first)
    assert all(result["title"] and urlsplit(result["url"]).hostname for result in found["results"])
    assert sum(bool(result["content"]) for result in found["results"]) >= 0.8 * expected


@pytest.mark.parametrize(
    ("url", "html", "extra"),
    [
        (
            "www.bing.com/search?q=cats",
            "<li class=b_algo><h2><a href=https://a.example/p>T</a></h2><div class=b_caption><p>S",
            {},
        ),
        (
            "www.startpage.com/sp/search",
            "<input name=query value=cats><div class=w-gl><div class=result>"
            "<a class=result-title href=https://a.example/p><h2>T</h2></a><p class=description>S",
            {},
        ),
        (
            "www.mojeek.com/search?q=cats",
            "<ul class=results-standard><li><h2><a href=javascript:0>no</a></h2>"
            "<li><h2><a href=https://a.example/p>T</a></h2><p class=s>S",
            {},
        ),
        (
            "www.google.de/search?q=cats",
            "<div id=rso><div class=MjjYud><a href=/goto?url=x><h3>T</h3>"
            "<cite>https://a.example › p</cite></a><div class=VwiC3b>S",
            {"opaque": "https://www.google.de/goto?url=x"},
        ),
    ],
)
def test_other_layouts(read, url, html, extra):
    result = {"url": "https://a.example/p", "title": "T", "content": "S"} | extra
    assert read("readResults", html, f"https://{url}") == {"query": "cats", "results": [result]}
    assert read("readResults", html, "https://google.a.example/search?q=cats") is None


@pytest.mark.parametrize(
    ("rules", "url", "allowed"),
    [
        (RULES, "https://www.a.example/", True),
        (RULES, "https://email.example/", True),
        (RULES, "https://пример.рф/", True),
        (RULES, "https://MAIL.example./", False),
        (RULES, "https://eu.mail.example:8443/", False),
        (RULES, "https://my.bank/", False),
        (RULES, "http://intranet/", False),
        (RULES, "http://printer.home.arpa/", False),
        (RULES, "http://192.168.1.1/", False),
        (RULES, "http://[::1]/", False),
        (RULES, "ftp://a.example/", False),
        (RULES | {"paused": True}, "https://a.example/", False),
        (None, "https://a.example/", False),
    ],
)
def test_which_pages_may_be_read(call, rules, url, allowed):
    assert call("shared/rules", "mayRead", rules, url) is allowed


def visit(name, **fields):
    return {"url": f"https://a.example/{name}", "visited_at": "2026-01-01T00:00:00Z", **fields}


def removal(*urls):
    return {"urls": urls, "at": "2026-01-02T00:00:00Z", "history_since": "2026-01-01T00:00:00Z"}


def test_a_waiting_visit_is_updated_and_goes_with_its_history_entry(call, chromium):
    for sent in (visit("a", text="T", seconds=3), visit("b#part"), visit("a", seconds=9)):
        call("shared/outbox", "postVisit", sent)
    call("shared/outbox", "postRemovals", [removal("https://a.example/b")])
    kept, last = chromium.stored("outbox")
    assert kept == {"visit": visit("a", text="T", seconds=9)}
    assert last["removal"]["urls"] == ["https://a.example/b"]


@pytest.mark.parametrize(("count", "length", "kept"), [(600, 1, 499), (150, 20_000, 100)])
def test_a_full_outbox_drops_its_oldest_visits(call, chromium, count, length, kept):
    parcels = [{"visit": visit(number, text="é" * length)} for number in range(count)]
    parcels.insert(0, {"removal": removal("https://b.example/")})
    chromium.setup.run("(outbox) => chrome.storage.local.set({ outbox })", parcels)
    call("shared/outbox", "postVisit", visit("newest"))
    first, *rest = chromium.stored("outbox")
    assert "removal" in first
    assert rest == [*parcels, {"visit": visit("newest")}][-kept:]


def test_deletions_too_many_to_keep_become_the_question_about_everything(call, chromium):
    call("shared/outbox", "postRemovals", [removal(f"https://a.example/{n}") for n in range(501)])
    assert chromium.stored("cleared") is True


@pytest.mark.parametrize(("status", "waiting"), [(200, 0), (400, 0), (503, 1), (500, 1)])
def test_a_visit_waits_unless_hearth_took_or_refused_it(call, chromium, port, status, waiting):
    def respond(received):
        if received.path != "/api/hello":
            return status, {"error": "No."}
        question = f"{received.fields['nonce']}:{port}".encode()
        return 200, {"proof": hmac.new(b"secret", question, "sha256").hexdigest()}

    chromium.setup.run("() => chrome.storage.local.set({ pairing: { id: '1', token: 'secret' } })")
    with PortHolder(port, respond) as hearth:
        call("shared/outbox", "postVisit", visit("a"))
    assert hearth.log[-1].fields == {"visits": [visit("a")]}
    assert call("shared/outbox", "waitingVisits") == waiting


def test_suggestions_are_text_to_chromium_and_cut_emoji_do_not_lose_a_visit(call, chromium, proxy):
    call("shared/hearth", "pair", proxy.code(), "Test")
    chromium.setup.run(
        """async (visit) => (await import("/shared/outbox.js"))
             .postVisit({ ...visit, title: "Cat 🐆".slice(0, 5) })""",
        visit("a", query="cats & <dogs>"),
    )
    proxy.server.settle()
    assert proxy.pages()["https://a.example/a"][0].startswith("Cat")
    assert call("background/searching", "suggest", "cat") == [
        {"content": "cats & <dogs>", "description": "cats &#38; &#60;dogs&#62;"},
        {"content": "https://a.example/a", "description": "Cat \ufffd – a.example"},
    ]
