"""An Arrow table as edges: which columns are the ends, the nodes in them, and the direction."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mwuflow.arrays import Bools, Ints
from mwuflow.errors import InputError, UnknownEnds
from mwuflow.network.columns import NUMBER, Column, spellings
from mwuflow.network.end_names import named_ends, names_an_amount, role, usual_ends

RowError = Callable[[int, str], InputError]

_FRACTION = r"^[+-]?[0-9]*[.,][0-9]*[1-9][0-9]*([eE][+-]?[0-9]+)?$"
_ONE_WAY, _TWO_WAY = (
    ["directed", "true", "t", "yes", "1", "1.0"],
    ["undirected", "false", "f", "no", "0", "0.0"],
)
_FAILED_FORMULA = r"^#(N/[AD]|NV|[¡¿]?[\p{Lu}/0]+[!?])$"  # #N/A or #REF!, in several languages
_SAMPLE_ROWS = 10_000
_DENSE_SLACK = 4  # node numbers up to this many times the edges are indexed, not hashed


class Edges(NamedTuple):
    names: Sequence[Any]
    tail: Ints
    head: Ints
    directed: bool | Bools | None
    attributes: dict[str, Column]


def edges_of_frame(frame: Any, columns: Sequence[str] | None, directed: bool | None) -> Edges:
    """Node names keep their type, so the integer 7 is found as 7."""
    table, mixed = _arrow_table(frame)
    ends = choose_ends(table, columns)
    check_filled(table, ends, _row_error)
    for name in mixed.keys() & ends:
        raise InputError(f"{name!r} mixes kinds of values: make both ends text, or both integers")
    try:
        both = pa.concat_tables(
            [pa.table({"end": table[name]}) for name in ends], promote_options="permissive"
        )["end"]
        names, tail, head = number_nodes(both)
    except pa.ArrowException:
        kinds = " and ".join(str(table[name].type) for name in ends)
        raise InputError(f"the ends are {kinds}: make both text, or both integers") from None
    others = (name for name in table.column_names if name not in ends)
    attributes = {name: mixed.get(name) or _attribute(table[name]) for name in others}
    stated = stated_direction(table, _row_error) if directed is None else None
    return Edges(names, tail, head, stated, attributes)


def _row_error(row: int, complaint: str) -> InputError:
    return InputError(f"row {row} (from 0) {complaint}")


def _arrow_table(frame: Any) -> tuple[Any, dict[str, list[Any]]]:
    """Also the values of pandas columns that have no one type, which the table holds as text."""
    columns, mixed = [], {}
    try:
        if hasattr(frame, "iloc"):
            levels = map(frame.index.get_level_values, range(frame.index.nlevels))
            named = [(i.name, i.to_series()) for i in levels if i.name not in (None, *frame)]
            for name, series in [*named, *frame.items()]:
                try:
                    columns.append((str(name), pa.table({"cells": series})[0]))
                except (pa.ArrowException, OverflowError):
                    mixed[str(name)] = series.astype(object).where(series.notna(), None).tolist()
                    columns.append((str(name), pa.chunked_array([_as_text(mixed[str(name)])])))
        else:
            table = pa.table(frame)
            columns = list(zip(table.column_names, table.columns, strict=True))
    except (pa.ArrowException, TypeError, ValueError, OverflowError, AttributeError) as error:
        cause = f"cannot use this {type(frame).__name__} ({error})"
        raise InputError(f"{cause}: pass a pandas, polars or Arrow table") from None
    if len(dict(columns)) < len(columns):
        raise InputError("two columns have the same name: rename one")
    kept = {name: _plain(cells) for name, cells in columns if not name.startswith("__index_level_")}
    return pa.table(kept), mixed


def _plain(column: Any) -> Any:
    """Without categories or string views, which few of Arrow's functions take."""
    if pa.types.is_dictionary(column.type):
        chunks = [_plain(chunk.dictionary).take(chunk.indices) for chunk in column.chunks]
        return pa.chunked_array(chunks or [pa.array([], pa.string())])
    return column.cast(pa.large_string()) if pa.types.is_string_view(column.type) else column


def _attribute(column: Any) -> Column:
    if not (pa.types.is_integer(column.type) or pa.types.is_floating(column.type)):
        return column.to_pylist()
    values = column.fill_null(0).to_numpy().copy()
    return np.ma.array(values, mask=column.is_null().to_numpy()) if column.null_count else values


def choose_ends(
    table: Any, wanted: Sequence[str] | None, file: str | None = None, line: int | None = None
) -> Sequence[str]:
    """The names of the tail's and the head's column. `line` is that of the header."""
    names = table.column_names

    def unknown(cause: str) -> InputError:
        listed = ", ".join(map(repr, names[:40]))
        way = "--columns TAIL HEAD" if file else "Network.from_table(frame, columns=(TAIL, HEAD))"
        advice = f"name the two ends with {way}. The columns are {listed}"
        if file and len(names) > 3 and abs(len(table) - len(names)) < 3:
            advice += ". An adjacency matrix needs the same names along its top and down its side"
        return UnknownEnds(f"{cause}: {advice}", file, line, columns=names)

    if len(names) < 2:
        raise InputError("an edge needs two columns, one for each of its ends", file, line)
    if wanted is not None:
        ends = None if isinstance(wanted, str) else named_ends(names, list(map(str, wanted)))
        if ends is None or len(ends) != 2 or ends[0] == ends[1]:
            raise unknown(f"{wanted!r} does not name two of the columns")
        return ends
    usual = usual_ends(names)
    if len(usual) > 1:
        raise unknown(f"the ends could be {' or '.join('/'.join(pair) for pair in usual)}")
    if usual:
        return usual[0]
    if any(map(names_an_amount, names[:2])) or _has_other_end(table.slice(0, _SAMPLE_ROWS)):
        raise unknown("cannot tell which columns hold the ends of the edges")
    roles = role(names[0]), role(names[1])
    if roles in ((1, None), (None, 0)):
        raise unknown(f"the edges could run from {names[0]!r} to {names[1]!r}, or the other way")
    return names[1::-1] if roles == (1, 0) else names[:2]


def _has_other_end(sample: Any) -> bool:
    """Whether a column after the first two could hold nodes."""
    first, second, *others = (_as_text(column.to_pylist()) for column in sample.columns)
    numbered = any(pc.any(_is_number(end)).as_py() for end in (first, second))
    for name, column in zip(sample.column_names[2:], others, strict=True):
        if column.null_count == len(column) or names_an_amount(name) or _direction(name, column):
            continue
        if not pc.all(_is_number(column)).as_py():
            return True
        if numbered and not pc.any(pc.match_substring_regex(column, _FRACTION)).as_py():
            return True
    return False


def _as_text(values: list[Any]) -> Any:
    return pa.array([None if value is None else str(value) for value in values], pa.string())


def _is_number(cells: Any) -> Any:
    return pc.match_substring_regex(pc.replace_substring_regex(cells, "[.,]", ""), f"^{NUMBER}$")


def check_filled(table: Any, names: Sequence[str], error: RowError) -> None:
    for name in names:
        column = table[name]
        if column.null_count or pa.types.is_floating(column.type):
            row = pc.index(column.is_null(nan_is_null=True), True).as_py()
            if row >= 0:
                raise error(row, f"has no node under {name!r}: fill it in, or delete the row")
        is_text = column.type in (pa.string(), pa.large_string())
        if is_text and pc.any(pc.starts_with(column, "#")).as_py():
            row = pc.index(pc.match_substring_regex(column, _FAILED_FORMULA), True).as_py()
            if row >= 0:
                cause = f"has the spreadsheet error {column[row].as_py():.40} under {name!r}"
                raise error(row, f"{cause}: correct the formula, or delete the row")


def number_nodes(ends: Any) -> tuple[Sequence[Any], Ints, Ints]:
    """From all tails and then all heads: the distinct names, and each end's place among them."""
    if pa.types.is_integer(ends.type) and len(ends):
        numbers = ends.to_numpy()
        low, high = int(numbers.min()), int(numbers.max())
        if low >= 0 and high <= _DENSE_SLACK * len(numbers):
            used = np.zeros(high + 1, bool)
            used[numbers] = True
            if used[low:].all():
                return range(low, high + 1), *_halves(numbers - low)
            places = np.cumsum(used, dtype=np.int32) - 1
            return np.flatnonzero(used).tolist(), *_halves(places[numbers])
    encoded = ends.dictionary_encode().combine_chunks()
    return encoded.dictionary.to_pylist(), *_halves(encoded.indices.to_numpy())


def _halves(places: Ints) -> tuple[Ints, Ints]:
    tail, head = np.split(np.require(places, np.int32, "W"), 2)
    return tail, head


def stated_direction(table: Any, error: RowError) -> bool | Bools | None:
    """What a column `directed`, as in GMNS, or Gephi's `Type` says of each edge."""
    stated = None
    for name in filter(lambda name: _direction(name, table[name]), table.column_names):
        words = pc.ascii_lower(table[name].cast(pa.string()))
        one_way, two_way = (pc.is_in(words, pa.array(w)).to_numpy() for w in (_ONE_WAY, _TWO_WAY))
        if not (clear := one_way | two_way).all():
            cause = f"has {words[int(clear.argmin())].as_py() or ''!r:.40} under {name!r}"
            known = "true or false" if spellings(name, ["directed"]) else "directed or undirected"
            raise error(int(clear.argmin()), f"{cause} (write {known})")
        if stated is not None and (differs := stated != one_way).any():
            raise error(int(differs.argmax()), f"has two directions (correct it under {name!r})")
        stated = one_way
    return stated if stated is None or stated.any() != stated.all() else bool(stated[0])


def _direction(name: str, column: Any) -> bool:
    """Whether this column gives the direction of any edge."""
    if not spellings(name, ["directed", "type"]) or pa.types.is_nested(column.type):
        return False
    known = _ONE_WAY + _TWO_WAY if spellings(name, ["directed"]) else [_ONE_WAY[0], _TWO_WAY[0]]
    return bool(pc.any(pc.is_in(pc.ascii_lower(column.cast(pa.string())), pa.array(known))).as_py())
