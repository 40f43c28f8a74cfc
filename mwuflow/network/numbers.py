"""Arithmetic on capacities that neither wraps nor rounds in the wrong direction.

An array of amounts is one of three kinds: machine integers, float64, or objects (Python integers
of any size, with the float `inf` for an unlimited edge).
"""

import math
from collections.abc import Sequence

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers

EXACT_IN_FLOAT = 2**53
_MANY = 2000  # floats, from which it pays to sum them in bands


def pack(values: Sequence[Number], types: set[type] | None = None) -> Numbers:
    """The fastest kind of array that keeps whole numbers exact. Fractions make it float64."""
    if (types or set(map(type, values))) <= {int}:
        try:
            return np.array(values, np.int64)
        except OverflowError:
            return np.array(values, object)
    boxed = np.array(values, object)
    floats = np.array([v for v in values if type(v) is not int], np.float64)
    if is_whole(floats) and any(type(v) is int and abs(v) > EXACT_IN_FLOAT for v in values):
        return np.array([v if abs(v) == math.inf else int(v) for v in values], object)
    return boxed.astype(np.float64)


def join(parts: Sequence[Numbers]) -> Numbers:
    """Concatenate arrays of any kinds without rounding an integer."""
    kinds = {part.dtype.kind for part in parts}
    if len(kinds) == 1 or all(p.dtype.kind == "f" or _fits_float(p) for p in parts):
        return np.concatenate(parts)
    return pack([value for part in parts for value in part.tolist()])


def _fits_float(integers: Numbers) -> bool:
    return integers.dtype.kind == "i" and integers.max(initial=0) <= EXACT_IN_FLOAT


def narrowed(amounts: Numbers) -> Numbers:
    """Integers of 0 or more, in 32 bits if they fit."""
    fits = amounts.dtype.kind == "i" and amounts.max(initial=0) < 2**31
    return amounts.astype(np.int32, copy=False) if fits else amounts


def assigned(amounts: Numbers, places: Ints, new: Numbers) -> Numbers:
    """A copy with new amounts at these places, of a kind that holds both."""
    both = join([amounts, new])
    both[places] = both[len(amounts) :].copy()
    return both[: len(amounts)]


def less(limits: Numbers, amounts: Numbers) -> Numbers:
    """limits − amounts, where a limit may be infinite and an amount past the range of floats."""
    if limits.dtype.kind == "f" and amounts.dtype.hasobject:
        limits = np.array([x if x == math.inf else int(x) for x in limits.tolist()], object)
    return limits - np.where(limits == math.inf, 0, amounts)


def held_to(amounts: Numbers, most: Number) -> Numbers:
    """No more than `most`, and of its kind: floats, or integers of which two can be added."""
    if isinstance(most, float):
        return np.minimum(amounts, most).astype(float)
    if most < EXACT_IN_FLOAT or (most < 2**62 and amounts.dtype.kind == "i"):
        return np.minimum(amounts, np.array(most)).astype(np.int64)
    return np.array([int(min(x, most)) for x in amounts.ravel().tolist()], object).reshape(
        amounts.shape
    )


def is_whole(values: Numbers) -> bool:
    """Whether every finite value is an integer. A float past 2**53 only looks like one."""
    if values.dtype.kind != "f":
        return True
    for part in (values[:64], values):  # most fractional arrays show it at once
        exact = (part == np.floor(part)) & (np.abs(part) <= EXACT_IN_FLOAT)
        if not (exact | np.isinf(part)).all():
            return False
    return True


def total(values: Numbers, whole: bool = False) -> Number:
    """The correctly rounded sum of floats; the exact sum of integers, and of `whole` floats."""
    if values.dtype.kind == "f" and whole:
        return math.inf if np.isinf(values).any() else total(values.astype(np.int64))
    if values.dtype.kind == "f":
        try:
            return math.fsum(values.tolist() if len(values) < _MANY else _few_terms(values))
        except OverflowError:
            return math.inf
    if values.dtype.kind == "O":
        return math.inf if (values == math.inf).any() else sum(values.tolist())
    if len(values) < 200:
        return sum(values.tolist())
    if values.itemsize < 8:
        return int(values.sum(dtype=np.int64))
    return (int((values >> 32).sum()) << 32) + int((values & 0xFFFFFFFF).sum())


def dot(amounts: Numbers, costs: Numbers) -> Number:
    """Σ amount · cost: exact for integers."""
    used = np.flatnonzero(amounts)
    amount, cost = amounts[used], costs[used]
    if amount.dtype.kind == "f" or not is_whole(cost):
        return total(amount.astype(float) * cost.astype(float))
    cost = cost if cost.dtype.hasobject else cost.astype(np.int64)
    fits = int(amount.max(initial=0)) * int(np.abs(cost).max(initial=1)) < 2**62
    return total(amount.astype(np.int64 if fits else object) * cost)


def _few_terms(values: Numbers) -> list[float]:
    """Floats with exactly the same sum: each holds one band of bits of all the values."""
    terms, rest = [], values
    while len(rest) >= _MANY:
        top = float(max(rest.max(), -rest.min())) * 4 * len(rest)
        if not 0 < top < 1e300:
            break
        offset = math.ldexp(1.5, binary_exponent(top))
        band = rest + offset - offset  # rounded to so coarse a grid that numpy's sum is exact
        terms.append(float(band.sum()))
        rest = np.subtract(rest, band, out=band)
        rest = rest[rest != 0] if len(terms) > 1 else rest
    return terms + rest[rest != 0].tolist()


def relative_gap(lower: Number, upper: Number) -> float:
    """The share of the upper bound that the lower one misses."""
    if upper == math.inf:
        return 1.0
    return (upper - lower) / max(upper, -lower) if upper > lower else 0.0


def binary_exponent(amount: Number) -> int:
    """The least k with amount < 2**k."""
    return amount.bit_length() if isinstance(amount, int) else math.frexp(amount)[1]


def in_units(amount: Number, exponent: int) -> float:
    """amount / 2**exponent, also for integers past the range of floats."""
    if isinstance(amount, int) and exponent > 0:
        return amount / (1 << exponent)
    return math.ldexp(amount, -exponent)


def from_units(units: int, exponent: int, integral: bool) -> Number:
    """units * 2**exponent: an integer where both the problem and the unit are whole."""
    return units << exponent if integral and exponent >= 0 else math.ldexp(units, exponent)


def net_sums(amounts: Numbers, count: int, added: Ints, taken: Ints | None = None) -> Numbers:
    """For each of `count` places, the amounts added to it less those taken from it.

    Integers must not be able to wrap. Finite floats are summed as integers, a band of bits at a
    time, so a huge amount that cancels hides nothing and only the last bits of a sum are rounded.
    """
    sums = np.zeros(count, amounts.dtype)
    if amounts.dtype.kind != "f":
        np.add.at(sums, added, amounts)
        if taken is not None:
            np.subtract.at(sums, taken, amounts)
        return sums
    while largest := float(np.abs(amounts).max(initial=0)):
        shift = max(binary_exponent(largest) - 51 + len(amounts).bit_length(), -1074)
        band = np.ldexp(amounts, -shift).astype(np.int64)
        sums += np.ldexp(net_sums(band, count, added, taken), shift)
        amounts = amounts - np.ldexp(band, shift)
        left = amounts != 0
        amounts, added, taken = amounts[left], added[left], None if taken is None else taken[left]
    return sums
