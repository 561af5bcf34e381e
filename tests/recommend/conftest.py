import time

import pytest

from hearth.learning.intake import record
from hearth.store import opinions
from hearth.store.opinions import Opinion
from hearth.text.urls import page_key, site_of
from hearth.visit import Visit, moment


@pytest.fixture
def read(hearth):
    """Read a page, so many hours ago, and learn it."""

    def read(address, title, hours=1.0, links=(), **fields):
        linked = tuple(f"https://{site}/" for site in links)
        at = moment(time.time() - 3600 * hours)
        visit = Visit(f"https://{address}", title, visited_at=at, links=linked, **fields)
        record(hearth.profile, [visit])
        hearth.learner.step()

    return read


@pytest.fixture
def rate(profile):
    """Rate a site, or a page if the address has a path."""

    def rate(address, rating, note=""):
        url = f"https://{address}"
        key, page = (page_key(url), url) if "/" in address else ("", None)
        opinions.write(profile.db, Opinion(key, site_of(url), page, rating, note, time.time()))

    return rate
