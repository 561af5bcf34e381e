from datetime import UTC, datetime, timedelta

import pytest

from hearth.learning.forgetting import Removal, follow_removal
from hearth.learning.intake import record
from hearth.store import history, queries
from hearth.visit import Visit

PAGE = "https://a.example/p"
LONG = f"{PAGE}/{'long/' * 60}"
SEARCH = "https://duckduckgo.com/?q=otters"


def ago(days):
    return datetime.now(UTC) - timedelta(days)


@pytest.mark.parametrize(
    ("url", "removed_as", "age", "history_age", "forgotten"),
    [
        (PAGE, PAGE, 1, 0, True),
        (PAGE, f"{PAGE}?utm_source=x#part", 80, 0, True),
        (PAGE, PAGE, 91, 89, False),
        (PAGE, PAGE, 400, 900, True),
        (PAGE, PAGE, 400, 399, False),
        (LONG, LONG, 400, 900, False),
        (LONG, LONG, 10, 900, True),
        (SEARCH, SEARCH, 91, 89, False),
        (SEARCH, SEARCH, 2, 89, True),
        (PAGE, "https://a.example/other", 1, 0, False),
        (PAGE, "about:blank", 1, 0, False),
    ],
)
def test_deletion_is_followed_and_expiry_is_not(
    profile, url, removed_as, age, history_age, forgotten
):
    record(profile, [Visit(url, visited_at=ago(age))])
    follow_removal(profile, Removal([removed_as], ago(0), ago(history_age)))
    assert history.status(profile.db).pages == (0 if forgotten else 1)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize(("age", "forgotten"), [(1, True), (91, False)])
def test_deleting_one_of_hearths_own_result_pages_forgets_the_query(profile, host, age, forgotten):
    record(profile, [Visit(PAGE, query="river otters", visited_at=ago(age))])
    removal = Removal([f"http://{host}:8642/search?q=River+otters"], ago(0), ago(89))
    follow_removal(profile, removal)
    assert bool(queries.last_asked(profile.db, ["river otters"])) is not forgotten
