PAGE = {"url": "https://blog.a.example/rye", "title": "How to bake a crusty loaf of rye bread"}


def test_classify_agrees_with_learning_on_a_sealed_site(server):
    server.api("PUT", "/api/interests/sites/a.example", {"topic": "Sealed by you"})
    server.learn([PAGE])
    [verdict] = server.api("POST", "/api/classify", {"pages": [PAGE]})["pages"]
    [page] = server.api("GET", "/api/interests/search", q="rye", sealed=1)["pages"]
    assert verdict["topic"] == page["topic"] == "Sealed by you"
    assert verdict["sealed"] and page["sealed"]
    assert "a.example" not in server.call("GET", "/api/interests/search", q="rye").text


def test_bad_corrections_name_their_cause(server):
    for method, path, body, cause in [
        ("PUT", "sites/co.uk", {"topic": "Food"}, "many sites share"),
        ("PUT", "sites/a.example", {"topic": "Fod"}, "no topic"),
        ("POST", "move", {"topic": "Food"}, "no page"),
        ("POST", "undo", {}, "latest move"),
    ]:
        reply = server.call(method, f"/api/interests/{path}", body)
        assert reply.status == 400 and cause in reply.json()["error"]
