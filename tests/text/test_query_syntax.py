import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.text.query_syntax import ParsedQuery, parse_query


@pytest.mark.parametrize(
    ("typed", "parsed"),
    [
        ("lentil soup", ParsedQuery("lentil soup")),
        ("b-52 - git --force", ParsedQuery("b-52 - git --force")),
        ('27" monitor', ParsedQuery('27" monitor')),
        ('soup "red lentil"', ParsedQuery("soup red lentil", phrases=["red lentil"])),
        ("„rote Linsen“", ParsedQuery("rote Linsen", phrases=["rote Linsen"])),
        ('soup -bacon -"sour cream"', ParsedQuery("soup", excluded=["bacon", "sour cream"])),
        ("Site:a.org -site:b.org", ParsedQuery(sites=["a.org"], excluded_sites=["b.org"])),
        ("tea after:2025 before:2026-03", ParsedQuery("tea", before="2026-03", after="2025")),
    ],
)
def test_operators(typed, parsed):
    assert parse_query(typed) == parsed
    assert parsed.has_operators == (parsed.text != typed)


@given(st.text('ab -":“”site', max_size=40))
def test_no_word_is_invented(typed):
    assert all(word in typed for word in parse_query(typed).text.split())
