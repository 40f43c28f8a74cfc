"""An Arrow table as edges: which columns are the ends, the nodes in them, and the direction."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mwuflow.arrays import Bools, Ints
from mwuflow.errors import InputError, UnknownEnds
from mwuflow.network.columns import Column, spellings
from mwuflow.network.end_names import named_ends, names_an_amount, usual_ends

RowError = Callable[[int, str], InputError]

_FRACTION = r"^[+-]?[0-9]*[.,][0-9]*[1-9][0-9]*([eE][+-]?[0-9]+)?$"
_NUMBER = r"(?i)^[+-]?([0-9][0-9.,]*(e[+-]?[0-9]+)?|inf)$"
_SAMPLE_ROWS = 10_000
_DENSE_SLACK = 4  # node numbers up to this many times the edges are indexed, not hashed


class Edges(NamedTuple):
    names: Sequence[Any]
    tail: Ints
    head: Ints
    directed: bool | Bools | None
    attributes: dict[str, Column]


def edges_of_frame(frame: Any, columns: Sequence[str] | None) -> Edges:
    """Node names keep their type, so the integer 7 is found as 7."""
    try:
        table = pa.table(frame)
    except (pa.ArrowException, TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"cannot use this {type(frame).__name__} ({error}): "
            "pass a pandas, polars or Arrow table with values of one type in each column"
        ) from None
    if len(set(table.column_names)) < table.num_columns:
        raise InputError("two columns have the same name: rename one")
    kept = [name for name in table.column_names if not name.startswith("__index_level_")]
    table = pa.table({name: _plain(table[name]) for name in kept})
    ends = choose_ends(table, columns)
    check_filled(table, ends, lambda row, cause: InputError(f"row {row} (from 0) {cause}"))
    try:
        both = pa.concat_tables(
            [pa.table({"end": table[name]}) for name in ends], promote_options="permissive"
        )["end"]
        names, tail, head = number_nodes(both)
    except pa.ArrowException:
        kinds = " and ".join(str(table[name].type) for name in ends)
        raise InputError(f"the ends are {kinds}: make both text, or both integers") from None
    attributes = {name: _attribute(table[name]) for name in kept if name not in ends}
    return Edges(names, tail, head, stated_direction(table), attributes)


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
        advice = f"name the two ends with --columns TAIL HEAD. The columns are {listed}"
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
    return names[:2]


def _has_other_end(sample: Any) -> bool:
    """Whether a column after the first two could hold nodes."""
    first, second, *others = map(_as_text, sample.columns)
    numbered = any(pc.any(_matches(end, _NUMBER)).as_py() for end in (first, second))
    for name, column in zip(sample.column_names[2:], others, strict=True):
        if column.null_count or names_an_amount(name) or _one_way(column) is not None:
            continue
        if not pc.all(_matches(column, _NUMBER)).as_py():
            return True
        if numbered and not pc.any(_matches(column, _FRACTION)).as_py():
            return True
    return False


def _as_text(column: Any) -> Any:
    return pa.array([None if v is None else str(v) for v in column.to_pylist()], pa.string())


def _matches(column: Any, pattern: str) -> Any:
    return pc.match_substring_regex(column, pattern)


def check_filled(table: Any, names: Sequence[str], error: RowError) -> None:
    for name in names:
        column = table[name]
        if column.null_count or pa.types.is_floating(column.type):
            row = pc.index(column.is_null(nan_is_null=True), True).as_py()
            if row >= 0:
                raise error(row, f"has no node under {name!r}: fill it in, or delete the row")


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


def stated_direction(table: Any) -> bool | Bools | None:
    """What Gephi's Type column says, if it speaks for every edge."""
    for name in spellings("type", table.column_names):
        if (one_way := _one_way(table[name])) is not None:
            return one_way if one_way.any() != one_way.all() else bool(one_way[0])
    return None


def _one_way(column: Any) -> Bools | None:
    if column.type not in (pa.string(), pa.large_string()):
        return None
    words = pc.ascii_lower(column)
    if not pc.all(pc.is_in(words, pa.array(["directed", "undirected"]))).as_py():
        return None
    return pc.equal(words, "directed").to_numpy(zero_copy_only=False)
