"""Browser profiles in a scratch home folder, written as the browser would write them."""

import json
import sqlite3
import time
from contextlib import closing

from hearth.importers.browsers import find_profiles
from hearth.store import pages
from hearth.store.page_search import PageFilter, newest_matching

_WHOLE_CHAIN = 0x30000000
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS urls (id INTEGER PRIMARY KEY, url, title);
    CREATE TABLE IF NOT EXISTS visits
        (id INTEGER PRIMARY KEY, url, visit_time, transition, from_visit, visit_duration);
    CREATE TABLE IF NOT EXISTS keyword_search_terms (url_id, term);
"""


def move_home(monkeypatch, home):
    """From here on, Hearth finds neither the developer's browsers nor their service manager."""
    from hearth.net.model import hub_folder

    for name in ("HF_HUB_CACHE", "HF_ASSETS_CACHE"):
        monkeypatch.setenv(name, str(hub_folder(name)))
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    for name in ("XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "LOCALAPPDATA", "APPDATA"):
        monkeypatch.delenv(name, raising=False)
    home.mkdir(exist_ok=True)
    return home


class Chromium:
    def __init__(self, home, name="Default"):
        self.name = name
        self.path = home / ".config" / "chromium" / name / "History"
        self.path.parent.mkdir(parents=True)
        with closing(sqlite3.connect(self.path)) as db:
            db.executescript(_SCHEMA)

    @property
    def found(self):
        return next(one for one in find_profiles() if one.name == self.name)

    def visit(self, url, title="", *, at=None, source=0, seconds=0, term=None):
        """Returns the visit's id, for another's `source`."""
        when = round(((at or time.time()) + 11_644_473_600) * 10**6)
        with closing(sqlite3.connect(self.path)) as db, db:
            page = db.execute("INSERT INTO urls VALUES (NULL, ?, ?)", (url, title)).lastrowid
            if term:
                db.execute("INSERT INTO keyword_search_terms VALUES (?, ?)", (page, term))
            row = page, when, _WHOLE_CHAIN, source, seconds * 10**6
            return db.execute("INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid


def stored(profile):
    """Each visit's address and query, oldest first."""
    return profile.db.rows(
        """SELECT url, queries.text FROM visits JOIN pages ON pages.id = page_id
           LEFT JOIN queries ON queries.id = visits.query_id ORDER BY at"""
    )


def visit_lines(count):
    visits = ({"url": f"https://site.example/{number}"} for number in range(count))
    return "".join(json.dumps(visit) + "\n" for visit in visits)


def pages_with(db, term):
    return pages.by_id(db, newest_matching(db, term, PageFilter(), 50))
