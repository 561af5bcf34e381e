"""How each engine words its replies, after its documentation or a maintained client."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from hearth.engines import Result

LAST_PAGE = 2
CHALLENGE = b'<form id="challenge-form"></form>'


async def collect(paging, wanted=50):
    return [result async for page in paging.pages(wanted) for result in page]


def hit(number, category="web"):
    """A result that every engine can give, Wikipedia included."""
    pictures = [f"https://pictures.example/{number}-{size}.png" for size in ("small", "large")]
    return Result(
        f"https://en.wikipedia.org/wiki/Ü_{number}".replace("Ü", "%C3%9C"),
        f"Ü {number}",
        "" if category == "images" else "std::vector<int> & more",
        *(pictures if category == "images" else ()),
    )


def searxng(hits, page):
    return {
        "results": [
            {"url": h.url, "title": h.title, "content": h.content}
            | {"thumbnail_src": h.thumbnail, "img_src": h.image}
            for h in hits
        ],
        "unresponsive_engines": [],
    }


def duckduckgo(hits, page):
    entries = [
        f'<div class="result web-result"><h2><a href="//duckduckgo.com/l/?uddg={quote(h.url, "")}'
        f'&amp;rut=1">{escape(h.title)}</a></h2>'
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


def duckduckgo_images(hits, page):
    results = [
        {"url": h.url, "title": h.title, "thumbnail": h.thumbnail, "image": h.image} for h in hits
    ]
    return {"results": results} | ({"next": "i.js?s=100"} if page < LAST_PAGE else {})


def brave(hits, page):
    results = [{"url": h.url, "title": h.title, "description": escape(h.content)} for h in hits]
    answer = {"type": "search", "query": {"more_results_available": page < LAST_PAGE}}
    return answer | ({"web": {"results": results}} if hits else {})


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


def serper(hits, page):
    return {"organic": [{"link": h.url, "title": h.title, "snippet": h.content} for h in hits]}


def serper_images(hits, page):
    return {
        "images": [
            {"link": h.url, "title": h.title, "thumbnailUrl": h.thumbnail, "imageUrl": h.image}
            for h in hits
        ]
    }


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
            return 200, self.render([hit(number, self.category) for number in numbers], page)

        return respond


DIALECTS = [
    Dialect("duckduckgo", "web", "/html/", duckduckgo, counted("s", 0, 10)),
    Dialect("duckduckgo", "images", "/i.js", duckduckgo_images, counted("s", 0, 100)),
    Dialect("searxng", "web", "/search", searxng, counted("pageno")),
    Dialect("searxng", "images", "/search", searxng, counted("pageno")),
    Dialect("brave", "web", "/res/v1/web/search", brave, counted("offset", 0)),
    Dialect("brave", "images", "/res/v1/images/search", brave_images, lambda _: 1, pages=1),
    Dialect("wikipedia", "web", "/w/api.php", wikipedia, counted("sroffset", 0, 50), "srsearch"),
    Dialect("marginalia", "web", "/search", marginalia, counted("page"), "query"),
    Dialect("serper", "web", "/search", serper, counted("page")),
    Dialect("serper", "images", "/images", serper_images, counted("page")),
]
