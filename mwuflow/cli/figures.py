"""Numbers for people. A lower bound is rounded down, and an upper bound or a gap up."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

_USUAL_DIGITS = 6
_FLOAT_DIGITS = 17


def in_full(value: int | float) -> str:
    if isinstance(value, float) and value >= 2**53:
        return repr(value)  # all its digits would pass for an exact integer
    return _to_digits(value, _FLOAT_DIGITS, ROUND_FLOOR)


def rounded(value: int | float) -> str:
    return _to_digits(value, _USUAL_DIGITS, ROUND_HALF_EVEN)


def bounds(lower: int | float, upper: int | float, gap: float) -> tuple[str, str]:
    """Both bounds, with enough digits to show the gap between them."""
    digits = max(_USUAL_DIGITS, 3 - math.floor(math.log10(gap))) if gap else _FLOAT_DIGITS
    return _to_digits(lower, digits, ROUND_FLOOR), _to_digits(upper, digits, ROUND_CEILING)


def of(amount: str, unit: str) -> str:
    return f"{amount} {unit}" if unit else amount


def heading(name: str, unit: str) -> str:
    return f"{name}, {unit}" if unit else name


def percent(share: float) -> str:
    return _spelled(Context(2, ROUND_CEILING).create_decimal(str(share)).scaleb(2)) + "%"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms" if seconds < 0.1 else f"{seconds:,.2f} s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _to_digits(value: int | float, digits: int, rounding: str) -> str:
    """At least `digits` significant digits, and never fewer than the whole part has."""
    if isinstance(value, int):
        return f"{Decimal(value):,}"
    if not math.isfinite(value):
        return str(value)
    shortest = Decimal(str(value))
    if shortest.adjusted() < _FLOAT_DIGITS:
        digits = max(digits, shortest.adjusted() + 1)
    return _spelled(Context(digits, rounding).create_decimal(shortest))


def _spelled(number: Decimal) -> str:
    number = number.normalize()
    return f"{number:,f}" if -7 < number.adjusted() < _FLOAT_DIGITS else f"{number:e}"
