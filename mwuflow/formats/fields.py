"""Stretches of a text, read as words or as exact numbers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints, Number, Numbers
from mwuflow.compiled.kernel import scanner
from mwuflow.errors import InputError
from mwuflow.formats.text import MINUS, NINE, POINT, ZERO, Text
from mwuflow.network.columns import AmbiguousNumber, Column, Words, parse_number
from mwuflow.network.numbers import join, pack

_SHAPES = _INTEGER, _SHORT_DECIMAL, _LONG_DECIMAL, _OTHER = range(4)
_INT64_DIGITS = 18
_SHORT_DIGITS = 15  # these are exact in a float, so one division rounds correctly
_LONG_DIGITS = 300  # with no more, and no exponent, a float neither overflows nor vanishes
_POWERS_OF_TEN = 10 ** np.arange(_SHORT_DIGITS + 1)
_BATCH = 1 << 16
_FEW = 16  # fields that are read sooner one by one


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
        try:
            few = len(self.start) < _FEW
            return pack(list(map(parse_number, self.words()))) if few else self._many_numbers()
        except (ValueError, OverflowError):
            return None

    def _many_numbers(self) -> Numbers:
        shape, digits, places = self._digits()
        if not shape.any():
            return digits
        rows = integer, short, long, other = [np.flatnonzero(shape == kind) for kind in _SHAPES]
        grouped = join(
            [
                digits[integer],
                digits[short] / _POWERS_OF_TEN[places[short]],
                np.fromiter(map(float, self.only(long).words()), np.float64),
                pack(list(map(parse_number, self.only(other).words()))),
            ]
        )
        values = np.empty_like(grouped)
        values[np.concatenate(rows)] = grouped
        return values

    def column(self) -> Column:
        """The fields as numbers if all are, and otherwise as words."""
        if (numbers := self.numbers()) is None:
            return list(self.words())
        return Words(numbers.tolist(), fault) if (fault := self.cut_short()) else numbers

    def cut_short(self) -> InputError | None:
        """The error if the file stops in the last field: 25 may be what is left of 2500."""
        text, at_end = self.text, self.end[-1:].tolist() == [len(self.text.data) - 1]
        if not (text.ends_mid_line and at_end and text.data[-2] in b"0123456789."):
            return None
        cause = "the file ends in a number with no line end, so the number may be cut short"
        advice = "fetch the file again or, if it is whole, add a line end"
        return AmbiguousNumber(f"{cause}: {advice}", text.file, self.line(-1))

    def amounts(self, meaning: str) -> Numbers:
        """The fields as numbers. `meaning` is what the error calls one."""
        if (numbers := self.numbers()) is None:
            row = int(np.argmax([number_or_word(word) == word for word in self.words()]))
            raise self._error(row, f"{meaning}: write a number like 2.5")
        return numbers

    def plain_integers(self) -> Ints | None:
        """The fields as integers, if that loses nothing of their spelling, as it would in 007."""
        shape, digits, _ = self._digits()
        codes = self.text.codes
        padded = codes[self.start + (codes[self.start] == MINUS)] == ZERO
        return None if shape.any() or (self.end[padded] - self.start[padded] > 1).any() else digits

    def whole_numbers(self, meaning: str) -> Ints:
        """The fields as integers from 0 up. `meaning` is what the error calls one."""
        shape, digits, _ = self._digits()
        if (wrong := (shape != _INTEGER) | (digits < 0)).any():
            advice = f"write a whole number of up to {_INT64_DIGITS} digits, with no sign"
            raise self._error(int(wrong.argmax()), f"{meaning}: {advice}")
        return digits

    def node_indices(self, nodes: int) -> Ints:
        """Nodes that are numbered from 1, as counted from 0."""
        numbers = self.whole_numbers("a node number")
        if (outside := (numbers < 1) | (numbers > nodes)).any():
            advice = f"nodes are numbered from 1 to {nodes:,}. Correct it or the declared count"
            raise self._error(int(outside.argmax()), f"in range: {advice}")
        return numbers.astype(np.int32) - 1

    def _error(self, row: int, what: str) -> InputError:
        word = self.text.data[self.start[row] : self.end[row]].decode()
        return self.text.error(f"{word[:40]!r} is not {what}", self.start[row])

    def only(self, rows: Ints | Bools) -> "Fields":
        return Fields(self.text, self.start[rows], self.end[rows])

    def _digits(self) -> tuple[Ints, Ints, Ints]:
        digits = np.empty(len(self.start), np.int64)
        shape, places = np.empty((2, len(self.start)), np.uint8)
        _read_digits(self.text.codes, self.start, self.end, shape, digits, places)
        return shape, digits, places


def number_or_word(word: str) -> Number | str:
    try:
        return parse_number(word)
    except ValueError:
        return word


@scanner
def _read_digits(
    codes: Ints, start: Ints, end: Ints, shape: Ints, digits: Ints, places: Ints
) -> None:
    """Note each field's shape. An integer or a short decimal is `digits / 10**places`."""
    for row in range(start.size):
        negative = codes[start[row]] == MINUS
        value = count = points = before_point = strays = 0
        for at in range(start[row] + (1 if negative else 0), end[row]):
            code = int(codes[at])
            if ZERO <= code <= NINE:
                count += 1
                if count <= _INT64_DIGITS:
                    value = 10 * value + (code - ZERO)
            elif code == POINT:
                points, before_point = points + 1, count
            else:
                strays += 1
                break
        digits[row] = -value if negative else value
        if strays or points > 1 or not 0 < count <= (_LONG_DIGITS if points else _INT64_DIGITS):
            shape[row] = _OTHER
        elif points == 0:
            shape[row] = _INTEGER
        elif count <= _SHORT_DIGITS:
            shape[row], places[row] = _SHORT_DECIMAL, count - before_point
        else:
            shape[row] = _LONG_DECIMAL
