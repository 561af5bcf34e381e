import json
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec import to_builtins

from hearth.folders import Folders
from hearth.importers.importing import Report, import_files
from hearth.learning.forgetting import Target, forget
from hearth.portability.exporting import export
from hearth.portability.merging import INVALID, WOULD_UNSEAL, restore_records
from hearth.profile import Profile
from hearth.rules import bangs, subscriptions
from hearth.store import filings, ledger, marks, opinions, pages, pairings, rules, skiplist
from hearth.store.bangs import MAX_OWN_BANGS
from hearth.store.site_topics import SEALED_BY_USER
from hearth.topics import DOUBTFUL, Mark
from hearth.visit import Visit
from store.filling import BIRDS, ENGINE_KEY, WILDLIFE, ago, contents, fill, learn

AT = "2026-01-01T00:00:00Z"
DIARY = "My chemotherapy diary and its side effects"
LIONS = Visit("https://a.example/lions", "Lions and leopards hunt zebras on the savanna")

# What an export leaves out.
NOT_CARRIED = {"pairings", "pairing_codes", "requests", "tombstones"}


def exported(profile):
    return [json.loads(line) for line in b"".join(export(profile.db)).splitlines()]


def imported_elsewhere(profile, tmp_path, prepare=lambda other: None):
    (path := tmp_path / "export.jsonl").write_bytes(b"".join(export(profile.db)))
    prepare(other := Profile.open(Folders.under(tmp_path / "other")))
    list(import_files(other, [path], Report()))
    return other


def unordered(lines):
    return sorted(map(json.dumps, lines))


def test_an_export_keeps_a_retitled_page_sealed_and_a_skipped_sites_pages(profile, tmp_path):
    for days, title in ((9, DIARY), (2, LIONS.title)):
        learn(profile, [Visit(LIONS.url, title, visited_at=ago(days))])
    skiplist.add(profile.db, "a.example")
    (path := tmp_path / "export.jsonl").write_bytes(b"".join(export(profile.db)))
    with closing(Profile.open(Folders.under(tmp_path / "other"))) as other:
        list(import_files(other, [path], report := Report()))
        learn(other)
        (topic,) = other.pages_by_topic()
        assert report.visits == 2 and other.policy().is_sealed(topic)


@pytest.mark.parametrize("is_moved", [False, True])
@pytest.mark.parametrize(
    "refuse_latest_visit",
    [
        lambda other: forget(other, Target(since="3d")),
        lambda other: other.config.update({"privacy.retention_days": 1}),
    ],
    ids=["forgotten", "too old"],
)
def test_a_page_arrives_sealed_even_without_its_latest_visit(
    profile, tmp_path, refuse_latest_visit, is_moved
):
    learn(profile, [Visit(LIONS.url, DIARY, visited_at=ago(9))])
    later = [Visit(LIONS.url, LIONS.title, visited_at=ago(2), bookmark=b) for b in (False, True)]
    learn(profile, later)
    if is_moved:
        filings.move(profile.db, "a.example/lions", "Politics")
    with closing(imported_elsewhere(profile, tmp_path, refuse_latest_visit)) as other:
        learn(other)
        assert other.pages_by_topic() == profile.pages_by_topic()


@pytest.mark.parametrize(
    ("filed", "arrives"),
    [("Health/Retired", "Health/Retired"), (SEALED_BY_USER, SEALED_BY_USER), (DOUBTFUL, WILDLIFE)],
)
def test_a_seal_outside_the_taxonomy_travels_and_a_doubt_does_not(
    profile, tmp_path, filed, arrives
):
    learn(profile, [LIONS])
    profile.db.run("UPDATE filings SET topic = ?", filed)
    with closing(imported_elsewhere(profile, tmp_path)) as other:
        learn(other)
        assert other.pages_by_topic() == {arrives: 1}


@pytest.mark.parametrize(("kind", "topic"), [("sealed", "Health"), ("moved", BIRDS)])
def test_a_doubt_here_gives_way_to_a_seal_or_a_move(profile, kind, topic):
    learn(profile, [Visit(LIONS.url, "Der Schneeleopard und seine Beute")])
    assert profile.pages_by_topic() == {DOUBTFUL: 1}
    line = {"kind": kind, "url": LIONS.url, "topic": topic, "at": AT}
    assert not restore_records(profile, [line])
    learn(profile, [Visit(LIONS.url, LIONS.title, visited_at=ago(1))])
    assert profile.pages_by_topic() == {topic: 1}


def test_an_export_is_read_back_whole(profile, tmp_path):
    fill(profile)
    (path := tmp_path / "export.jsonl").write_bytes(b"".join(export(profile.db)))
    with closing(Profile.open(Folders.under(tmp_path / "other"))) as other:
        for new_visits in (6, 0):
            list(import_files(other, [path], report := Report()))
            assert (report.visits, report.skipped, report.failures) == (new_visits, {}, [])
            assert unordered(exported(other)) == unordered(exported(profile))
        learn(other)
        empty = {table for table, rows in contents(other.db).items() if not rows}
        assert empty == NOT_CARRIED | {"pending"}
        assert pages.by_key(other.db, ["bread.example/rye"])["bread.example/rye"].topic == "Health"
        assert bangs.find(other.db, "zoo") == bangs.find(profile.db, "zoo")


def test_an_export_keeps_a_bookmarks_note_apart_from_the_pages_text(profile, tmp_path):
    read = Visit(LIONS.url, text="They hunt at night.", visited_at=ago(9))
    learn(profile, [read, Visit(LIONS.url, text="For school", visited_at=ago(1), bookmark=True)])
    with closing(imported_elsewhere(profile, tmp_path)) as other:
        assert contents(other.db)["page_texts"] == contents(profile.db)["page_texts"]
        forget(other, Target(since="2d"))
        assert other.db.rows("SELECT text, note FROM page_texts") == [(read.text, "")]


def test_an_export_holds_no_secret_and_puts_every_visit_last(profile):
    fill(profile)
    lines, (pairing,) = exported(profile), pairings.read(profile.db)
    for secret in (ENGINE_KEY, pairing.token, pairing.cookie, "tombstone"):
        assert secret not in json.dumps(lines)
    is_visit = ["kind" not in line for line in lines]
    assert is_visit == sorted(is_visit)


@pytest.mark.parametrize(
    ("topic", "own", "line", "merged", "refused"),
    [
        ("Health", Mark(), {"sealed": False, "muted": True}, Mark(muted=True), True),
        (BIRDS, Mark(sealed=True), {"sealed": False}, Mark(sealed=True), True),
        (BIRDS, Mark(sealed=True), {"muted": True}, Mark(sealed=True, muted=True), False),
        ("Health", Mark(sealed=False), {"sealed": True}, Mark(sealed=True), False),
        ("Health", Mark(sealed=False), {"sealed": False}, Mark(sealed=False), False),
        (BIRDS, Mark(sensitivity=2.0), {"sensitivity": 0}, Mark(sensitivity=2.0), False),
    ],
)
def test_a_mark_may_seal_but_never_unseals(profile, topic, own, line, merged, refused):
    marks.write(profile.db, topic, own)
    skipped = restore_records(profile, [{"kind": "mark", "topic": topic} | line])
    assert marks.read(profile.db)[topic] == merged
    assert skipped == ({WOULD_UNSEAL: 1} if refused else {})


def test_a_moved_page_is_never_filed_elsewhere_first_nor_moved_from_under_a_seal(profile):
    moved = {"kind": "moved", "url": LIONS.url, "at": AT}
    assert not restore_records(profile, [moved | {"topic": "Health"}])
    learn(profile, [LIONS])
    assert restore_records(profile, [moved | {"topic": WILDLIFE}]) == {WOULD_UNSEAL: 1}
    assert profile.pages_by_topic() == {"Health": 1}


def test_a_list_counts_towards_the_limits_whatever_its_line_says(profile):
    counted = subscriptions.add_list(profile.db, b"/farm\\d+/\n/[a-m].{20}/", "Farms")
    (line,) = (line for line in exported(profile) if line["kind"] == "rule_list")
    subscriptions.remove_list(profile.db, counted.id)
    line["about"] |= {"regexes": 0, "broad_steps": 0}
    restore_records(profile, [line])
    assert counted.broad_steps and rules.LISTS.get(profile.db) == {counted.id: counted}


def test_ledgers_are_united_and_never_rewound(profile):
    ledger.charge(profile.db, "engine", {WILDLIFE: 1.0, "Science": 0.25})
    told = {"kind": "ledger", "operator": "engine", "at": AT}
    given = {WILDLIFE: 0.25, "Science": 0.5, BIRDS: 1.0}
    restore_records(profile, [told | {"topic": t, "charge": c} for t, c in given.items()])
    assert ledger.told(profile.db, "engine") == {WILDLIFE: 1.0, "Science": 0.5, BIRDS: 1.0}


def test_a_sites_topic_is_merged_unless_it_would_unseal(profile):
    learn(profile, [LIONS])
    line = {"kind": "site_topic", "site": "a.example", "at": AT}
    given = [line | {"topic": topic} for topic in (BIRDS, WILDLIFE, "Health", BIRDS)]
    assert restore_records(profile, given) == {"that would unseal what is sealed here": 1}
    assert profile.pages_by_topic() == {"Health": 1}


def test_what_was_decided_here_stands(profile):
    learn(profile, [LIONS])
    filings.move(profile.db, "a.example/lions", BIRDS)
    rules.write(profile.db, "a.example", "block")
    opinions.write(profile.db, opinions.Opinion("", "a.example", None, 1, "", 1_800_000_000))
    before = exported(profile)
    lines = [
        {"kind": "moved", "url": LIONS.url, "topic": WILDLIFE, "at": AT},
        {"kind": "rule", "site": "a.example", "rule": "pin"},
        {"kind": "opinion", "site": "a.example", "rating": 5, "at": AT},
    ]
    restore_records(profile, lines)
    assert exported(profile) == before


@pytest.mark.parametrize(
    "line",
    [
        {"kind": "from the future"},
        {"kind": ["mark"]},
        {"kind": "hearth", "format": 2},
        {"kind": "ledger", "operator": "e", "topic": BIRDS, "charge": -1, "at": AT},
        {"kind": "ledger", "operator": "e", "topic": BIRDS, "charge": float("nan"), "at": AT},
        {"kind": "rule", "site": "not a site", "rule": "pin"},
        {"kind": "query", "text": "half \ud83d", "at": AT},
        {"kind": "opinion", "site": "a.example", "url": "javascript:alert(1)", "at": AT},
        {"kind": "opinion", "site": "a.example", "url": "https://b.example/", "at": AT},
        {
            "kind": "bang",
            "trigger": "x",
            "name": "X",
            "template": "https://%s/",
            "home": "https://x.example/",
        },
    ],
)
def test_a_bad_line_costs_only_itself(profile, line):
    good = {"kind": "phrase", "text": "sponsored"}
    assert restore_records(profile, [line, good]) == {INVALID: 1}
    assert exported(profile)[1:] == [good]


def test_an_export_is_held_to_the_limits_on_bangs_and_rules(profile):
    address = "https://x.example/%s"
    bang = {"kind": "bang", "name": "X", "template": address, "home": address}
    too_many = [bang | {"trigger": f"x{number}"} for number in range(MAX_OWN_BANGS + 1)]
    assert restore_records(profile, too_many) == {INVALID: 1}
    about = to_builtins(rules.RuleList("a", "A", None, "", rules.MAX_RULES + 1, 0, [], 0))
    too_long = {"kind": "rule_list", "about": about, "text": ""}
    assert restore_records(profile, [too_long]) == {INVALID: 1}


VALUES = (
    st.sampled_from(
        [None, True, -1, 0, 1e300, "", " ", "\0", "https://[", "https://a.example:x/", [], {}, [""]]
    )
    | st.sampled_from(["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00"])
    | st.text()
)


@pytest.fixture
def real_lines(profile):
    fill(profile)
    return [line for line in exported(profile) if "kind" in line]


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_no_spoilt_line_breaks_the_profile(profile, real_lines, data):
    line = data.draw(st.sampled_from(real_lines))
    spoilt = line | {data.draw(st.sampled_from(sorted(line))): data.draw(VALUES)}
    assert restore_records(profile, [spoilt]).total() <= 1
    assert INVALID not in restore_records(profile, [x for x in exported(profile) if "kind" in x])
