"""Attribute columns, and reading them as numbers.

A column has one value for each edge or node. It is a numeric array (masked where values are
missing), or a sequence of numbers, text and None.
"""

import math
import numbers
import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Number, Numbers
from mwuflow.errors import InputError
from mwuflow.network.numbers import pack

Column = Numbers | Sequence[Any]

# Attributes that name or draw a thing. They are amounts only when the user asks for them.
_STRUCTURAL = {"id", "source", "target", "key", "label", "graphics", "root_index"}
_INTEGER = re.compile(r"[+-]?[0-9]+")
_REAL = re.compile(r"[+-]?(?:([0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf|infinity|nan)", re.I)


class NumericColumn(NamedTuple):
    values: Numbers  # 0 where missing
    missing: Bools | None  # None when every row has a value


class NotANumber(ValueError):
    """A column holds something that cannot be an amount."""

    def __init__(self, row: int, value: object) -> None:
        super().__init__(row, value)
        self.row, self.value = row, value


class AmbiguousNumber(InputError):
    """A column holds numbers, but one such as 1,000 could be read in two ways."""


class LazyColumn(Sequence[Any]):
    """A column that is kept as it was stored, and knows how to read itself as numbers."""

    @abstractmethod
    def numeric(self) -> NumericColumn: ...


def parse_number(text: str) -> Number:
    """An exact integer or a float. Raises ValueError, also where a float would be 0 or inf."""
    text = text.strip()
    if _INTEGER.fullmatch(text):
        return int(text)
    match = _REAL.fullmatch(text)
    if not match:
        raise ValueError(f"{text!r} is not a number")
    value, digits = float(text), match[1]
    if digits and (math.isinf(value) or (value == 0 and digits.strip("0."))):
        raise ValueError(f"{text!r} is outside the range of floating-point numbers")
    return value


def as_number(value: object) -> Number:
    """Any real number, or text that spells one, as an int or a float."""
    if isinstance(value, str):
        return parse_number(value)
    if isinstance(value, numbers.Integral | np.bool_):
        return int(value)
    if isinstance(value, Fraction):
        whole = value.denominator == 1
        return value.numerator if whole else as_number(Decimal(value.numerator) / value.denominator)
    if isinstance(value, Decimal):
        return parse_number(str(value))
    if isinstance(value, numbers.Real):
        return float(value)
    raise ValueError(f"{value!r} is not a number")


def cells(column: Column) -> Sequence[Any]:
    """The column as plain Python values, with None for a gap."""
    return column.tolist() if isinstance(column, np.ndarray) else column


def numeric(column: Column) -> NumericColumn:
    """The column as numbers. Raises NotANumber at the first value that is none."""
    if isinstance(column, LazyColumn):
        return column.numeric()
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        mask = np.ma.getmaskarray(column) if np.ma.is_masked(column) else None
        return NumericColumn(_widened(np.ma.filled(column, 0)), mask)
    values = cells(column)
    if (kinds := set(map(type, values))) <= {int, float}:
        floats = kinds == {float}
        return NumericColumn(np.array(values, float) if floats else pack(values, kinds), None)
    parsed: list[Number] = [0] * len(values)
    missing = np.zeros(len(values), bool)
    for row, value in enumerate(values):
        if value is None or (isinstance(value, str) and not value.strip()):
            missing[row] = True
            continue
        try:
            parsed[row] = as_number(value)
        except ValueError:
            raise NotANumber(row, value) from None
    return NumericColumn(pack(parsed), missing if missing.any() else None)


def _widened(values: Numbers) -> Numbers:
    if values.dtype.kind == "f":
        return np.ascontiguousarray(values, np.float64)
    if values.dtype == np.uint64 and values.max(initial=0) >= 2**63:
        return values.astype(object)
    return np.ascontiguousarray(values, np.int32 if values.dtype == np.int32 else np.int64)


def numeric_names(attributes: Mapping[str, Column]) -> list[str]:
    """The attributes that hold at least one number, and nothing else but gaps."""
    candidates = (name for name in attributes if name not in _STRUCTURAL)
    return [name for name in candidates if _holds_numbers(attributes[name])]


def _holds_numbers(column: Column) -> bool:
    try:
        values, missing = numeric(column)
    except NotANumber:
        return False
    except (OverflowError, AmbiguousNumber):  # numbers, though they make no one array
        return True
    return len(values) > 0 and (missing is None or not missing.all())


class SoleNumber(dict[str, Column]):
    """The attributes of a format that gives each edge one number and no name for it."""

    NAMES = ("capacity", "weight")  # either one means that number


class RowColumns(Mapping[str, Column]):
    """One dict for each edge or node, seen as columns. Only columns in use are gathered."""

    def __init__(self, rows: Sequence[Mapping[Any, Any]]) -> None:
        self._rows = rows

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            raise KeyError(name)
        return list(map(methodcaller("get", name), self._rows))

    def __contains__(self, name: object) -> bool:
        return any(name in row for row in self._rows)

    def __iter__(self) -> Iterator[str]:
        return iter({name: None for row in self._rows for name in row})

    def __len__(self) -> int:
        return sum(1 for _ in self)


def spellings(name: str, known: Iterable[str]) -> list[str]:
    """The known names that differ from `name` in letter case or outer spaces at most."""
    wanted = str(name).strip().casefold()
    return [other for other in known if str(other).strip().casefold() == wanted]
