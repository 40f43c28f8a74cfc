"""The checks that every kind of answer passes: its arrays, its two bounds, and how it ended."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, get_args

import numpy as np

from mwuflow.arrays import Number, Numbers
from mwuflow.errors import CertificateError
from mwuflow.watch import StopReason

TOLERANCE = 1e-9  # of the value, for answers in floating point; integers get none


def check_array(array: Any, name: str, kinds: str, length: int | None, of: str = "") -> Numbers:
    """A plain array, since a mask or a wider float could hide something from the checks."""
    if type(array) is not np.ndarray or array.dtype.kind not in kinds or array.itemsize > 8:
        raise CertificateError(f"{name} is not a plain array of the right type")
    if array.ndim != 1 or length not in (None, len(array)):
        raise CertificateError(f"{name} has another number of {of} than the graph")
    return array


@contextmanager
def check_bounds(
    result: Any, rounded: bool, may_be_negative: bool = False
) -> Iterator[tuple[Number, Number]]:
    """Yields both bounds as Python numbers. Once the block has proved them, checks the rest."""
    value, upper, eps = map(_plain, (result.value, result.upper_bound, result.eps))
    if not (-math.inf < value < math.inf and (value >= 0 or may_be_negative)):
        raise CertificateError(f"the value {result.value} is not an amount")
    if not 0 <= eps < 1:
        raise CertificateError(f"eps is {result.eps}, but must be 0 or more and below 1")
    if result.stopped not in (None, *get_args(StopReason)) or not _plain(result.rounds) >= 0:
        raise CertificateError(f"no run ends as {result.stopped!r} after {result.rounds} rounds")
    yield value, upper
    if not value <= upper:
        raise CertificateError(f"the value {value} is above the upper bound {result.upper_bound}")
    tolerance = TOLERANCE if rounded else eps * 1e-15
    if result.stopped is None and not _within(value, upper, Fraction(eps) + Fraction(tolerance)):
        raise CertificateError(f"the gap is {result.gap:.3g}, not within eps = {eps}")
    for step in result.history:
        if not fit(step, value, upper):
            raise CertificateError(f"the bounds after round {step.rounds} contradict the answer")


def fit(earlier: Any, value: Number, upper: Number) -> bool:
    """Whether earlier bounds can hold beside these."""
    low, high = _plain(earlier.value), _plain(earlier.upper_bound)
    return _within(upper, low, TOLERANCE) and _within(high, value, TOLERANCE)


def _plain(number: Any) -> Number:
    """Python compares its own integers and floats exactly. Anything else fails every test."""
    number = number.item() if isinstance(number, np.generic) else number
    return number if type(number) in (int, float) else math.nan


def _within(low: Number, high: Number, share: Fraction | float) -> bool:
    """Whether low ≥ (1 − share) · high, without rounding."""
    if low >= high or not 0 <= low < high < math.inf:
        return low >= high
    return Fraction(low) >= (1 - Fraction(share)) * Fraction(high)
