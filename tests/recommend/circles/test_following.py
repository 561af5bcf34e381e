import time

import pytest

from circle_files import circle_file
from driving import visibility
from hearth.errors import HearthError
from hearth.net.messages import Reply
from hearth.recommend.circles import following
from hearth.recommend.circles.following import follow, follow_url, opinions_in, summaries, unfollow
from hearth.recommend.circles.sharing import compose, publish
from hearth.rules import feeds

URL = "https://club.example/circle.json"
FIRST = circle_file({"maps.example": 5}, issued=2000)
NEWER = circle_file({"trains.example": 4}, issued=3000)


class Host:
    """Stands in for the outside server that publishes a circle."""

    def __init__(self, content):
        self.content, self.status, self.fetches = content, 200, 0

    async def fetch_public(self, url, limit):
        self.fetches += 1
        return Reply(self.status, "application/json", self.content)


def sites(profile):
    listing = opinions_in(profile.db, "Field club", visibility(profile, asked=True))
    return [one.site for one in listing.opinions]


@pytest.mark.parametrize(
    ("ratings", "remark"),
    [
        ({"maps.example": 5}, None),
        (
            {"maps.example": 5, "diabetes.example": 4},
            "Showing 1 of 2: the rest may be on sealed subjects.",
        ),
        (
            {"maps.example": 5, "trains.example": 4, "chess.example": 3},
            "Showing 2 of 3: these are the best rated.",
        ),
    ],
)
def test_opinions_that_are_not_listed_are_accounted_for(profile, monkeypatch, ratings, remark):
    monkeypatch.setattr(following, "LISTED", 2)
    follow(profile.db, circle_file(ratings))
    assert opinions_in(profile.db, "Field club", visibility(profile)).unlisted == remark


def test_a_newer_file_replaces_the_opinions_and_keeps_the_trust(profile):
    follow(profile.db, FIRST, 0.9)
    assert follow(profile.db, NEWER).trust == 0.9
    assert sites(profile) == ["trains.example"]


@pytest.mark.parametrize(
    ("content", "trust", "reason"),
    [
        (circle_file({}, issued=1000), None, "older"),
        (circle_file({}, "FIELD CLUB", key=2), None, "pinned"),
        (NEWER, 1.5, "Trust"),
        (NEWER, float("nan"), "Trust"),
    ],
    ids=["older", "another key", "too much trust", "no number"],
)
def test_a_refusal_loses_nothing(profile, content, trust, reason):
    follow(profile.db, FIRST)
    with pytest.raises(HearthError, match=reason):
        follow(profile.db, content, trust)
    assert sites(profile) == ["maps.example"]


def test_unfollowing_unpins_the_key(profile):
    unfollow(profile.db, follow(profile.db, FIRST).fingerprint)
    follow(profile.db, circle_file({"trains.example": 4}, key=2))
    assert sites(profile) == ["trains.example"]


def test_ones_own_circle_is_refused(profile):
    with pytest.raises(HearthError, match="your own"):
        follow(
            profile.db,
            publish(
                profile.db,
                visibility(profile),
                compose(profile.db, visibility(profile), "Mine", None),
            ),
        )


async def test_an_address_is_fetched_when_due_and_keeps_its_key(profile, monkeypatch):
    host = Host(FIRST)
    await follow_url(profile.db, host, URL)
    await following.refresh_circles(profile.db, host)
    assert host.fetches == 1

    monkeypatch.setattr(feeds, "REFRESH_SECONDS", 0)
    for host.content, host.status, reason in [
        (circle_file({}, "Usurper", key=2), 200, "pinned"),
        (NEWER, 404, "404"),
    ]:
        await following.refresh_circles(profile.db, host)
        (circle,) = summaries(profile.db)
        assert reason in circle.problem
        assert sites(profile) == ["maps.example"]

    await following.refresh_circles(profile.db, Host(NEWER))
    assert (sites(profile), summaries(profile.db)[0].problem) == (["trains.example"], None)


async def test_a_check_under_a_wrong_clock_does_not_stop_updates(profile):
    await follow_url(profile.db, Host(FIRST), URL)
    profile.db.run("UPDATE circles SET problem = 'No answer.', checked_at = ?", time.time() + 1e9)
    await following.refresh_circles(profile.db, Host(NEWER))
    assert sites(profile) == ["trains.example"]
