from circle_files import circle_file
from hearth.recommend.circles.file import MAX_BYTES
from hearth.store import images

HERON = {"url": "https://birds.example/heron", "title": "Herons and other wading birds"}
IMAGE = {"image": "https://a.example/1.jpg", "url": "https://a.example/", "query": "cats"}


def test_related_similar_and_dismissed(server):
    links = ["https://songs.example/", "https://maps.example/"]
    server.learn([HERON | {"query": query, "links": links} for query in ("tall birds", "egret")])
    server.api("PUT", "/api/skiplist/maps.example")

    def suggested():
        queries = server.api("GET", "/api/related", q="egret")["queries"]
        sites = server.api("GET", "/api/similar", site="www.birds.example")["sites"]
        return [one["query"] for one in queries] + [one["site"] for one in sites]

    assert suggested() == ["tall birds", "songs.example"]
    both = [{"kind": "site", "name": "songs.example"}, {"kind": "query", "name": "tall birds"}]
    for one in both:
        server.api("POST", "/api/dismissals", one)
    assert (suggested(), server.api("GET", "/api/dismissals")["dismissals"]) == ([], both)
    server.api("DELETE", "/api/dismissals", both[0])
    assert suggested() == ["songs.example"]


def test_bad_requests_name_their_cause(server):
    for method, path, body, cause in [
        ("GET", "/api/discover?surprise=nan", None, "surprise"),
        ("GET", "/api/similar?site=%20", None, "not a site"),
        ("GET", "/api/related?q=", None, "empty"),
        ("POST", "/api/dismissals", {"kind": "page", "name": "x"}, "kind"),
        ("POST", "/api/dismissals", {"kind": "query", "name": "x"}, "past searches"),
        ("POST", "/api/images", IMAGE | {"verdict": 2}, "verdict"),
        ("POST", "/api/circles", {"url": f"{server.address}/healthz"}, "private network"),
        ("POST", "/api/circles/file", b" " * 2 * MAX_BYTES, "larger than"),
        ("POST", "/api/circles/file", b"", "not a circle file"),
        ("PUT", "/api/circles/nobody", {"trust": 1}, "no circle"),
        ("POST", "/api/share", {"name": ""}, "needs a name"),
    ]:
        reply = server.call(method, path, body)
        assert (reply.status, cause in reply.json()["error"]) == (400, True), reply.text


def test_a_circle_and_likes_change_nothing_that_is_sent(server, engine):
    server.api("POST", "/api/circles/file", circle_file({"cats.example": (5, "Wild jaguar cats")}))
    server.api("POST", "/api/images", IMAGE | {"verdict": 1})
    server.settle()
    assert server.api("GET", "/api/status")["pages"] == 0
    assert server.search("jaguar")["disclosure"]["hint"] is None
    assert images.verdicts(server.hearth.profile.db, [IMAGE["image"]]) == {IMAGE["image"]: 1}
