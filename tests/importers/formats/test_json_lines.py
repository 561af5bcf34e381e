import json
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.errors import HearthError
from hearth.importers.formats import Record, SkippedRecord, json_lines, parse_visit, read
from hearth.visit import Visit

A = '{"url": "https://a.example/", "title": "Café\u2028 1", "visited_at": "2026-12-01T09:30:00Z"}'
B = '{"url": "https://b.example/"}'
VISITS = [
    Visit("https://a.example/", "Café\u2028 1", None, datetime(2026, 12, 1, 9, 30, tzinfo=UTC)),
    Visit("https://b.example/"),
]


@pytest.fixture
def entries(tmp_path):
    def read_text(text):
        (tmp_path / "file").write_bytes(text.encode(errors="surrogateescape"))
        return list(read(tmp_path / "file"))

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"{A}\r{B}\r",
        f"\ufeff\r\n{A}\r\n \r\n\ufeff{B}\r\n",
        f"{A}\n{B}".replace("url", "URL").replace("visited_at", "visitedAt"),
        f"{A}\n{B}".replace("}", ', "query": "", "seconds": null, "roots": {}}'),
        f"[\n{A},\n{B}\n]",
        f'{{"visits": [{A}, {B}]}}',
    ],
)
def test_ways_of_saving_read_the_same(entries, text):
    assert entries(text) == VISITS


@pytest.mark.parametrize(
    ("line", "reason", "detail"),
    [
        ('{"url": ', "not JSON", "line 1"),
        pytest.param("[" * 5000, "not JSON", "line 1", id="nested"),
        ('{"url": "https://a.example/\udce9"}', "not UTF-8", "line 1"),
        ("[1]", "not valid visits", "must be a JSON object"),
        ('{"title": "a"}', "not valid visits", 'needs a "url"'),
        ('{"url": 5}', "not valid visits", "must be text"),
        ('{"url": "u", "seconds": NaN}', "not valid visits", "zero or more"),
        ('{"url": "u", "links": "v"}', "not valid visits", "a list"),
        ('{"url": "u", "visited_at": "01/02/2026"}', "not valid", "line 1: '01/02/2026' is ambig"),
    ],
)
def test_a_broken_line_costs_only_itself(entries, line, reason, detail):
    skipped, *rest = entries(f"{line}\n{A}\n{B}\n")
    assert reason in skipped.reason
    assert detail in skipped.detail
    assert rest == VISITS


def test_an_overlong_line_costs_only_itself(entries, monkeypatch):
    monkeypatch.setattr(json_lines, "MAX_LINE_LENGTH", len(A))
    skipped = SkippedRecord(f"lines over {len(A)} characters", "line 2")
    assert entries(f"{A}\n{A * 3}\n{B}") == [VISITS[0], skipped, VISITS[1]]


def test_export_records_pass_untouched(entries):
    fields = {"kind": "rule", "Site": "a.example", "note": ""}
    assert entries(f"{json.dumps(fields)}\n{B}") == [Record(fields), VISITS[1]]


def test_every_field_is_read():
    visit = Visit("u", "t", "x", VISITS[0].visited_at, "r", "q", 1.5, ("l",), True, 2, 31)
    assert all(msgspec.structs.astuple(visit))  # a new field belongs in this test
    assert parse_visit(json.loads(msgspec.json.encode(visit))) == visit


def test_a_result_gets_the_query_of_its_referrer():
    search = "https://duckduckgo.com/?q=otters"
    assert parse_visit({"url": "https://a.example/", "referrer": search}).query == "otters"
    assert parse_visit({"url": f"{search}+diet", "referrer": search}).query is None


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text("09:-/ aT\ud83d")


@given(st.sampled_from(Visit.__struct_fields__), SCALARS | st.lists(SCALARS))
def test_any_value_gives_a_storable_visit_or_a_clear_error(name, value):
    try:
        visit = parse_visit({"url": "https://a.example/", name: value})
    except HearthError as error:
        assert str(error).endswith(".")
    else:
        assert msgspec.json.decode(msgspec.json.encode(visit), type=Visit) == visit
