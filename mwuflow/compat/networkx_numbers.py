"""Capacities as networkx reads them: any Python number, and none at all unless it is positive."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from mwuflow.arrays import Number, Numbers
from mwuflow.network.numbers import EXACT_IN_FLOAT, pack


class Capacities:
    """The caller's numbers as the solver's `amounts`, and the way back to the caller's type."""

    def __init__(self, values: list[Any], cutoff: Any = None) -> None:
        kinds = set(map(type, values))
        if not kinds <= {int, float}:
            values = list(map(_plain, values))
            kinds = set(map(type, values))
        self.values = values
        cutoff = math.inf if cutoff is None else max(_plain(cutoff), 0)
        self._denominator = 1
        self._kind: type = int
        if kinds <= {int, float} and isinstance(cutoff, int | float):
            self.cutoff: Number = cutoff
            if self._read_unscaled(kinds):
                return
        self._kind = Decimal if Decimal in kinds and Fraction not in kinds else Fraction
        numbers = (*values, cutoff)
        exact: list[Any] = [v if v == math.inf else Fraction(v if v > 0 else 0) for v in numbers]
        self._denominator = math.lcm(*(v.denominator for v in exact if v != math.inf))
        *whole, self.cutoff = (v if v == math.inf else int(v * self._denominator) for v in exact)
        self.amounts = pack(whole)

    def _read_unscaled(self, kinds: set[type]) -> bool:
        """Returns False where floats would round one of the integers."""
        values = self.values
        if float not in kinds:
            try:
                self.amounts = np.maximum(np.fromiter(values, np.int64, len(values)), 0)
            except OverflowError:
                self.amounts = np.maximum(np.array(values, object), 0)
            return self.cutoff == math.inf or self.cutoff % 1 == 0 or self._fits_floats()
        if int in kinds and any(type(v) is int and abs(v) > EXACT_IN_FLOAT for v in values):
            return False
        self.amounts = np.fmax(np.array(values, np.float64), 0)
        if any(type(v) is float and v != math.inf for v in values):
            self._kind = float
        return True

    def _fits_floats(self) -> bool:
        return bool(self.amounts.max(initial=0) <= EXACT_IN_FLOAT)

    def number(self, amount: Number) -> Any:
        if self._kind is int:
            return amount
        if self._kind is float:
            return float(amount)
        whole, rest = divmod(amount, self._denominator)
        return self._kind(amount) / self._denominator if rest else whole

    def numbers(self, amounts: Numbers) -> list[Any]:
        if self._kind is float:
            return amounts.astype(np.float64, copy=False).tolist()
        return amounts.tolist() if self._kind is int else list(map(self.number, amounts.tolist()))


def _plain(value: Any) -> Any:
    if value is None:  # hides the edge
        return 0
    if isinstance(value, np.datetime64 | np.timedelta64):  # whose `item` may be an integer
        raise TypeError(f"a capacity must be a number, not {value!r}")
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Fraction | Decimal):
        return value
    if isinstance(value, int):
        return int(value)
    if isinstance(value, str | bytes) or not hasattr(value, "__float__"):
        raise TypeError(f"a capacity must be a number, not {value!r:.80}")
    return float(value)
