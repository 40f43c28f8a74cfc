from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwuflow.cli import figures

amounts = st.floats(0, allow_infinity=False) | st.integers(0, 10**40)


def read_back(text):
    return Fraction(text.replace(",", "").removesuffix("%"))


@given(amounts, st.floats(0, 1))
def test_rounding_never_overstates_a_bound_or_understates_a_gap(amount, gap):
    lower, upper = map(read_back, figures.bounds(amount, amount, gap))
    assert lower <= Fraction(str(amount)) <= upper
    assert upper - lower <= upper / 10**5
    assert read_back(figures.percent(gap)) >= 100 * Fraction(str(gap))


@pytest.mark.parametrize(
    ("lower", "upper", "gap", "expected"),
    [
        (9.9999999, 10.0000001, 0.01, ("9.99999", "10.0001")),
        (2.3, 2.3, 0, ("2.3", "2.3")),
        (40154999999.7, 40155000000, 0.01, ("40,154,999,999", "40,155,000,000")),
        (0.99999999912345, 1.0, 9e-10, ("0.9999999991234", "1")),
        (1e-300, float("inf"), 1, ("1e-300", "inf")),
        (0, 2**64 + 1, 1, ("0", "18,446,744,073,709,551,617")),
    ],
)
def test_bounds_are_readable(lower, upper, gap, expected):
    assert figures.bounds(lower, upper, gap) == expected


def test_percentages_have_two_digits():
    assert list(map(figures.percent, [0.0, 0.00991, 0.0034, 1.0])) == ["0%", "1%", "0.34%", "100%"]
