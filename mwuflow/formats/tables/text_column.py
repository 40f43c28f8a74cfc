"""A column of text as exact numbers, with a decimal point or comma and any thousands marks."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mwuflow.formats.tables.syntax import BLANKS, GAPS, GROUPING
from mwuflow.network.columns import (
    NUMBER,
    AmbiguousNumber,
    LazyColumn,
    NotANumber,
    NumericColumn,
    numeric,
)
from mwuflow.network.numbers import EXACT_IN_FLOAT

_OTHER_MARK = {".": ",", ",": "."}
_PLAIN = f"^{NUMBER}$"
_EITHER_WAY = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_INT64_DIGITS = 18


@dataclass(frozen=True, eq=False, repr=False)
class TextColumn(LazyColumn):
    """Cells as they were written. They are read as numbers only on demand."""

    cells: Any  # Arrow text, null where empty
    file: str
    line: Callable[[int], int]
    separator: str

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, index: Any) -> Any:
        return self._values[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __contains__(self, value: object) -> bool:
        return self.cells.null_count > 0 if value is None else value in self._values

    def numeric(self) -> NumericColumn:
        return self._numeric

    def any_match(self, pattern: str) -> bool:
        return _first(self.cells, pattern) >= 0

    @cached_property
    def _values(self) -> list[Any]:
        """Text, in which numbers are respelled so that any reader of cells takes them rightly."""
        try:
            return self._respelled.to_pylist()
        except (NotANumber, AmbiguousNumber):
            return self.cells.to_pylist()

    @cached_property
    def _numeric(self) -> NumericColumn:
        cells = self._respelled
        if _has_lists(cells):
            return numeric(cells.to_pylist())
        missing = cells.is_null().to_numpy() if cells.null_count else None
        cells = cells if missing is None else cells.fill_null("0")
        if (integers := as_integers(cells)) is not None:
            return NumericColumn(integers.to_numpy(), missing)
        floats = cells.cast(pa.float64()).to_numpy()
        extreme = cells.filter(pa.array((floats == 0) | (np.abs(floats) >= EXACT_IN_FLOAT)))
        if _all_match(extreme, r"(?i)^(0*\.?0*|inf)$") and not _all_match(cells, r"^[+-]?\d+$"):
            return NumericColumn(floats, missing)
        return NumericColumn(numeric(cells.to_pylist()).values, missing)  # a float may be wrong

    @cached_property
    def _respelled(self) -> Any:
        """The cells with a decimal point and no thousands marks."""
        cells = self.cells
        if all_digits(cells):
            return cells
        cells = pc.if_else(pc.is_in(cells, pa.array(GAPS)), None, cells)
        if _has_lists(cells) or (_all_match(cells, _PLAIN) and self._point_is_decimal(cells)):
            return cells
        for part in cells[:100], cells:  # the first spares a column of words the full search
            readings = {mark: _with_point(part, mark) for mark in _OTHER_MARK}
            misfits = {mark: _first(read, _PLAIN, False) for mark, read in readings.items()}
            if min(misfits.values()) >= 0:
                row = max(misfits.values())
                raise NotANumber(row, cells[row].as_py())
        fitting = [mark for mark, row in misfits.items() if row < 0]
        row = _first(cells, _EITHER_WAY)
        if self.separator == "," and fitting == [","]:  # where a point is decimal too
            row = _first(cells, _EITHER_WAY.replace("[.,]", "[.]"))
        elif len(fitting) == 1 or (self.separator == "," and _first(cells, ",") < 0):
            row = -1
        if row < 0:
            return readings[fitting[0]]
        cell = cells[row].as_py()
        whole, decimal = re.sub("[.,]", "", cell), cell.replace(",", ".")
        raise AmbiguousNumber(
            f"{cell!r} is ambiguous, as it could mean {whole} or {float(decimal):g}: write the "
            f"column without thousands separators, or give one number a fourth decimal ({cell}0)",
            self.file,
            self.line(row),
        )

    def _point_is_decimal(self, cells: Any) -> bool:
        if self.separator == "," or not _all_match(cells, f"{_EITHER_WAY}|^[^.]*$"):
            return True
        # Between blanks it is too, except that no program writes both 250 and 1.500.
        mixed = _first(cells, r"\..*0$") >= 0 and not _all_match(cells, r"\.")
        return self.separator == BLANKS and not mixed


def _with_point(cells: Any, mark: str) -> Any:
    """The cells in plain spelling if `mark` is decimal. Those that do not fit stay no numbers."""
    thousands = f"[{_OTHER_MARK[mark]}{GROUPING}]"
    grouped = rf"^[+-]?[1-9][0-9]{{0,2}}({thousands}[0-9]{{3}})+([{mark}][0-9]*)?$"
    cells = pc.if_else(
        pc.match_substring_regex(cells, grouped),
        pc.replace_substring_regex(cells, thousands, ""),
        pc.replace_substring(cells, _OTHER_MARK[mark], "?"),
    )
    return pc.replace_substring(cells, mark, ".")


def all_digits(cells: Any) -> bool:
    return pc.all(pc.ascii_is_decimal(cells), min_count=0).as_py()


def as_integers(cells: Any) -> Any:
    """The cells as 64-bit integers, or None unless all are short runs of digits."""
    short = (pc.max(pc.binary_length(cells)).as_py() or 0) <= _INT64_DIGITS
    return cells.cast(pa.int64()) if short and all_digits(cells) else None


def _has_lists(cells: Any) -> bool:
    return bool(pc.any(pc.starts_with(cells, "[")).as_py())


def _all_match(cells: Any, pattern: str) -> bool:
    parts = cells.slice(0, 100), cells  # most columns that fail do so at once
    return all(pc.all(pc.match_substring_regex(p, pattern), min_count=0).as_py() for p in parts)


def _first(cells: Any, pattern: str, matching: bool = True) -> int:
    """The first row that matches, or that does not; -1 if there is none."""
    return pc.index(pc.match_substring_regex(cells, pattern), matching).as_py()
