import io
import json
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.errors import HearthError
from hearth.importers.formats import Record, SkippedRecord, parse_visit, records, text_file
from hearth.visit import Visit

A = '{"url": "https://a.example/", "title": "Café\u2028 1", "visited_at": "2026-12-01T09:30:00Z"}'
B = '{"url": "https://b.example/"}'
VISITS = [
    Visit("https://a.example/", "Café\u2028 1", None, datetime(2026, 12, 1, 9, 30, tzinfo=UTC)),
    Visit("https://b.example/"),
]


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
        json.dumps({"version": 2, "history": [json.loads(A), json.loads(B)]}, indent=2),
        "\n".join(json.dumps(json.loads(line), indent=2) for line in (A, B)),
        f"{A}\n{B}".replace(', "', ',\n "'),
        f"{A}\n{B}".encode("utf-16"),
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
    for module in (records, text_file):
        monkeypatch.setattr(module, "MAX_RECORD_LENGTH", len(A))
    skipped = SkippedRecord(f"lines over {len(A)} characters", "line 2")
    assert entries(f"{A}\n{A * 3}\n{B}") == [VISITS[0], skipped, VISITS[1]]


def test_export_records_pass_untouched(entries):
    fields = {"kind": "rule", "Site": "a.example", "note": ""}
    assert entries(f"{json.dumps(fields)}\n{B}") == [Record(fields), VISITS[1]]


def test_every_field_is_read():
    visit = Visit("u", "t", "x", VISITS[0].visited_at, "r", "q", 1.5, ("l",), True, 2, 31, "live")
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


TIME = VISITS[0].visited_at
UNIX = int(TIME.timestamp())
URL = "https://a.example/"
ROPE = Visit(URL, "Rope, tarred", visited_at=TIME)


@pytest.mark.parametrize(
    "fields",
    [
        {"title": ROPE.title, "lastVisitTime": UNIX * 1000.0, "visitCount": 3},
        {"name": ROPE.title, "timestamp": UNIX},
        {"dt": UNIX, "metadata": {"title": ROPE.title, "duration": None}},
        {"title": ROPE.title, "last_visit_time": (UNIX + 11_644_473_600) * 10**6},
        {"title": ROPE.title, "date": "2026-12-01", "time": "9:30:00"},
    ],
)
def test_the_usual_names_of_date_and_title(entries, fields):
    record = {"url": URL, **fields}
    assert entries(json.dumps(record)) == entries(json.dumps([record], indent=2)) == [ROPE]


def test_fields_that_were_not_understood_are_named_once(entries):
    *visits, notice = entries("url,title,Besucht am\n" + f"{URL},Rope,2026-12-01\n" * 2)
    assert visits == [Visit(URL, "Rope")] * 2
    assert 'no date, and with fields that were not understood: "besuchtam"' in notice.text


EDGE = f'DateTime,NavigatedToUrl,PageTitle\n2026-12-01T09:30:00.000Z,{URL},"Rope, tarred"\n'


@pytest.mark.parametrize(
    "text",
    [
        EDGE,
        "\ufeff" + EDGE.replace("\n", "\r\n\r\n") + ",,\r\n",
        "sep=;\n" + EDGE.replace(",", ";").replace("; ", ", "),
        "My history\n\n" + EDGE.replace("NavigatedToUrl", '"Navigated to URL"'),
        EDGE.replace(",", "\t").replace("\t ", ", ").encode("utf-16"),
    ],
)
def test_history_as_csv(entries, text):
    assert entries(text) == [ROPE]


@pytest.mark.parametrize(
    ("text", "remarks"),
    [
        (f"title,url,time_added,tags,status\nRope,{URL},{UNIX},knots|boats,unread", "knots|boats"),
        (
            "id,title,note,excerpt,url,folder,tags,created,cover,highlights,favorite\n"
            f'7,Rope,"For the\nmast",,{URL},Unsorted,knots,2026-12-01T09:30:00.000Z,,,false',
            "For the\nmast knots",
        ),
    ],
    ids=["Pocket", "Raindrop"],
)
def test_saved_links_as_csv_are_bookmarks_with_their_notes_and_tags(entries, text, remarks):
    assert entries(text) == [Visit(URL, "Rope", remarks, TIME, bookmark=True)]


@pytest.mark.parametrize(("first", "later"), [("1/12", "13/12"), ("12/1", "12/13")])
def test_a_later_row_shows_whether_the_day_comes_first(entries, first, later):
    table = f"date,time,url\n{first}/2026,9:30:00,{URL}\n"
    assert "is ambiguous" in entries(table)[0].detail
    assert entries(f"{table}{later}/2026,9:30:00,{URL}\n")[0].visited_at == TIME


def test_a_broken_row_costs_only_itself(entries):
    skipped, visit = entries(f"{EDGE}2026-12-01,{URL},Rope, tarred\n")
    assert (skipped.detail, visit) == ("line 3", ROPE)


def test_passwords_are_never_read(entries):
    with pytest.raises(HearthError, match="is a list of passwords"):
        entries(f"Title,URL,Username,Password,Notes\nBank,{URL},ada,secret,pin\n")


@given(st.lists(st.text(max_size=20), min_size=1, max_size=5), st.integers(1, 40))
def test_json_reads_the_same_wherever_a_chunk_ends(titles, chunk):
    listed = [{"url": URL, "title": title} for title in titles]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_file, "_CHUNK", chunk)
        file = text_file.TextFile(io.BytesIO(json.dumps(listed, indent=1).encode()))
        patch.setattr(text_file, "HEAD_BYTES", 1)
        assert [record for record, _ in file.json_records()] == listed


def test_a_record_of_countless_tiny_values_is_not_parsed(entries):
    line = f'{{"url": "{URL}", "more": [{"{}," * 1_000_000}0]}}'
    assert entries(f"{B}\n{line}")[1].detail == "line 2"
    with pytest.raises(HearthError, match="too large a record"):
        entries(f"[{line}]")
