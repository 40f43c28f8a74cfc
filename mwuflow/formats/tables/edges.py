"""The rows of a table or an edge list as a network."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mwuflow.arrays import Ints
from mwuflow.errors import InputError
from mwuflow.formats.header import check_counts
from mwuflow.formats.tables.dictionaries import split_dictionaries
from mwuflow.formats.tables.layout import header_or_edge, known_ends
from mwuflow.formats.tables.matrix import as_matrix
from mwuflow.formats.tables.numerals import all_digits, as_integers, has_leading_zero, is_word
from mwuflow.formats.tables.preamble import Preamble, read_preamble, without_count_line
from mwuflow.formats.tables.rows import Rows, read_rows
from mwuflow.formats.tables.split import after_comments
from mwuflow.formats.text import Text
from mwuflow.network.columns import Column, SoleNumber, row_columns
from mwuflow.network.end_names import names_an_amount
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes
from mwuflow.network.table import check_filled, choose_ends, number_nodes, stated_direction

_Numbered = tuple[Sequence[Any], Ints, Ints]


def read_csv(
    text: Text, columns: Sequence[str] | None = None, prefer_blanks: bool = False
) -> Network:
    """A table with any separator, since extensions often lie. `columns` names the two ends."""
    preamble, text = read_preamble(text)
    if after_comments(text.data) == len(text.data):
        check_counts(text, preamble.offset, 0, preamble.edges, 0)
    if not preamble.edges:
        text = without_count_line(text)
    text, dictionaries = split_dictionaries(text)
    rows = read_rows(text, columns, prefer_blanks)
    if not (columns or preamble.edges or preamble.konect) and (matrix := as_matrix(rows)):
        return matrix
    check_counts(text, preamble.offset, preamble.nodes or 0, preamble.edges, len(rows.table))
    if dictionaries and len(dictionaries) > len(rows.table):  # some were commented out
        dictionaries = {row.start: dictionaries.get(row.start, {}) for row in rows.records()}
    if dictionaries and (len(dictionaries), 2) != rows.table.shape:
        raise text.error("each line must hold two nodes and then their attributes in braces")
    ends = _ends(rows, columns, preamble)
    check_filled(rows.table, ends, rows.error)
    _refuse_other_rows(rows, ends)
    names, tail, head = _nodes(rows, ends, preamble)
    try:
        typed, doubt = stated_direction(rows.table, rows.error), None
    except InputError as error:  # which --directed or --undirected settles
        typed, doubt = None, (error.cause, error.line or 1)
    return Network(
        FileNodes(names),
        tail,
        head,
        directed=preamble.directed if typed is None and not doubt else typed,
        direction_doubt=doubt,
        edge_attributes=(
            row_columns([*dictionaries.values()])
            if dictionaries
            else _attributes(rows, ends, preamble)
        ),
        file=text.file,
        line_of_edge=replace(rows, table=None).line,
    )


read_edge_list = partial(read_csv, prefer_blanks=True)


def _ends(rows: Rows, columns: Sequence[str] | None, preamble: Preamble) -> Sequence[str]:
    names = rows.table.column_names
    if rows.layout.header:
        unnamed = len(names) == 2 and not known_ends(names, columns)
        if unnamed and not any(map(names_an_amount, names)):
            raise header_or_edge(rows.text, names, rows.layout.start)
    elif columns:
        columns = [f"column{name}" if str(name).isdigit() else name for name in columns]
    elif len(names) > 2:
        third = rows.table[2].slice(0, 100).drop_null().to_pylist()
        if preamble.konect or (len(names) == 3 and not all(map(is_word, third))):
            return names[:2]  # the layout that every edge list has
    return choose_ends(rows.table, columns, rows.text.file, rows.text.line_at(rows.layout.start))


def _refuse_other_rows(rows: Rows, ends: Sequence[str]) -> None:
    tails, heads = (rows.table[name] for name in ends)
    if rows.layout.header:
        repeats = pc.and_(pc.equal(tails, ends[0]), pc.equal(heads, ends[1]))
        if (row := pc.index(repeats, True).as_py()) >= 0:
            raise rows.error(row, "repeats the header: delete it")
    elif pc.all(pc.ends_with(tails[:100], ":")).as_py():
        raise rows.error(0, "looks like part of an adjacency list: write one edge to a row")


def _attributes(rows: Rows, ends: Sequence[str], preamble: Preamble) -> Mapping[str, Column]:
    header, names = rows.layout.header, rows.table.column_names
    row_names = header and not header[0] and names[0] == "column1"  # as R and pandas write them
    values = rows.without(list({*ends, *names[: bool(row_names)]})).columns()
    if header or not values or (len(values) > 1 and not preamble.konect):
        return values
    names = ["weight", "time"] if preamble.konect else ["capacity"]
    return SoleNumber(zip(names + list(values)[len(names) :], values.values(), strict=False))


def _nodes(rows: Rows, ends: Sequence[str], preamble: Preamble) -> _Numbered:
    tails, heads = (rows.table[name] for name in ends)
    tails, heads = _like(tails, heads), _like(heads, tails)
    if preamble.bipartite:  # each side is numbered from 1
        tails = pc.binary_join_element_wise("L", tails, "")
        heads = pc.binary_join_element_wise("R", heads, "")
    both = pa.chunked_array(tails.chunks + heads.chunks, pa.string())
    if preamble.nodes is not None:
        return _declared_nodes(rows, both, preamble.nodes)
    numbers = None if has_leading_zero(both) else as_integers(both)
    return number_nodes(both if numbers is None else numbers)


def _like(ends: Any, others: Any) -> Any:
    """pandas writes a column of ids as 1.0, 2.0, ... once it has held a gap."""
    if len(ends) and pc.all(pc.ends_with(ends[:100], ".0")).as_py() and all_digits(others):
        whole = pc.utf8_slice_codeunits(ends, 0, -2)
        if pc.all(pc.ends_with(ends, ".0")).as_py() and all_digits(whole):
            return whole
    return ends


def _declared_nodes(rows: Rows, both: Any, count: int) -> _Numbered:
    numbers = as_integers(both)
    if numbers is None:
        numbers = as_integers(pc.if_else(pc.match_substring_regex(both, r"^\d{1,18}$"), both, "0"))
    places = numbers.to_numpy().reshape(2, -1) - 1
    outside = ((places < 0) | (places >= count)).any(axis=0)
    if outside.any():
        cause = f"has a node outside the declared range of 1 to {count:,}"
        raise rows.error(int(outside.argmax()), f"{cause}: correct it or the problem line")
    tail, head = places.astype(np.int32)
    return range(1, count + 1), tail, head
