"""Which pages count as public. Each private mock would pass as public but for the sign it names."""

import json

import pytest

STORY = "<h1>Otters return</h1><p>Otters have returned to the river after forty years away."
TALL = "<style>body { height: 200vh }</style>"
DESCRIPTION = "<meta name=description content='Otters have returned to the river'>"
DESCRIBED = f"<title>Otters return</title>{TALL}{DESCRIPTION}{STORY}"
SIGN_OUT = "<nav><a href=/bye>Sign out</a></nav>"
IBAN = "DE89 3704 0044 0532 0130 00"


def json_ld(kind, headline):
    graph = {"@graph": [{"@type": "WebSite"}, {"@type": [kind], "headline": headline}]}
    return f"<script type=application/ld+json>{json.dumps(graph)}</script>"


PUBLIC = {
    "described": DESCRIBED,
    "described in Japanese": "<meta name=description content=カワウソが川に戻った>"
    "<p>四十年ぶりにカワウソが川に戻った。",
    "article": f"<article>{STORY}</article>",
    "blog with a comment form": f"{DESCRIBED}<form method=post><textarea></textarea></form>",
    "newspaper, signed in": json_ld("NewsArticle", "Otters return") + SIGN_OUT + STORY,
    "forum with a login box": f"<input type=password><div itemtype=//schema.org/QAPage>{STORY}",
    "paper": f"<meta name=citation_title content='Otters return'>{SIGN_OUT}{STORY}",
    "article about account numbers": json_ld("Article", "Otters return") + f"{STORY} {IBAN}",
    "public repository": f"<meta name=x-repository_public content=true>{SIGN_OUT}{STORY}",
    "shop that links to accounts": f"{DESCRIBED}<a href=/orders>Your transactions</a>",
    "broken JSON-LD": f"{DESCRIBED}<script type=application/ld+json>{{</script>",
    "part number": f"{DESCRIBED}<p>DE88 3704 0044 0532 0130 00",
    "generated manual": f"<meta name=generator content='Docutils 0.19'><div id=app>{STORY}",
    "manual on logging out": f"{STORY}<a href=#logout>Logout</a><pre>logout</pre>",
    "essay": f"<p>{'Otters have returned to the river. ' * 60}",
}
PRIVATE = {
    "noindex": f"<meta name=ROBOTS content='NOINDEX, follow'>{DESCRIBED}",
    "noindex article": "<meta name=robots content=none>" + json_ld("Article", "Otters") + STORY,
    "private repository": f"<meta name=x-repository_public content=false>{DESCRIBED}",
    "bank: sign out": SIGN_OUT + DESCRIBED,
    "bank: sign out in a closed menu": f"{DESCRIBED}<ul hidden><li role=menuitem> Abmelden </ul>",
    "bank: sign-out icon": f"{DESCRIBED}<button aria-label='Se déconnecter'></button>",
    "bank: IBAN": f"{DESCRIBED}<table><tr><td>{IBAN}<td>1.204,55 EUR</table>",
    "bank: balance": f"{DESCRIBED}<p>Available balance $1,204.55",
    "bank: card": f"{DESCRIBED}<p>Visa •••• 4242",
    "webmail: address in the title": f"<title>Scan - sam@post.example</title>{DESCRIBED}",
    "webmail: folders": f"<nav><span>Posteingang (3)</span></nav>{DESCRIBED}",
    "webmail: letter": f"{DESCRIBED}<p>Dear Ms Doe, your biopsy result is ready.",
    "patient portal": f"{DESCRIBED}<dl><dt>Date of birth:<dd>1 May 1980</dl>",
    "wiki: user": f"<meta name=ajs-remote-user content=sam>{DESCRIBED}",
    "wiki: marking": f"{DESCRIBED}<p>CONFIDENTIAL – restructuring plan",
    "wiki: user menu": f"{DESCRIBED}<button aria-label='Open user menu'></button>",
    "assistant: transcript": f"{DESCRIBED}<div data-message-author-role=user>Is it a mole?</div>",
    "assistant: pinned box": f"{DESCRIBED}<div style='position: sticky'><textarea></textarea>",
    "assistant: one screen": f"{DESCRIPTION}{STORY}<div contenteditable>Ask</div>",
    "metadata of an earlier route": json_ld("Article", "Badgers dig") + SIGN_OUT + DESCRIBED,
}
UNKNOWN = {
    "no sign": f"<title>Otters</title>{STORY}",
    "one description for every screen": "<meta name=description content='Plan work together'>"
    f"<div id=root><article>{STORY}</article></div>",
    "still empty": f"<title>Otters have returned to the river</title>{DESCRIPTION}<div id=root>",
}
SITE_ALONE = {"url": "https://a.example/"}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_page_is_read(read, name):
    found = read("readPage", PUBLIC[name], "https://a.example/otters")
    assert found["audience"] == "public"
    assert found["page"]["url"] == "https://a.example/otters" and found["page"]["text"]


@pytest.mark.parametrize("name", [*PRIVATE, *UNKNOWN])
def test_of_any_other_page_only_the_site_is_kept(read, name):
    found = read("readPage", (PRIVATE | UNKNOWN)[name], "https://a.example/otters?id=1")
    assert found == {"audience": "private" if name in PRIVATE else "unknown", "page": SITE_ALONE}


@pytest.mark.parametrize(
    ("address", "audience"),
    [
        ("webmail.a.example/", "private"),
        ("confluence.corp.a.example/display/HR", "private"),
        ("a.example/en/account/overview", "private"),
        ("a.example/#/inbox/7", "private"),
        ("a.example/c/0f8fad5b-d9cb-469f-a165-70867728950e", "private"),
        ("mail.example/otters", "public"),
        ("a.example/docs/api/accounts", "public"),
    ],
)
def test_an_address_can_be_the_sign(read, address, audience):
    assert read("readPage", DESCRIBED, f"https://{address}")["audience"] == audience


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        ("https://kagi.com/search?q=otters", "https://kagi.com/search?q=otters"),
        ("https://www.bing.com/search?q=otters", "https://www.bing.com/search?q=otters"),
        ("https://mail.yandex.ru/search?text=biopsy", "https://mail.yandex.ru/"),
    ],
)
def test_an_engines_address_is_kept_for_its_query(read, url, kept):
    page = read("readPage", f"<meta name=robots content=noindex>{STORY}", url)["page"]
    assert page["url"] == kept and "text" not in page
