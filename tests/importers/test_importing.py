import json
import time
from contextlib import closing
from itertools import permutations
from zipfile import ZipFile

import pytest

from hearth.errors import StorageError
from hearth.folders import Folders
from hearth.importers.importing import Report, import_files
from hearth.learning.intake import record
from hearth.portability.exporting import export
from hearth.profile import Profile
from hearth.store import skiplist
from hearth.visit import Visit, moment
from histories import Chromium, stored, visit_lines

RESULT = "https://cats.example/jaguar"
OWN = "http://127.0.0.1:8642/search?q=big+cats"
NOW = round(time.time()) - 1000


def run(profile, *paths):
    report = Report()
    list(import_files(profile, paths, report))
    return report


def test_an_interrupted_import_goes_on_and_adds_nothing_twice(profile, tmp_path):
    path, first = tmp_path / "visits", Report()
    path.write_text(visit_lines(3500))
    batches = import_files(profile, [path], first)
    while not first.records:
        next(batches)
    batches.close()

    assert [first.visits, run(profile, path).visits, run(profile, path).visits] == [3000, 500, 0]


def test_a_bad_file_costs_only_itself(profile, tmp_path):
    bad, missing, good = (tmp_path / name for name in ("bad", "missing", "good"))
    bad.write_bytes(b"%PDF-1.7")
    good.write_text(visit_lines(2))

    report = run(profile, bad, missing, good)

    assert report.visits == 2
    assert [failure.split()[0] for failure in report.failures] == [str(bad), str(missing)]


def test_a_failing_disk_is_no_fault_of_the_file(profile, tmp_path):
    path = tmp_path / "visits"
    path.write_text(visit_lines(2))
    profile.db.run("PRAGMA query_only = ON")
    with pytest.raises(StorageError):
        run(profile, path, path)


def test_the_report_gives_reasons_with_a_few_examples(profile, tmp_path):
    path = tmp_path / "visits"
    path.write_text(visit_lines(1) + "{\n" * 5 + '{"url": "http://nas.lan/"}\n{"kind": "new"}\n')

    report = run(profile, path)

    examples = ["visits, line 2", "visits, line 3", "visits, line 4"]
    assert report.reasons()[0] == ("lines that are not JSON", 5, examples)
    assert ("not on the public web", 1, []) in report.reasons()
    assert (report.records, report.restored, report.skipped.total()) == (8, 0, 7)


@pytest.mark.parametrize(
    ("search", "query"),
    [
        (OWN, "big cats"),
        ("http://localhost:9000/search?pageno=2&q=big%20cats", "big cats"),
        (f"{OWN}&private=true", None),
        (f"{OWN}&private=", None),
    ],
)
def test_a_result_keeps_the_query_of_a_search_on_hearth(profile, tmp_path, search, query):
    browser = Chromium(tmp_path)
    browser.visit(RESULT, source=browser.visit(search, term="big cats"))

    run(profile, browser.path)

    assert stored(profile) == [(RESULT, query)]


@pytest.mark.parametrize(
    ("linked", "rank", "seconds_later", "visits"),
    [
        (True, 3, 2, 1),
        (True, None, 2, 1),
        (False, 3, 2, 1),  # the browser does not know where the visit came from
        (False, None, 2, 1),
        (True, 3, 600, 2),
    ],
)
def test_a_click_that_was_learned_counts_once(
    profile, tmp_path, linked, rank, seconds_later, visits
):
    clicked = Visit(RESULT, visited_at=moment(NOW + 0.123456), query="big cats", rank=rank)
    record(profile, [clicked], live=True)
    browser = Chromium(tmp_path)
    search = browser.visit(OWN, at=NOW - 5)
    browser.visit(
        f"{RESULT}?utm_source=x", at=NOW + seconds_later, source=search * linked, seconds=90
    )

    added = [run(profile, browser.path).visits for _ in range(2)]

    assert added == [visits - 1, 0]
    assert len(stored(profile)) == visits
    assert profile.db.value("SELECT max(seconds) FROM visits") == 90


def test_long_pages_are_stored_a_few_at_a_time(profile, tmp_path):
    path, report = tmp_path / "visits", Report()
    path.write_text(visit_lines(6).replace("}", f', "text": "{"x" * 990_000}"}}'))
    assert [report.visits for _ in import_files(profile, [path], report)] == [0, 3, 6]


@pytest.mark.parametrize("order", [*permutations(range(3))])
def test_a_bookmarks_note_stays_beside_the_pages_text(profile, order):
    reports = [
        Visit(RESULT, text="for the school talk", bookmark=True),
        Visit(RESULT, text="Jaguars", visited_at=moment(NOW)),
        Visit(RESULT, text="Big cats that swim and climb well", visited_at=moment(NOW + 99)),
    ]
    record(profile, [reports[number] for number in order] * 2)
    assert profile.db.column("SELECT text FROM page_texts") == [
        "for the school talk Big cats that swim and climb well"
    ]


def test_a_takeouts_history_and_activity_tell_of_one_visit(profile, tmp_path):
    visit = {"url": RESULT, "title": "Cats", "time_usec": 1_560_000_000_123_456}
    activity = {"header": "Chrome", "title": "Visited Cats", "titleUrl": RESULT}
    with ZipFile(path := tmp_path / "takeout.zip", "w") as archive:
        archive.writestr("Takeout/Chrome/History.json", json.dumps({"Browser History": [visit]}))
        archive.writestr(
            "Takeout/My Activity/Chrome/MyActivity.json",
            json.dumps([activity | {"time": "2019-06-08T13:20:02.500Z"}]),
        )
    report = run(profile, path)
    assert (report.records, report.visits) == (2, 1)


def test_a_result_behind_googles_opaque_hop_keeps_its_query(profile, tmp_path):
    browser = Chromium(tmp_path)
    search = browser.visit("https://www.google.com/search?q=big+cats")
    browser.visit(
        RESULT, source=browser.visit("https://www.google.com/goto?url=CAES", source=search)
    )
    assert run(profile, browser.path).visits == 2
    assert (RESULT, "big cats") in stored(profile)


def test_an_export_keeps_the_pages_of_a_site_that_was_later_put_on_the_skip_list(profile, tmp_path):
    record(profile, [Visit(RESULT, visited_at=moment(NOW))])
    skiplist.add(profile.db, "cats.example")
    exported, other_file = tmp_path / "export", tmp_path / "visits"
    exported.write_bytes(b"".join(export(profile.db)))
    other_file.write_text('{"url": "https://cats.example/new"}')

    with closing(Profile.open(Folders.under(tmp_path / "other"))) as other:
        run(other, exported, other_file)
        assert stored(other) == [(RESULT, None)]
