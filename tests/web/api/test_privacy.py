from urllib.parse import quote

import pytest

from driving import wait_until
from hearth.store import ledger
from privacy.world import TAXONOMY, WILDLIFE, first_page_only, learn, listing, ten_interests
from store.filling import decrypted

HINT = TAXONOMY.topics[WILDLIFE].hint


@pytest.fixture
def name(server, engine):
    """The engine's name in the ledger of a reader with ten interests."""
    learn(server.hearth, ten_interests())
    engine.answer = first_page_only(listing())
    return server.api("GET", "/api/ledger")["engines"][0]["name"]


def statement(server, name, **fields):
    return server.api("GET", "/api/ledger/statement", engine=name, **fields)


def texts(server, name, **fields):
    return {request["text"] for request in statement(server, name, **fields)["requests"]}


def test_topics(server, name):
    topics = {topic["path"]: topic for topic in server.api("GET", "/api/topics")["topics"]}
    assert topics.keys() == TAXONOMY.topics.keys()
    assert topics[WILDLIFE].items() >= {"hint": HINT, "sealed": False, "pages": 4}.items()
    assert (topics["Science"]["pages"], topics["Health"]["sealed"]) == (0, True)
    changed = server.api("PUT", quote("/api/topics/computing/programming/java and .net"), {})
    assert changed == topics["Computing/Programming/Java and .NET"]


def test_a_hint_is_on_the_ledger_until_it_is_reset(server, name):
    assert server.api("GET", "/api/ledger/last") == {}
    server.search("jaguar")
    account = server.api("GET", "/api/ledger")["engines"][0]
    assert (account["risk"], account["topics"]) == (0.1, [WILDLIFE])
    last = server.api("GET", "/api/ledger/last")
    assert last.items() >= {"engine": name, "topic": WILDLIFE, "hint": HINT}.items()
    tree = {row["path"]: row for row in statement(server, name)["tree"]}
    assert [path for path, row in tree.items() if row["told"]] == [WILDLIFE]
    assert sum(bool(row["pages"]) for row in tree.values()) == 10

    server.api("PATCH", "/api/settings", {"changes": {"engines": [{"kind": "wikipedia"}]}})
    assert server.api("GET", "/api/ledger")["engines"][-1] == account
    assert server.api("POST", "/api/ledger/reset", {"engine": name}) == {"topics": 1}
    wait_until(lambda: texts(server, name))  # its logged requests keep the removed engine listed
    assert [row["topics"] for row in server.api("GET", "/api/ledger")["engines"]] == [[], []]


def test_sealed_subjects_are_hidden_until_asked_for(server, name):
    for query in ("diabetes symptoms", "jaguar"):
        server.search(query)
    wait_until(lambda: texts(server, name) == {None, "jaguar", f"jaguar {HINT}"})
    server.api("PUT", "/api/topics/Science", {"sealed": True})
    assert "Science" not in str(statement(server, name))
    assert (texts(server, name), server.api("GET", "/api/ledger/last")) == ({None}, {})
    assert "diabetes symptoms" in texts(server, name, sealed="true")
    assert WILDLIFE in str(statement(server, name, sealed="true")["tree"])


def test_emptying_the_request_log_leaves_none_of_its_words_and_keeps_the_ledger(server, name):
    db = server.hearth.profile.db
    server.search("jaguar")
    server.search("zqxwarbl")
    wait_until(lambda: len(texts(server, name, sealed="true")) >= 3)
    told = ledger.disclosures(db)
    assert told and b"zqxwarbl" in decrypted(db)
    server.api("DELETE", "/api/ledger/requests")
    assert texts(server, name, sealed="true") == set()
    assert b"zqxwarbl" not in decrypted(db) and ledger.disclosures(db) == told


def test_a_preview_sends_and_spends_nothing(server, engine, name):
    def offered(threshold):
        hints = server.api("GET", "/api/ledger/preview", threshold=threshold)["hints"]
        return {hint["topic"] for hint in hints} & {WILDLIFE, "Science", "Health", "Music"}

    assert list(map(offered, (0, 0.05, 0.1))) == [set(), {"Science"}, {"Science", WILDLIFE}]
    assert (engine.log, server.api("GET", "/api/ledger/last")) == ([], {})


def test_bad_requests_are_refused_with_the_cause(server):
    for method, path, body, cause in [
        ("PUT", "/api/topics/Nothing", {"sealed": True}, "no topic"),
        ("PUT", "/api/topics/Science", {"seeled": True}, "seeled"),
        ("PUT", "/api/topics/Science", {"sealed": "yes"}, "sealed"),
        ("PUT", "/api/topics/Science", {"sensitivity": -1}, "sensitivity"),
        ("GET", "/api/ledger/preview?threshold=nan", None, "threshold"),
        ("GET", "/api/ledger/preview?threshold=1&engine=other", None, "No engine"),
        ("GET", "/api/ledger/statement?engine=a&limit=0", None, "limit"),
        ("POST", "/api/ledger/reset", {"engine": "other"}, "nothing to reset"),
    ]:
        reply = server.call(method, path, body)
        assert (reply.status, cause in reply.json()["error"]) == (400, True), path
    assert server.hearth.profile.policy().marks == {}
