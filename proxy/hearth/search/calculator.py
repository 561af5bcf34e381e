"""Sums and unit conversions, worked out on the device.

Patterns decide whether a query is one, so an ordinary search loads neither library.
"""

import ast
import math
import operator
import re
from collections.abc import Callable
from decimal import Context, Decimal, DivisionByZero, Overflow, Underflow, localcontext
from functools import cache
from typing import TYPE_CHECKING, Any

from hearth.search.units import UNITS

if TYPE_CHECKING:
    from pint import UnitRegistry

_MAX_LENGTH = 120
# Fixed precision and range make every operation cheap: 9^9^9 overflows at once.
_ARITHMETIC = Context(prec=50, Emin=-999, Emax=999, traps=[DivisionByZero, Overflow, Underflow])
_WHOLE_DIGITS, _SUM_DIGITS, _CONVERSION_DIGITS = 30, 12, 7


def _through_float(function: Callable[[Decimal], float]) -> Callable[[Decimal], Decimal]:
    """Rounded, so that sin(pi) is 0."""
    return lambda number: Decimal(f"{function(number):.15f}")


_FUNCTIONS = {
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "ln": Decimal.ln,
    "log": Decimal.log10,
    "sin": _through_float(math.sin),
    "cos": _through_float(math.cos),
}
_CONSTANTS = {"pi": Decimal("3.1415926535897932384626433832795"), "e": Decimal(1).exp(_ARITHMETIC)}
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.USub: operator.neg,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_IN_PYTHON = {" x ": "*", "×": "*", "÷": "/", "^": "**", "% of ": "/100*", "π": "pi"}

_SUM = re.compile(rf"(?:[0-9.+\-*/() ]|{'|'.join([*_FUNCTIONS, *_CONSTANTS])})+")
_HAS_OPERATION = re.compile(r"[\w)] ?[-+*/]|[a-z] ?\(")
_YEAR, _DAY = r"(?:1[5-9]|20)\d\d", r"(?:[012]?\d|3[01])"
_SOMETHING_ELSE = re.compile(
    rf"""[\w.-]+                                     # 555-1234, 2024-01-05, 3-2
       | \+.* | \(\d+\)[\d\ -]+ | \d{{3}}\ -\ \d{{3}}\ -\ \d{{4}}  # other phone numbers
       | \d+(?:[-/]\d+){{2,}}                        # 1/5/2024
       | {_DAY}\ [-/]\ {_DAY}\ [-/]\ {_YEAR}
       | {_DAY}/{_DAY} | {_DAY}/{_YEAR} | {_YEAR}/\d\d?  # 9/11, 24/7, 5/2024, 2023/24
       | {_YEAR}\ ?[-/]\ ?{_YEAR} | 50/50""",
    re.VERBOSE,
)
_CONVERSION = re.compile(
    r"(?:convert )?(?P<amount>-?[0-9]*\.?[0-9]+)(?:/(?P<divisor>[1-9][0-9]*))? ?"
    r"(?P<source>\D.*?) (?:to|in|into|as) (?P<target>.+)"
)
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")


def calculate(query: str) -> str | None:
    """An equation such as "2 + 2 = 4", if the query is a sum or a conversion."""
    if len(query) > _MAX_LENGTH:
        return None
    text = query.lower().replace("−", "-").removeprefix("what is ").rstrip("? ")
    # A comma that does not group thousands is a decimal one. The answer shows how it was read.
    text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text).replace(",", ".")
    question = text.rstrip("= ")
    return _conversion(question) or _sum(question, insisted=text.endswith("="))


def _sum(question: str, *, insisted: bool) -> str | None:
    expression = question
    for typed, spelling in _IN_PYTHON.items():
        expression = expression.replace(typed, spelling)
    if not (_SUM.fullmatch(expression) and _HAS_OPERATION.search(expression)):
        return None
    if _SOMETHING_ELSE.fullmatch(question) and not insisted:
        return None

    from simpleeval import InvalidExpression, SimpleEval

    evaluator = SimpleEval(_OPERATORS, _FUNCTIONS, _CONSTANTS)
    evaluator.nodes[ast.Constant] = lambda node: Decimal(str(node.value))
    try:
        with localcontext(_ARITHMETIC):
            value = +evaluator.eval(expression)
    except (InvalidExpression, SyntaxError, ArithmeticError, TypeError, ValueError):
        return None
    return f"{question} {_equals(value, _SUM_DIGITS)}" if value.is_finite() else None


def _conversion(question: str) -> str | None:
    if not (asked := _CONVERSION.fullmatch(question)):
        return None
    source, target = (
        UNITS.get(re.sub(r"^(?:degrees? |° ?)", "", name.strip()))
        for name in (asked["source"], asked["target"])
    )
    if not (source and target) or source == target or source.measures != target.measures:
        return None
    amount = float(asked["amount"]) / int(asked["divisor"] or 1)
    value = _registry().convert(amount, source.name, target.name)
    if source.measures == "temperature":  # offsets leave rounding error in place of zero
        value = round(value, 9)
    typed = "/".join(filter(None, asked.group("amount", "divisor")))
    result = _equals(Decimal(f"{value:.14g}"), _CONVERSION_DIGITS)
    return f"{typed} {source.symbol} {result} {target.symbol}"


@cache
def _registry() -> "UnitRegistry[Any]":
    from pint import UnitRegistry

    return UnitRegistry()


def _equals(value: Decimal, digits: int) -> str:
    """As "= 1,024" or "≈ 0.333". Only decimals are rounded, unless the number is huge."""
    whole_digits = value.adjusted() + 1
    is_plain = -9 < whole_digits <= _WHOLE_DIGITS or not value
    precision = max(digits, whole_digits) if is_plain else digits
    shown = Context(prec=precision).normalize(value) or Decimal(0)
    return f"{'=' if shown == value else '≈'} {shown:{',f' if is_plain else 'e'}}"
