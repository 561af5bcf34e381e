"""The promises, judged at the engine, over seeded random readers, marks and searches."""

import asyncio
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from driving import run_hearth, wait_until, write_config
from hearth.actions.rules import PageEdit, edit_page
from hearth.app import Hearth
from hearth.folders import Folders
from hearth.learning.forgetting import Target, forget
from hearth.profile import Profile
from hearth.store import history, ledger
from hearth.store import pages as stored_pages
from hearth.topics import lineage
from hearth.visit import Visit
from privacy.world import (
    OPEN,
    OTHERS,
    STRANGE,
    TAXONOMY,
    WILDLIFE,
    WORDS,
    first_page_only,
    learn,
    listing,
    mark,
    pages,
    search,
    set_threshold,
    ten_interests,
)
from standins import SocksRelay

TOPIC_OF_HINT = {topic.hint: path for path, topic in TAXONOMY.topics.items()}
SEALED = [path for path, topic in TAXONOMY.topics.items() if topic.sealed and path.count("/") == 2]
MARKS = [{"sealed": True}, {"sealed": None}, {"muted": True}, *({"sensitivity": s} for s in (0, 3))]
THRESHOLDS = [0, 0.03, 0.1, 0.2, 0.5, 1]


class Auditor:
    """An engine that can see the store, and works out the budget for itself as each hint lands."""

    def __init__(self, engine, profile):
        self.profile = profile
        self.hinted, self.faults = [], []
        engine.answer = self.answer

    def answer(self, query, page):
        if hint := query.partition(" ")[2]:
            self.hinted.append(TOPIC_OF_HINT[hint])
            self.faults += self.faults_in(TOPIC_OF_HINT[hint])
        return listing() if page == 1 else []

    def charges(self):
        return {entry.topic: entry.charge for entry in ledger.disclosures(self.profile.db)}

    def faults_in(self, topic):
        policy, charges = self.profile.policy(), self.charges()
        threshold = self.profile.config.read().privacy.threshold
        counts = stored_pages.count_by_topic(self.profile.db)
        interests = [t for t, count in counts.items() if count >= 3 and not policy.is_sealed(t)]
        rules = {
            "written down first": topic in charges,
            "within the threshold": sum(charges.values()) <= threshold * len(interests) + 1e-9,
            "not at threshold 0": threshold > 0,
            "not sealed": not policy.is_sealed(topic),
            "above an unmuted interest": any(
                topic in lineage(t) and not policy.is_muted(t) for t in interests
            ),
        }
        return [(topic, rule) for rule, holds in rules.items() if not holds]


def random_reading(chance):
    topics = chance.sample(OPEN, chance.randint(8, len(OPEN)))
    words = [*WORDS, *[""] * len(topics)]
    sizes = [4, *(chance.randint(2, 5) for _ in topics[1:])]
    return [page for reading in zip(topics, sizes, words, strict=False) for page in pages(*reading)]


def random_change(chance):
    """Something that the user does between searches."""
    topic = chance.choice(OPEN)
    branch, fields = chance.choice(lineage(topic)), chance.choice(MARKS)
    threshold, word = chance.choice(THRESHOLDS), chance.choice(WORDS)
    return chance.choice(
        [
            lambda hearth: mark(hearth.profile, branch, **fields),
            lambda hearth: set_threshold(hearth.profile, threshold),
            lambda hearth: forget(hearth.profile, Target(topic=topic)),
            lambda hearth: learn(hearth, pages(topic, 3, word)),
        ]
    )


@pytest.mark.parametrize("seed", range(8))
async def test_every_hint_fits_the_threshold_and_no_charge_is_refunded(hearth, engine, seed):
    chance, auditor = random.Random(seed), Auditor(engine, hearth.profile)
    learn(hearth, random_reading(chance))
    set_threshold(hearth.profile, chance.choice([0.1, 0.2, 0.3]))
    for _ in range(10):
        before = auditor.charges()
        at_once = chance.sample(WORDS, chance.randint(2, 5))
        await asyncio.gather(*(search(hearth, word) for word in at_once))
        random_change(chance)(hearth)
        assert before.items() <= auditor.charges().items()
    forget(hearth.profile, Target(everything=True))
    assert auditor.hinted
    assert (auditor.faults, auditor.charges().keys()) == ([], set(auditor.hinted))


def test_the_server_and_commands_share_one_budget(server, engine):
    readings = zip(OTHERS, [*WORDS, ""], strict=True)
    learn(server.hearth, pages(WILDLIFE) + [p for t, word in readings for p in pages(t, 4, word)])
    auditor, all_asked = Auditor(engine, server.hearth.profile), threading.Barrier(6, timeout=120)

    def answer_all_at_once(query, page):
        if query in WORDS and page == 1:
            all_asked.wait()
        return auditor.answer(query, page)

    engine.answer = answer_all_at_once
    with ThreadPoolExecutor(6) as threads:
        commands = [threads.submit(run_hearth, "search", word, "--no-server") for word in WORDS[:2]]
        wait_until(lambda: len(engine.log) == 2)  # or the server's searches would time out
        list(threads.map(server.search, WORDS[2:6]))
    assert all(command.result().stdout for command in commands)
    assert auditor.hinted
    assert auditor.faults == []


STOPS_AFTER_THE_GATE = """
import sys
from hearth.privacy.ledger import open_gate
from hearth.profile import Profile
from hearth.topics.model import ModelLoader

profile = Profile.open()
model = ModelLoader(profile.config).current()
results = model.encoder.encode(sys.argv[2:])
gate = open_gate(profile, model, sys.argv[1], "jaguar", None)
print(gate.decide([], results, whole_profile=False).topic)
sys.stdout.flush()
sys.stdin.read()
"""


async def test_a_kill_between_ledger_and_request_leaves_the_charge(hearth, engine):
    learn(hearth, ten_interests() + pages(OTHERS[0], word="crane"))
    auditor = Auditor(engine, hearth.profile)
    arguments = [hearth.sources.all()[0].operator, *(result["title"] for result in listing())]
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", STOPS_AFTER_THE_GATE, *arguments),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    passed = await process.stdout.readline()
    process.kill()
    await process.wait()
    assert (passed.decode().strip(), auditor.charges()) == (WILDLIFE, {WILDLIFE: 1})
    assert "budget" in (await search(hearth, "crane")).disclosure.withheld
    assert (auditor.hinted, auditor.charges()) == ([], {WILDLIFE: 1})


def live_a_secret_life(hearth, topics):
    """Read, choose and rate pages with every query's word, until they outnumber all the rest."""
    profile = hearth.profile
    secret = [page for topic in topics for word in WORDS for page in pages(topic, 3, word)]
    classifier = hearth.models.current().classifier
    filed = [classifier.file_page(page.title, page.text, page.url).topic for page in secret]
    secret = [
        p for p, topic in zip(secret, filed, strict=True) if profile.policy().is_sealed(topic)
    ]
    assert len(secret) > 40
    clicks = [Visit(page.url, query=page.title.split()[-1], rank=1) for page in secret]
    for page in secret[::4]:
        edit_page(profile.db, PageEdit(url=page.url, rating=5))
    learn(hearth, secret + clicks)
    hearth.ranker.maintain()
    return [{"url": page.url, "title": page.text, "content": ""} for page in secret[::10]]


@pytest.mark.parametrize("seed", range(4))
async def test_sealed_pages_and_what_is_done_with_them_change_no_byte(
    model, engine, tmp_path, seed
):
    sent, on_secret_pages = [], []
    for has_secrets in (True, False):
        chance, folders = random.Random(seed), Folders.under(tmp_path / str(has_secrets))
        write_config(folders, engine, chance.choice([0.2, 0.5, 1]))
        secret_topics = [*chance.sample(SEALED, 2), "Science/Biology/Marine life"]
        async with Hearth(Profile.open(folders)) as hearth:
            mark(hearth.profile, secret_topics[-1], sealed=True)
            reading = random_reading(chance)
            learn(hearth, reading[::2])
            if has_secrets:
                on_secret_pages = live_a_secret_life(hearth, secret_topics)
            learn(hearth, reading[1::2])
            for word in [*chance.sample(WORDS, 8), "leopard", "symptoms"]:
                offered = listing(STRANGE + chance.sample(OPEN, 2), 1) + on_secret_pages
                engine.answer = first_page_only(offered)
                engine.log.clear()
                await search(hearth, word)
                sent.append(sorted(request.raw for request in engine.log))
    assert sent[:10] == sent[10:]
    assert len(set(map(len, sent))) > 1  # some searches had a hint, and some had none


def test_a_private_search_is_neither_personalised_hinted_nor_recorded(server, engine):
    learn(server.hearth, ten_interests())
    offered = listing([*STRANGE, WILDLIFE])
    engine.answer = first_page_only(offered)
    server.hearth.ranker.maintain()  # or the background thread would do it, and change the version
    db, as_offered = server.hearth.profile.db, [result["url"] for result in offered]
    before = history.status(db), db.version()

    private = server.search("jaguar", private="true")
    assert [result["url"] for result in private["results"]] == as_offered
    assert not any(result["why"] for result in private["results"])
    assert (private["history"], {request.query for request in engine.log}) == ([], {"jaguar"})
    assert (history.status(db), db.version(), ledger.disclosures(db)) == (*before, [])

    personal = server.search("jaguar")
    assert [result["url"] for result in personal["results"]] != as_offered
    assert personal["history"] and personal["disclosure"]["hint"]
    logged = wait_until(lambda: ledger.recent_requests(db, personal["disclosure"]["engine"], 99))
    assert [request.sent for request in logged if request.page == 1].count("jaguar") == 1


async def test_a_dead_proxy_sends_nothing(hearth, engine):
    learn(hearth, ten_interests())
    engine.answer = first_page_only(listing())
    with SocksRelay() as relay:
        hearth.profile.config.update({"network.socks": relay.url})
        assert (await search(hearth, "orion")).hits and relay.names
    await hearth.sources.close()  # the relay's open connections outlive it
    engine.log.clear()
    async with Hearth(Profile.open()) as restarted:
        assert (await search(restarted, "jaguar")).failure
    assert (engine.log, ledger.disclosures(hearth.profile.db)) == ([], [])
