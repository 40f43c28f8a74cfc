"""Attribute columns, and reading them as numbers.

A column has one value for each edge or node. It is a numeric array (masked where values are
missing), or a sequence of numbers, text and None.
"""

import math
import numbers
import re
from collections import ChainMap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from operator import methodcaller
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from mwuflow.arrays import Bools, Ints, Number, Numbers
from mwuflow.errors import InputError
from mwuflow.network.numbers import pack

Column = Numbers | Sequence[Any]

# The one grammar for numbers. It has no anchors or groups, and suits both `re` and Arrow's RE2.
NUMBER = r"[+-]?(?i:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf(?:inity)?|nan)"
_NUMBER = re.compile(NUMBER)
_COMMA = re.compile(r",(?![0-9]{3}\b)")  # between the pieces of a list, which [1,000] is not
# Whatever starts as a number may be an amount: 1.000,5, $5, EUR 5, 2x400, 500 m3/h or ['3', '2'].
_STARTS_AS_NUMBER = re.compile(r"^(?:[A-Z]{3} )?[\s\['$€£¥<>≤≥=~≈+−.,-]*[0-9]")
_BARE_NUMBER = re.compile(r"\s*[0-9]+(?:[.,][0-9]*)?\s*")
_DATE_TIME_OR_RANK = re.compile(
    r"^\s*[0-9]+(?:[-/.][0-9]{1,2}[-/.][0-9]|[ -][A-Z][a-z]{2,8}[ -][0-9]{2}|:[0-9]{2}"
    r"|(?:st|nd|rd|th)\b)"
)
# Attributes that name, direct or draw a thing. They are amounts only when the user asks for them.
_STRUCTURAL = {"id", "key", "name", "source", "target", "directed", "graphics", "root_index"}


class NumericColumn(NamedTuple):
    values: Numbers  # 0 where missing
    missing: Bools | None  # None when every row has a value


class NotANumber(InputError):
    """A column holds something that cannot be an amount."""

    def __init__(self, row: int, value: object) -> None:
        super().__init__(f"{value!r:.80} is not a usable number")
        self.row, self.value = self.args = row, value


class AmbiguousNumber(InputError):
    """A column holds numbers, but one such as 1,000 could be read in two ways."""


class Words(list[Any]):
    """A column of text, and the error that its reader holds back until it is used as numbers."""

    def __init__(self, cells: Iterable[Any], fault: InputError) -> None:
        super().__init__(cells)
        self.fault = fault


class PieceColumn(list[Any]):
    """A column in which a list gives the pieces of one edge, as OSMnx merges those of a street.

    In other columns a list is no number: in GML it is a key that was repeated.
    """


def with_pieces(columns: Mapping[str, Column]) -> dict[str, Column]:
    return {name: PieceColumn(c) if type(c) is list else c for name, c in columns.items()}


def parse_number(text: str) -> Number:
    """An exact integer or a float. Raises ValueError, also where a float would be 0 or inf."""
    text = text.strip()
    if not _NUMBER.fullmatch(text):
        raise ValueError(f"{text!r} is not a number")
    if text.lstrip("+-").isdigit():
        return int(text)
    value = float(text)
    if (value == 0 or math.isinf(value)) and re.match(r"[+-]?[0.]*+[1-9]", text):
        raise ValueError(f"{text!r} is outside the range of floating-point numbers")
    return value


def as_number(value: object) -> Number:
    """Any real number, or text that spells one, as an int or a float.

    Text such as "['3', '2']" is how OSMnx saves the pieces of a street, of which the least counts.
    """
    if isinstance(value, str):
        text = value.strip()
        if text.startswith("[") and text.endswith("]"):
            return _least([parse_number(piece.strip(" '\"")) for piece in _COMMA.split(text[1:-1])])
        return parse_number(text)
    if not isinstance(value, numbers.Real | Decimal | np.bool_) or type(value) is np.timedelta64:
        raise ValueError(f"{value!r} is not a number")  # numpy counts a duration as an integer
    if isinstance(value, numbers.Integral | np.bool_):
        return int(value)
    if isinstance(value, Fraction):
        whole = value.denominator == 1
        return value.numerator if whole else as_number(Decimal(value.numerator) / value.denominator)
    return parse_number(str(value)) if isinstance(value, Decimal) else float(value)


def _least(pieces: list[Number]) -> Number:
    return math.nan if any(piece != piece for piece in pieces) else min(pieces)


def cells(column: Column) -> Sequence[Any]:
    """The column as plain Python values, with None for a gap."""
    if not isinstance(column, np.ndarray):
        return column
    return list(column) if column.dtype.kind in "mM" else column.tolist()  # which makes times ints


def numeric(column: Column) -> NumericColumn:
    """The column as numbers. Raises NotANumber at the first value that is none."""
    if isinstance(column, Words):
        raise column.fault
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        if has_mask(column):
            return NumericColumn(_widened(np.ma.filled(column, 0)), np.ma.getmaskarray(column))
        return NumericColumn(_widened(np.asarray(column)), None)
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
            pieces = isinstance(value, list) and isinstance(column, PieceColumn | np.ndarray)
            parsed[row] = _least(list(map(as_number, value))) if pieces else as_number(value)
        except ValueError:
            raise NotANumber(row, value) from None
    return NumericColumn(pack(parsed), missing if missing.any() else None)


def has_mask(array: Any) -> bool:
    return type(array) is not np.ndarray and np.ma.is_masked(array)


def _widened(values: Numbers) -> Numbers:
    if values.dtype.kind == "f":
        return np.ascontiguousarray(values, np.float64)
    if values.dtype == np.uint64 and values.max(initial=0) >= 2**63:
        return values.astype(object)
    return np.ascontiguousarray(values, np.int32 if values.dtype == np.int32 else np.int64)


def numeric_names(attributes: Mapping[str, Column]) -> list[str]:
    """The attributes that hold numbers, if only in part."""
    candidates = (name for name in attributes if _folded(name) not in _STRUCTURAL)
    return [name for name in candidates if _holds_numbers(name, present(attributes, name))]


def _holds_numbers(name: str, column: Column) -> bool:
    if _folded(name) == "label" and not isinstance(column, np.ndarray | Words):
        return False  # typed as text, as in a graph file
    try:
        values, missing = numeric(column)
    except NotANumber:
        texts = set(map(_spelling, column))
        is_name = re.search(r"(^|[ _])(label|name|(uu|gu)?id)$", _folded(name))  # like "1 (pp) 2"
        strict = is_name or any(map(_DATE_TIME_OR_RANK.match, texts))
        return any(map(_BARE_NUMBER.fullmatch if strict else _STARTS_AS_NUMBER.match, texts))
    except (OverflowError, AmbiguousNumber):  # numbers, though they make no one array
        return True
    return len(values) > 0 and (missing is None or not missing.all())


def _spelling(value: object) -> str:
    spelt = isinstance(value, str | numbers.Number | list) and type(value) is not np.timedelta64
    return str(value) if spelt else ""


class SoleNumber(dict[str, Column]):
    """The attributes of a format that gives each edge one number and no name for it."""

    NAMES = ("capacity", "weight")  # either one means that number


class Entries(NamedTuple):
    """The values of one attribute, without the rows that lack it."""

    rows: Ints | None  # ascending; None when there is a value for each row
    values: Column


class LazyColumns(Mapping[str, Column]):
    """Columns that are gathered on first use, since most attributes are never looked at.

    Both functions must pickle. `present` spares a survey the gaps of many rare attributes.
    """

    def __init__(
        self, length: int, names: Collection[str], gather: Callable[[str], Entries]
    ) -> None:
        self._length, self._names, self._gather = length, names, gather
        self._made: dict[str, Column] = {}

    def __getitem__(self, name: str) -> Column:
        if name not in self._made and name in self._names:
            self._made[name] = _spread(*self._gather(name), self._length)
        return self._made[name]

    def __repr__(self) -> str:
        return f"<Columns {list(islice(self, 30))}>"

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def entries(attributes: Mapping[str, Column], name: str) -> Entries:
    """A column's values, maybe without its gaps, in time that grows with their number alone."""
    if isinstance(attributes, LazyColumns) and name not in attributes._made:
        return attributes._gather(name)
    return Entries(None, attributes[name])


def present(attributes: Mapping[str, Column], name: str) -> Column:
    return entries(attributes, name).values


def edge_dicts(attributes: Mapping[str, Column], length: int) -> list[dict[str, Any]]:
    """Each row's attributes, without its gaps."""
    if isinstance(attributes, ChainMap):
        layers = [edge_dicts(layer, length) for layer in attributes.maps]
        return [dict(ChainMap(*row)) for row in zip(*layers, strict=True)]
    dicts: list[dict[str, Any]] = [{} for _ in range(length)]
    for name in attributes:
        rows, column = entries(attributes, name)
        places = range(length) if rows is None else rows.tolist()
        for row, value in zip(places, cells(column), strict=True):
            if value is not None or rows is not None:
                dicts[row][name] = value
    return dicts


def _spread(rows: Ints | None, values: Column, length: int) -> Column:
    if rows is None or len(rows) == length:
        return values
    if isinstance(values, np.ndarray) and values.dtype != object:
        masked = np.ma.array(np.zeros(length, values.dtype), mask=True)
        masked[rows] = values
        return masked
    column: list[Any] = [None] * length
    for row, value in zip(rows.tolist(), cells(values), strict=True):
        column[row] = value
    return PieceColumn(column) if isinstance(values, PieceColumn) else column


def row_columns(rows: Sequence[Mapping[Any, Any]]) -> LazyColumns:
    """One dict for each edge or node, seen as columns."""
    keys = _Keys(rows)
    return LazyColumns(len(rows), keys, keys.gather)


class _Keys(Collection[str]):
    """The keys of many dicts. Looking one up does not list them all."""

    def __init__(self, rows: Sequence[Mapping[Any, Any]]) -> None:
        self._rows = rows
        self._owners: dict[str, list[int]] | None = None

    def gather(self, name: str) -> Entries:
        if self._owners is None:
            return Entries(None, PieceColumn(map(methodcaller("get", name), self._rows)))
        owners = self._owners[name]
        return Entries(np.array(owners), PieceColumn(self._rows[row][name] for row in owners))

    def __contains__(self, name: object) -> bool:
        if self._owners is None:
            return any(name in row for row in self._rows)
        return name in self._owners

    def __iter__(self) -> Iterator[str]:
        if self._owners is None:
            owners: dict[str, list[int]] = {}
            for place, row in enumerate(self._rows):
                for name in row:
                    owners.setdefault(name, []).append(place)
            self._owners = owners
        return iter(self._owners)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def spellings(name: str, known: Iterable[str]) -> list[str]:
    """The known names that differ from `name` in letter case, Unicode form or outer spaces."""
    wanted = _folded(name)
    return [other for other in known if _folded(other) == wanted]


def _folded(name: object) -> str:
    return normalize("NFC", str(name).strip().casefold())
