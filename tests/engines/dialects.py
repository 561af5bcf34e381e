"""How each engine words its replies, after its documentation or a maintained client."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape
from urllib.parse import quote

from hearth.engines import Result
from hearth.engines.adapter import ALL_CATEGORIES

LAST_PAGE = 2
PUBLISHED = datetime(2021, 7, 8, tzinfo=UTC)
CHALLENGE = b'<form id="challenge-form"></form>'


async def collect(paging, wanted=50):
    return [result async for page in paging.pages(wanted) for result in page]


def hit(number, category="web", dated=True):
    """A result that every engine can give, Wikipedia included."""
    small, large = (f"https://pictures.example/{number}-{size}.png" for size in ("small", "large"))
    return Result(
        f"https://en.wikipedia.org/wiki/Ü_{number}".replace("Ü", "%C3%9C"),
        f"Ü {number}",
        "" if category == "images" else "std::vector<int> & more",
        thumbnail=small if category in ("images", "videos") else None,
        image=large if category == "images" else None,
        published=PUBLISHED if dated and category != "images" else None,
    )


def date(hit, spelling="%Y-%m-%dT%H:%M:%S"):
    return hit.published and hit.published.strftime(spelling)


def searxng(hits, page):
    return {
        "results": [
            {"url": h.url, "title": h.title, "content": h.content, "publishedDate": date(h)}
            | {"thumbnail_src" if h.image else "thumbnail": h.thumbnail, "img_src": h.image}
            for h in hits
        ],
        "unresponsive_engines": [],
    }


def duckduckgo(hits, page):
    entries = [
        f'<div class="result web-result"><h2><a href="//duckduckgo.com/l/?uddg={quote(h.url, "")}'
        f'&amp;rut=1">{escape(h.title)}</a></h2>'
        f'<div class="result__extras__url"><span>&nbsp; {date(h)}.0000000</span></div>'
        f'<a class="result__snippet"><b>{escape(h.content)}</b></a></div>'
        for h in hits
    ] or ['<div class="result web-result result--no-result">No results.</div>']
    advert = (
        '<div class="web-result result--ad"><h2><a href="https://ad.example/">Ad</a></h2></div>'
    )
    forms = [
        f'<div class="nav-link"><form><input type="hidden" name="s" value="{10 * (other - 1)}">'
        '<input type="hidden" name="vqd" value="4-1"></form></div>'
        for other in (page - 1, page + 1)
        if hits and 1 <= other <= LAST_PAGE
    ]
    return f'<div id="links">{advert}{"".join(entries + forms)}</div>'.encode()


def duckduckgo_feed(entry):
    return lambda hits, page: (
        {"results": list(map(entry, hits))} | ({"next": "i.js?s=100"} if page < LAST_PAGE else {})
    )


@duckduckgo_feed
def duckduckgo_images(h):
    return {"url": h.url, "title": h.title, "thumbnail": h.thumbnail, "image": h.image}


@duckduckgo_feed
def duckduckgo_news(h):
    excerpt = f"<b>{escape(h.content)}</b>"
    return {"url": h.url, "title": h.title, "excerpt": excerpt, "date": int(PUBLISHED.timestamp())}


@duckduckgo_feed
def duckduckgo_videos(h):
    about = {"content": h.url, "title": h.title, "description": h.content, "published": date(h)}
    return about | {"images": {"medium": h.thumbnail, "motion": ""}}


def brave_list(hits, page):
    return {
        "results": [
            {"url": h.url, "title": h.title, "description": escape(h.content), "page_age": date(h)}
            | {"thumbnail": {"src": h.thumbnail}}
            for h in hits
        ]
    }


def brave(hits, page):
    answer = {"type": "search", "query": {"more_results_available": page < LAST_PAGE}}
    return answer | ({"web": brave_list(hits, page)} if hits else {})


def brave_images(hits, page):
    return {
        "type": "images",
        "results": [
            {"url": h.url, "title": h.title}
            | {"thumbnail": {"src": h.thumbnail}, "properties": {"url": h.image}}
            for h in hits
        ],
    }


def wikipedia(hits, page):
    found = [{"title": h.title, "snippet": f"<span>{escape(h.content)}</span>"} for h in hits]
    more = {"continue": {"sroffset": 50 * page}} if page < LAST_PAGE else {}
    return {"query": {"search": found}} | more


def marginalia(hits, page):
    results = [{"url": h.url, "title": h.title, "description": h.content} for h in hits]
    return {"results": results, "page": page, "pages": LAST_PAGE}


def serper(name):
    return lambda hits, page: {
        name: [
            {"link": h.url, "title": h.title, "snippet": h.content, "date": date(h, "%b %d, %Y")}
            | {"imageUrl": h.image or h.thumbnail, "thumbnailUrl": h.image and h.thumbnail}
            for h in hits
        ]
    }


def kagi(name):
    def render(hits, page):
        results = [
            {"url": h.url, "title": h.title, "snippet": escape(h.content), "time": date(h)}
            | {"image": {"url": h.image or h.thumbnail}}
            | {"props": {"thumbnail": {"url": h.thumbnail}} if h.image else {}}
            for h in hits
        ]
        return {"data": {name: results} if hits else {}}

    return render


def tavily(hits, page):
    results = [
        {"url": h.url, "title": h.title, "content": h.content}
        | {"published_date": date(h, "%a, %d %b %Y %H:%M:%S GMT")}
        for h in hits
    ]
    return {"results": results}


def mojeek(hits, page):
    results = [{"url": h.url, "title": h.title, "desc": escape(h.content)} for h in hits]
    return {"response": {"status": "OK", "results": results}}


def mwmbl(hits, page):
    def fragments(text):
        return [{"value": text[:2], "is_bold": True}, {"value": text[2:], "is_bold": False}]

    return [
        {"url": h.url, "title": fragments(h.title), "extract": fragments(h.content)} for h in hits
    ]


def single(fields):
    return 1


def counted(field, first=1, step=1):
    return lambda fields: (int(fields.get(field, first)) - first) // step + 1


@dataclass
class Dialect:
    kind: str
    category: str
    path: str
    render: Callable
    page_asked: Callable
    query_field: str = "q"
    pages: int = LAST_PAGE
    dated: bool = True

    def hits(self, numbers):
        return [hit(number, self.category, self.dated) for number in numbers]

    def __str__(self):
        return f"{self.kind}-{self.category}"

    def serving(self, per_page):
        def respond(received):
            if (self.kind, received.path) == ("duckduckgo", "/"):
                return 200, b'<script>vqd="4-1"</script>'
            if received.path != self.path:
                return 404, b""
            page = self.page_asked(received.fields)
            if self.kind == "duckduckgo" and page > 1 and received.fields.get("vqd") != "4-1":
                return 202, CHALLENGE
            numbers = range(per_page * (page - 1), per_page * page) if page <= LAST_PAGE else ()
            return 200, self.render(self.hits(numbers), page)

        return respond


DIALECTS = [
    Dialect("duckduckgo", "web", "/html/", duckduckgo, counted("s", 0, 10)),
    Dialect("duckduckgo", "images", "/i.js", duckduckgo_images, counted("s", 0, 100)),
    Dialect("duckduckgo", "news", "/news.js", duckduckgo_news, counted("s", 0, 30)),
    Dialect("duckduckgo", "videos", "/v.js", duckduckgo_videos, counted("s", 0, 60)),
    *(Dialect("searxng", one, "/search", searxng, counted("pageno")) for one in ALL_CATEGORIES),
    Dialect("brave", "web", "/res/v1/web/search", brave, counted("offset", 0)),
    Dialect("brave", "images", "/res/v1/images/search", brave_images, single, pages=1),
    Dialect("brave", "news", "/res/v1/news/search", brave_list, counted("offset", 0)),
    Dialect("brave", "videos", "/res/v1/videos/search", brave_list, counted("offset", 0)),
    Dialect(
        "wikipedia",
        "web",
        "/w/api.php",
        wikipedia,
        counted("sroffset", 0, 50),
        "srsearch",
        dated=False,
    ),
    Dialect("marginalia", "web", "/search", marginalia, counted("page"), "query", dated=False),
    Dialect("serper", "web", "/search", serper("organic"), counted("page")),
    *(
        Dialect("serper", one, f"/{one}", serper(one), counted("page"))
        for one in ALL_CATEGORIES[1:]
    ),
    *(
        Dialect("kagi", category, "/api/v1/search", kagi(name), counted("page"), "query")
        for category, name in (("web", "search"), ("news", "news"), ("videos", "video"))
    ),
    Dialect("kagi", "images", "/api/v1/search", kagi("image"), single, "query", pages=1),
    *(Dialect("tavily", one, "/search", tavily, single, "query", 1) for one in ("web", "news")),
    Dialect("mojeek", "web", "/search", mojeek, counted("s", 1, 10), dated=False),
    Dialect("mwmbl", "web", "/api/v1/search/", mwmbl, single, "s", pages=1, dated=False),
]


def dialect_of(kind, category="web"):
    return next(one for one in DIALECTS if (one.kind, one.category) == (kind, category))
