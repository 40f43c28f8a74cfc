"""Stretches of a text, read as words or as exact numbers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Ints, Numbers
from mwuflow.compiled.kernel import scanner
from mwuflow.formats.text import MINUS, NINE, POINT, ZERO, Text
from mwuflow.network.columns import parse_number
from mwuflow.network.numbers import join, pack

_INTEGER, _DECIMAL, _OTHER = range(3)
_INT64_DIGITS = 18
_DECIMAL_DIGITS = 300  # with no more, and no exponent, a float neither overflows nor vanishes
_BATCH = 1 << 16


class Fields(NamedTuple):
    """Field i is `text.data[start[i] : end[i]]`, and is not empty."""

    text: Text
    start: Ints  # int32, like end
    end: Ints

    def line(self, row: int) -> int:
        return self.text.line_at(self.start[row])

    def words(self) -> Iterator[str]:
        data = self.text.data
        for first in range(0, len(self.start), _BATCH):
            batch = slice(first, first + _BATCH)
            spans = zip(self.start[batch].tolist(), self.end[batch].tolist(), strict=True)
            yield from [data[start:end].decode() for start, end in spans]

    def numbers(self) -> Numbers | None:
        """The fields as one array, or None if some field is no number."""
        integers = np.empty(len(self.start), np.int64)
        shape = np.empty(len(self.start), np.uint8)
        _read_integers(self.text.codes, self.start, self.end, integers, shape)
        if not shape.any():
            return integers
        rows = [np.flatnonzero(shape == kind) for kind in (_INTEGER, _DECIMAL, _OTHER)]
        try:
            others = pack(list(map(parse_number, self._only(rows[_OTHER]).words())))
            decimals = np.fromiter(map(float, self._only(rows[_DECIMAL]).words()), np.float64)
            grouped = join([integers[rows[_INTEGER]], decimals, others])
        except (ValueError, OverflowError):
            return None
        values = np.empty_like(grouped)
        values[np.concatenate(rows)] = grouped
        return values

    def _only(self, rows: Ints) -> "Fields":
        return Fields(self.text, self.start[rows], self.end[rows])


@scanner
def _read_integers(codes: Ints, start: Ints, end: Ints, integers: Ints, shape: Ints) -> None:
    """Note the shape of each field, and the value of those that are short integers."""
    for row in range(start.size):
        negative = codes[start[row]] == MINUS
        value = digits = points = strays = 0
        for at in range(start[row] + (1 if negative else 0), end[row]):
            code = int(codes[at])
            if ZERO <= code <= NINE:
                digits += 1
                if digits <= _INT64_DIGITS:
                    value = 10 * value + (code - ZERO)
            elif code == POINT:
                points += 1
            else:
                strays += 1
                break
        integers[row] = -value if negative else value
        if strays == 0 and points == 0 and 0 < digits <= _INT64_DIGITS:
            shape[row] = _INTEGER
        elif strays == 0 and points == 1 and 0 < digits <= _DECIMAL_DIGITS:
            shape[row] = _DECIMAL
        else:
            shape[row] = _OTHER
