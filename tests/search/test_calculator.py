import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.search.calculator import calculate
from hearth.search.units import UNITS


@pytest.mark.parametrize(
    ("query", "equation"),
    [
        ("2+2", "2+2 = 4"),
        ("What is 12 x 12?", "12 x 12 = 144"),
        ("0.1 + 0.2 - 0.3", "0.1 + 0.2 - 0.3 = 0"),
        ("100/3", "100/3 ≈ 33.3333333333"),
        ("100 - 37", "100 - 37 = 63"),
        ("(10-2)/4", "(10-2)/4 = 2"),
        ("-2^2", "-2^2 = -4"),
        ("2^64", "2^64 = 18,446,744,073,709,551,616"),
        ("2**200", "2**200 ≈ 1.60693804426e+60"),
        ("1,250 × 4", "1250 × 4 = 5,000"),
        ("1,5*3", "1.5*3 = 4.5"),
        ("0,125*8", "0.125*8 = 1"),
        ("15% of 80", "15% of 80 = 12"),
        ("sqrt(2)", "sqrt(2) ≈ 1.41421356237"),
        ("sin(pi)", "sin(pi) = 0"),
        ("24/8=", "24/8 = 3"),
        ("10 km to miles", "10 km ≈ 6.213712 mi"),
        ("convert 5 in in cm", "5 in = 12.7 cm"),
        ("32F to C", "32 °F = 0 °C"),
        ("-40 degrees celsius in °F", "-40 °C = -40 °F"),
        ("1/2 cup in ml", "1/2 US cup ≈ 118.2941 ml"),
        ("1 GiB to bytes", "1 GiB = 1,073,741,824 bytes"),
        ("1500 ms to s", "1500 ms = 1.5 s"),
        ("180 degrees to radians", "180 deg ≈ 3.141593 rad"),
    ],
)
def test_sums_and_conversions(query, equation):
    assert calculate(query) == equation


ORDINARY = [
    *("jaguar", "b-52", "e-3", "c++", "pi", "42", "-5", "3.14", "4x4", "1920x1080", "3-2", "100%"),
    *("2024-01-05", "1/5/2024", "5 / 1 / 2024", "5.1.2024", "9/11", "24/7", "2023/24", "50/50"),
    *("1939-1945", "1939 - 1945", "555-1234", "1-800-555-0199", "(555) 123-4567"),
    *("+1-555-0199", "+44 20 7946 0958", "555 - 123 - 4567"),
    *("2 days in paris", "5 pm in est", "10 things to do", "5 kg to km", "100 usd to eur"),
    "1+" * 400 + "1",
]


@pytest.mark.parametrize(
    "query",
    [
        *ORDINARY,
        *(
            "9**9**9",
            "9^9^9^9",
            "2^-99999",
            "0/0",
            "exp(10^900)",
            "sin(10^900)",
            "1/0",
            "ln(0)",
            "sqrt(-1)",
        ),
        *("(-8)^0.5", "18+", "2(3)", "sqrt()", "sqrt+1", "...+1", "()+1", "7//2", "1e999999+1"),
    ],
)
def test_what_is_no_sum_or_has_no_value_gets_no_answer(query):
    assert calculate(query) is None


def test_ordinary_queries_load_neither_library():
    script = f"""import sys, hearth.search.searcher
from hearth.search.calculator import calculate
for query in {ORDINARY!r}: calculate(query)
print({{"pint", "simpleeval"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_every_spelling_converts_to_another_unit_of_its_kind():
    for spelling, unit in UNITS.items():
        kind = (name for name, one in UNITS.items() if one.measures == unit.measures)
        other = next(name for name in kind if UNITS[name] != unit)
        assert calculate(f"3 {spelling} to {other}").startswith(f"3 {unit.symbol} "), spelling


@given(st.lists(st.sampled_from([*"0129.,+-*/^() e=", "sqrt(", "exp(", "99", "pi", " km to m"])))
def test_any_jumble_gets_an_equation_or_nothing(pieces):
    equation = calculate("".join(pieces))
    assert equation is None or " = " in equation or " ≈ " in equation
