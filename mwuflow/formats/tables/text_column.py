"""A column of text as exact numbers, with a decimal point or comma and any thousands marks."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mwuflow.network.columns import (
    AmbiguousNumber,
    LazyColumn,
    NotANumber,
    NumericColumn,
    numeric,
)
from mwuflow.network.numbers import EXACT_IN_FLOAT

_GROUPING = " '’\u00a0\u202f\u2009"
_GAPS = ["NA", "N/A", "n/a", "#N/A", "NULL"]  # among numbers; a node may have such a name
_OTHER_MARK = {".": ",", ",": "."}
_EITHER_WAY = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_MAYBE_GROUPED = rf"{_EITHER_WAY}|^[^.]*$"
_INT64_DIGITS = 18


def _grammar(mark: str) -> str:
    whole = rf"[1-9][0-9]{{0,2}}([{_OTHER_MARK[mark]}{_GROUPING}][0-9]{{3}})+|[0-9]+"
    digits = rf"({whole})([{mark}][0-9]*)?|[{mark}][0-9]+"
    return rf"(?i)^[+-]?(({digits})(e[+-]?[0-9]+)?|inf|infinity|nan)$"


@dataclass(frozen=True, eq=False, repr=False)
class TextColumn(LazyColumn):
    """Cells as they were written. They are read as numbers only on demand."""

    cells: Any  # Arrow text, null where empty
    file: str
    line: Callable[[int], int]
    neighbours: Iterable[Any]  # columns that may show which decimal mark the file uses
    favours_point: bool  # the separator is one that writers of decimal commas avoid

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
        gaps = pc.is_in(cells, pa.array(_GAPS))
        if pc.any(gaps).as_py():
            return replace(self, cells=pc.if_else(gaps, None, cells))._respelled
        first = cells.slice(0, 1).to_pylist()[0]
        if first and not any(re.match(_grammar(mark), first) for mark in _OTHER_MARK):
            raise NotANumber(0, first)  # spares a column of words the full search
        if _is_plain(cells) and (
            not _all_match(cells, _MAYBE_GROUPED) or self._is_machine_written()
        ):
            return cells
        mark = self._decimal_mark()
        cells = pc.replace_substring_regex(cells, f"[{_OTHER_MARK[mark]}{_GROUPING}]", "")
        return pc.replace_substring(cells, mark, ".")

    def _is_machine_written(self) -> bool:
        """No program writes both 250 and 1.500 for plain decimals, but 1.125 is ordinary."""
        if not self.favours_point:
            return False
        padded = pc.any(pc.ends_with(self.cells.filter(_has_point(self.cells)), "0")).as_py()
        return not padded or pc.all(_has_point(self.cells)).as_py()

    def _decimal_mark(self) -> str:
        misfits = _first_misfits(self.cells)
        fitting = [mark for mark, row in misfits.items() if row < 0]
        if not fitting:
            row = max(misfits.values())
            raise NotANumber(row, self.cells[row].as_py())
        row = pc.index(pc.match_substring_regex(self.cells, _EITHER_WAY), True).as_py()
        if len(fitting) == 1 or row < 0:
            return fitting[0]
        shown = set(map(_only_mark, self.neighbours)) - {None}
        if len(shown) == 1:
            return str(shown.pop())
        cell = self.cells[row].as_py()
        whole, decimal = re.sub("[.,]", "", cell), cell.replace(",", ".")
        raise AmbiguousNumber(
            f"{cell!r} is ambiguous, as it could mean {whole} or {float(decimal):g}: write the "
            f"column without thousands separators, or give one number a fourth decimal ({cell}0)",
            self.file,
            self.line(row),
        )


def all_digits(cells: Any) -> bool:
    return pc.all(pc.ascii_is_decimal(cells), min_count=0).as_py()


def as_integers(cells: Any) -> Any:
    """The cells as 64-bit integers, or None unless all are short runs of digits."""
    short = (pc.max(pc.binary_length(cells)).as_py() or 0) <= _INT64_DIGITS
    return cells.cast(pa.int64()) if short and all_digits(cells) else None


def _is_plain(cells: Any) -> bool:
    try:
        cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return False
    return True


def _has_point(cells: Any) -> Any:
    return pc.match_substring(cells, ".")


def _all_match(cells: Any, pattern: str) -> bool:
    parts = cells.slice(0, 100), cells  # most columns that fail do so at once
    return all(pc.all(pc.match_substring_regex(p, pattern), min_count=0).as_py() for p in parts)


def _first_misfits(cells: Any) -> dict[str, int]:
    """For each decimal mark, the first row that it cannot read, or -1."""
    return {
        mark: pc.index(pc.match_substring_regex(cells, _grammar(mark)), False).as_py()
        for mark in _OTHER_MARK
    }


def _only_mark(cells: Any) -> str | None:
    fitting = [mark for mark, row in _first_misfits(cells).items() if row < 0]
    return fitting[0] if len(fitting) == 1 else None
