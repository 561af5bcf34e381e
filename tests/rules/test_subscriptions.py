import pytest
from msgspec.structs import replace

from hearth.errors import HearthError
from hearth.net.client import Client
from hearth.rules import subscriptions
from hearth.rules.subscriptions import add_list, refresh_subscriptions, remove_list, subscribe
from hearth.rules.ublacklist import MAX_SHARING
from hearth.store import rules
from hearth.store.rules import LISTS, MAX_LIST_BYTES, MAX_LISTS
from standins import SocksRelay, WebServer

OLD, NEW = "---\nname: Spam é\n---\n*://old.example/*\n", "*://new.example/*\n"


@pytest.fixture
def db(profile):
    return profile.db


@pytest.fixture
def publisher():
    with WebServer(lambda received: (200, OLD.encode())) as server:
        yield server


@pytest.fixture
async def client():
    """Goes through a relay, by which a public name leads to the publisher on loopback."""
    with SocksRelay() as relay:
        client = Client(relay.url)
        yield client
        await client.close()


@pytest.fixture
async def followed(db, client, publisher):
    return await subscribe(db, client, f"http://lists.onion:{publisher.port}/spam.txt")


def make_due(db, about):
    rules.describe_list(db, replace(about, updated_at=about.updated_at - 86_401))


async def test_a_subscription_is_fetched_again_after_a_day(db, client, publisher, followed):
    publisher.respond = lambda received: (200, NEW.encode())
    await refresh_subscriptions(db, client)
    assert (len(publisher.log), rules.list_text(db, followed.id)) == (1, OLD)
    make_due(db, followed)
    await refresh_subscriptions(db, client)
    await refresh_subscriptions(db, client)
    assert (len(publisher.log), rules.list_text(db, followed.id)) == (2, NEW)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, NEW.encode()), "status 404"),
        ((200, b"<html>Sign in to this network</html>"), "holds no rule"),
        ((200, b"#" * (MAX_LIST_BYTES + 1)), "larger than the limit"),
    ],
)
async def test_a_failed_update_keeps_the_old_copy(db, client, publisher, followed, answer, cause):
    make_due(db, followed)
    publisher.respond = lambda received: answer
    await refresh_subscriptions(db, client)
    assert cause in LISTS.get(db)[followed.id].error
    assert rules.list_text(db, followed.id) == OLD

    publisher.respond = lambda received: (200, NEW.encode())
    await refresh_subscriptions(db, client)
    assert LISTS.get(db)[followed.id].error is None


async def test_a_list_removed_while_it_is_fetched_stays_removed(db, client, publisher, followed):
    publisher.respond = lambda received: remove_list(db, followed.id) and (200, NEW.encode())
    await refresh_subscriptions(db, client, force=True)
    assert (LISTS.get(db), rules.list_text(db, followed.id)) == ({}, "")


async def test_a_private_address_is_not_fetched(db, client, publisher):
    with pytest.raises(HearthError, match="private network"):
        await subscribe(db, client, publisher.url)
    assert not publisher.log
    assert not LISTS.get(db)


@pytest.mark.parametrize("data", [OLD.encode("utf-8-sig"), OLD.replace("\n", "\r\n").encode()])
def test_a_file_saved_on_windows_reads_the_same(db, data):
    about = add_list(db, data, "spam.txt")
    assert (about.name, about.rules, about.skipped) == ("Spam é", 1, 0)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"", "holds no rule", id="empty"),
        pytest.param(OLD.encode("utf-16"), "save it as UTF-8", id="UTF-16"),
        pytest.param(b"\n" * (subscriptions.MAX_LIST_LINES + 1), "at most", id="long"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_lost(db, data, cause):
    about = add_list(db, NEW.encode(), "mine.txt")
    with pytest.raises(HearthError, match=cause):
        add_list(db, data, "mine.txt")
    assert LISTS.get(db) == {about.id: about}


def test_the_number_of_lists_is_limited(db):
    for number in range(MAX_LISTS):
        add_list(db, NEW.encode(), str(number))
    with pytest.raises(HearthError, match="remove a list first"):
        add_list(db, NEW.encode(), "one more")


@pytest.mark.parametrize(
    ("line", "count", "fitting"), [("/a.*b.*c.*zqx{}/", 2000, 2), ("/[a-m].{{20}}[^{}]/", 8, 1)]
)
def test_regular_expressions_are_limited_across_lists(db, line, count, fitting):
    text = "\n".join(map(line.format, range(count))).encode()
    for number in range(fitting):
        assert add_list(db, text, str(number)).rules == count
    with pytest.raises(HearthError, match=r"at most .* regular expressions"):
        add_list(db, text, "one more")


def test_expressions_that_share_a_word_are_limited(db):
    sharing = [f"/wiki.*[0-9]{{3}}[^{number}]/" for number in range(MAX_SHARING + 1)]
    distinct = [f"*://*.site{number}.example/*/tag/*" for number in range(1000)]
    assert add_list(db, "\n".join(distinct + sharing[1:]).encode(), "a").rules == 1000 + MAX_SHARING
    with pytest.raises(HearthError, match="regular expressions with the same fixed text"):
        add_list(db, "\n".join(distinct + sharing).encode(), "b")
