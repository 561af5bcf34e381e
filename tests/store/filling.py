"""A profile with a row in every table, and ways to see all that a database holds."""

import time

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from hearth.learning.intake import record, record_search
from hearth.learning.learner import Learner
from hearth.ranking.ranker import Ranker
from hearth.rules import bangs, subscriptions
from hearth.rules.site_rules import hide_phrase
from hearth.search.sources import ENGINE_KEYS
from hearth.store import (
    circles,
    dismissals,
    filings,
    front_ends,
    images,
    impressions,
    ledger,
    marks,
    opinions,
    pairings,
    rules,
    site_topics,
)
from hearth.store.bangs import add_own
from hearth.store.skiplist import SKIP_LIST
from hearth.store.tombstones import Tombstones
from hearth.topics import Mark
from hearth.topics.model import ModelLoader
from hearth.visit import Visit, moment

ENGINE_KEY = "a-secret-engine-key"
WILDLIFE, BIRDS = "Science/Biology/Wildlife", "Science/Biology/Birds"
DAY = 86_400

_PAGE_BYTES, _RESERVED_BYTES = 4096, 80  # SQLCipher ends each page with its IV and its HMAC


def ago(days):
    return moment(int(time.time() - days * DAY))


def learn(profile, visits=(), models=None):
    tally = record(profile, visits)
    models = models or ModelLoader(profile.config)
    Learner(profile, models, Ranker(profile, models)).drain()
    return tally


def fill(profile):
    db, now = profile.db, int(time.time())
    clicked_at = ago(8)  # the click and its visit must share their second
    record(profile, _history(clicked_at))
    record_search(profile, "sourdough starter")
    filings.move(db, "bread.example/rye", "Health")
    marks.write(db, BIRDS, Mark(sealed=True))
    marks.write(db, "Science", Mark(sensitivity=0.5, muted=True))
    rules.write(db, "spam.example", "block")
    rules.write(db, "cats.example", "pin", now - 6 * DAY)
    front_ends.write(db, "zoo.example", "https://lite.zoo.example", now - 6 * DAY)
    site_topics.write(db, site_topics.SiteTopic("owls.example", BIRDS, now - 6 * DAY))
    hide_phrase(db, "you won't believe")
    subscriptions.add_list(db, b"*://*.farm.example/*\n", "Content farms")
    add_own(db, bangs.make_bang("zoo", "The zoo", "https://zoo.example/find?q=%s"))
    SKIP_LIST.update(db, lambda sites: sites | {"diary.example"})
    ENGINE_KEYS.set(db, {"brave": ENGINE_KEY})
    opinions.write(db, opinions.Opinion("", "cats.example", None, 5, "Fine photographs", now))
    page = "cats.example/jaguar", "cats.example", "https://cats.example/jaguar"
    opinions.write(db, opinions.Opinion(*page, 4, "", now, withheld=True))
    dismissals.set_site(db, "dull.example", dismissed=True)
    dismissals.set_query(db, "sourdough starter", dismissed=True)
    images.write(db, images.Verdict("https://img.example/1.jpg", *page[:2], "Cub", "jaguar cub", 1))
    shown = impressions.Impression(["engine"], [impressions.ShownResult(1, 7, [-2.0])], chosen=0)
    click = impressions.Click(page[2], "jaguar", clicked_at.timestamp(), "a-view", shown)
    impressions.add_click(db, page[0], click)
    impressions.add_result_sites(db, "jaguar", {"pantanal.example": 0.5}, click.at)
    circle = circles.FollowedCircle(
        "ab12", "Bakers", 0.5, "https://bakers.example/circle", now, now
    )
    circles.replace(db, circle, [circles.Voice("ab12", "flour.example", None, 5, "Good rye")])
    ledger.charge(db, "duckduckgo", {WILDLIFE: 1.0})
    sent = ledger.LoggedRequest(
        now, "duckduckgo", "jaguar wildlife", 1, "jaguar", WILDLIFE, WILDLIFE
    )
    ledger.log_requests(db, [sent])
    Tombstones(db).add("site", ["gone.example"], 0, now)
    pairings.script_token(db)
    pairings.new_code(db)
    learn(profile)
    record(profile, [Visit("https://bread.example/wheat", "Wheat loaves", visited_at=ago(1))])


def _history(clicked_at):
    jaguar = "https://cats.example/jaguar", "The jaguar in the wild"
    text = "Jaguars are big cats that hunt caimans and capybaras in the rainforest."
    return [
        Visit("https://duckduckgo.com/?q=jaguar", "jaguar at DuckDuckGo", visited_at=ago(9)),
        Visit(*jaguar, text, clicked_at, query="jaguar", seconds=90.0, rank=1, engine_rank=7),
        Visit(*jaguar, visited_at=ago(3), links=("https://zoo.example/a",)),
        Visit("https://zoo.example/été", "Léopards 🐆", visited_at=ago(2), referrer=jaguar[0]),
        Visit("https://bread.example/rye", "Rye bread", visited_at=ago(5), bookmark=True),
        Visit("https://bread.example/undated", "Spelt"),
    ]


def tables(db):
    """Every table that holds rows, FTS5's own included."""
    return db.column("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")


def contents(db):
    return {table: db.rows(f"SELECT * FROM {table}") for table in tables(db)}


def tables_with(db, word):
    return {table for table, rows in contents(db).items() if word in repr(rows).lower()}


def decrypted(db):
    """Every page of the file and of its log, whether in use or not."""
    file, log = db.path.read_bytes(), db.path.with_name(f"{db.path.name}-wal").read_bytes()
    pages = [file[at : at + _PAGE_BYTES] for at in range(0, len(file), _PAGE_BYTES)]
    pages += [log[at : at + _PAGE_BYTES] for at in range(32 + 24, len(log), 24 + _PAGE_BYTES)]
    plain = []
    for page in pages:
        body, iv = page[:-_RESERVED_BYTES], page[-_RESERVED_BYTES:][:16]
        cipher = Cipher(algorithms.AES(db._key.secret), modes.CBC(iv))
        plain.append(cipher.decryptor().update(body))
    return b"".join(plain).lower()


def damage(path, page):
    with path.open("r+b") as file:
        file.seek((page - 1) * _PAGE_BYTES + 100)
        file.write(b"not what was here")


def root_page(db, table):
    return db.value("SELECT rootpage FROM sqlite_schema WHERE name = ?", table)
