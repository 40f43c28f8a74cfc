"""Cells as exact numbers, with a decimal point or comma and any thousands marks."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mwuflow.arrays import Numbers
from mwuflow.formats.tables.split import BLANKS
from mwuflow.network.columns import NUMBER, AmbiguousNumber, Column, NotANumber, Words, numeric
from mwuflow.network.numbers import EXACT_IN_FLOAT
from mwuflow.network.table import RowError

GAPS = ["NA", "N/A", "n/a", "#N/A", "NULL"]  # among numbers; a node may have such a name

_GROUPING = " '’\u00a0\u202f\u2009"  # between thousands, besides a point or a comma
_PUNCTUATION = str.maketrans("−", "-", f".,{_GROUPING}")
_OTHER_MARK = {".": ",", ",": "."}
_PLAIN = f"^{NUMBER}$"
_EITHER_WAY = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_INT64_DIGITS = 18


def looks_numeric(cell: str) -> bool:
    return re.fullmatch(NUMBER, cell.translate(_PUNCTUATION)) is not None


def is_word(cell: str) -> bool:
    """Whether a cell is neither a gap nor an attempt at a number, such as 4O or [2, 3]."""
    return bool(cell) and not (cell in GAPS or cell[0] in "[0123456789" or looks_numeric(cell))


def typed(cells: Any, separator: str, settled: Collection[str], error: RowError) -> Column:
    """Arrow text as numbers where that loses nothing, so 007 and [2, 3] stay text.

    The `settled` cells were stored as numbers, and say nothing of how the others are spelled.
    """
    try:
        if settled:
            stored = pc.is_in(cells, pa.array(settled))
            others = _respelled(replaced(cells, stored, None), separator, error)
            plain = pc.if_else(stored, cells, others)
        else:
            plain = cells if all_digits(cells) else _respelled(cells, separator, error)
    except (NotANumber, AmbiguousNumber) as fault:
        return Words(cells.to_numpy().tolist(), fault.with_traceback(None))
    if not (_has_lists(plain) or has_leading_zero(plain)):
        with suppress(NotANumber, OverflowError):  # raised again if the column is used
            values = _numbers(plain.fill_null("0"))
            return (
                np.ma.array(values, mask=plain.is_null().to_numpy()) if plain.null_count else values
            )
    return plain.to_numpy().tolist()


def replaced(cells: Any, where: Any, text: str | None) -> Any:
    """Copied first, since older versions of Arrow garble a slice of text in `if_else`."""
    if not pc.any(where).as_py():
        return cells
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    whole = pa.chunked_array([pa.concat_arrays(chunks)])
    return pc.if_else(
        where.combine_chunks() if isinstance(where, pa.ChunkedArray) else where,
        pa.scalar(text, cells.type),
        whole,
    )


def _numbers(cells: Any) -> Numbers:
    if (integers := as_integers(cells)) is not None:
        return integers.to_numpy()
    floats = cells.cast(pa.float64()).to_numpy()
    extreme = cells.filter(pa.array((floats == 0) | (np.abs(floats) >= EXACT_IN_FLOAT)))
    if _all_match(extreme, r"(?i)^(0*\.?0*|inf)$") and not _all_match(cells, r"^[+-]?\d+$"):
        return floats
    return numeric(cells.to_pylist()).values  # a float may be wrong


def _respelled(cells: Any, separator: str, error: RowError) -> Any:
    """The cells with a decimal point and no thousands marks."""
    cells = replaced(cells, pc.is_in(cells, pa.array(GAPS)), None)
    if _has_lists(cells) or (_all_match(cells, _PLAIN) and _point_is_decimal(cells, separator)):
        return cells
    for part in cells[:100], cells:  # the first spares a column of words the full search
        readings = {mark: _with_point(part, mark) for mark in _OTHER_MARK}
        misfits = {mark: _first(read, _PLAIN, False) for mark, read in readings.items()}
        if min(misfits.values()) >= 0:
            raise NotANumber(row := max(misfits.values()), cells[row].as_py())
    fitting = [mark for mark, row in misfits.items() if row < 0]
    row = _first(cells, _EITHER_WAY) if len(fitting) > 1 else -1
    if separator == "," and fitting == [","]:  # where a point is decimal too
        row = _first(cells, _EITHER_WAY.replace("[.,]", "[.]"))
    elif separator == "," and _first(cells, ",") < 0:
        row = -1
    if row < 0:
        return readings[fitting[0]]
    cell = cells[row].as_py()
    whole, decimal = re.sub("[.,]", "", cell), cell.replace(",", ".")
    complaint = (
        f"has {cell!r}, which is ambiguous, as it could mean {whole} or {float(decimal):g}: write "
        f"the column without thousands separators, or give one number a fourth decimal ({cell}0)"
    )
    raise AmbiguousNumber(*error(row, complaint).args)


def _point_is_decimal(cells: Any, separator: str) -> bool:
    if separator == "," or not _all_match(cells, f"{_EITHER_WAY}|^[^.]*$"):
        return True
    # Between blanks it is too, except that no program writes both 250 and 1.500.
    return separator == BLANKS and (_first(cells, r"\..*0$") < 0 or _all_match(cells, r"\."))


def _with_point(cells: Any, mark: str) -> Any:
    """The cells in plain spelling if `mark` is decimal. Those that do not fit stay no numbers."""
    thousands = f"[{_OTHER_MARK[mark]}{_GROUPING}]"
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


def has_leading_zero(cells: Any) -> bool:
    """As numbers, 007 and 7 would be the same."""
    return _first(cells.filter(pc.starts_with(cells, "0")), "^0[0-9]") >= 0


def _has_lists(cells: Any) -> bool:
    return bool(pc.any(pc.starts_with(cells, "[")).as_py())


def _all_match(cells: Any, pattern: str) -> bool:
    parts = cells.slice(0, 100), cells  # most columns that fail do so at once
    return all(_first(part, pattern, False) < 0 for part in parts)


def _first(cells: Any, pattern: str, matching: bool = True) -> int:
    """The first row that matches, or that does not; -1 if there is none."""
    return pc.index(pc.match_substring_regex(cells, pattern), matching).as_py()
