"""A table of nodes and amounts: positive supplies, negative demands, and inf for no limit."""

import re

from mwuflow.arrays import Number
from mwuflow.errors import InputError
from mwuflow.formats.tables.rows import Rows, read_node_rows
from mwuflow.formats.text import load_text
from mwuflow.network.columns import NotANumber, numeric
from mwuflow.network.nodes import Nodes
from mwuflow.network.table import check_filled

_NODE = re.compile(r"(node|terminal|vertex)s?([ _]?(id|name))?|name|id|label", re.I)
_AMOUNT = re.compile(r"amount|suppl|demand", re.I)
_ROLE = re.compile(r"(suppl|demand|source|sink|produc|consum)\w*", re.I)


def read_terminals(
    file: str, nodes: Nodes, encoding: str | None = None, sheet: str | None = None
) -> tuple[dict[int, Number], dict[int, Number]]:
    """The supplies and the demands, both positive, by node index."""
    rows = read_node_rows(load_text(file, encoding, sheet), width=2)
    node_column, signs = _columns(rows, nodes)
    check_filled(rows.table, [node_column], rows.error)
    for column in signs if len(signs) == 1 else ():
        if (empty := rows.table[column].is_null().to_numpy()).any():
            advice = "write 0 for none" + ", and head the supplies 'supply'" * (signs[column] < 0)
            raise rows.error(int(empty.argmax()), f"has no amount under {column!r}: {advice}")
    names = rows.table[node_column].to_pylist()
    found: dict[str, dict[int, Number]] = {"supply": {}, "demand": {}}
    for column, sign in signs.items():
        for row, (name, amount) in enumerate(zip(names, _amounts(rows, column), strict=True)):
            try:
                node = nodes.index(name)
            except InputError as error:
                raise InputError(error.cause, rows.text.file, rows.line(row)) from None
            if amount < 0 and sign < 0:
                raise rows.error(
                    row,
                    f"is negative under {column!r}, which could mean a demand or a supply: write "
                    "demands there without a sign, or head the column 'amount'",
                )
            kind = "supply" if sign * amount > 0 else "demand"
            if amount and node in found[kind]:
                raise rows.error(row, f"gives {name!r} a second {kind}: add them up in one row")
            if amount:
                found[kind][node] = abs(amount)
    if not any(found.values()):
        raise InputError("it holds no supply and no demand", rows.text.file)
    return found["supply"], found["demand"]


def _columns(rows: Rows, nodes: Nodes) -> tuple[str, dict[str, int]]:
    """The column of nodes, and those of amounts, with -1 for one that is headed as demands."""
    names = rows.table.column_names
    amounts = [name for name in names if _AMOUNT.search(name)]
    rest = [name for name in names if name not in amounts]
    places = rest if len(rest) == 1 else [name for name in rest if _NODE.fullmatch(name)]
    if len(names) == 2 and len(amounts) != 1:
        places = places[:1] or names[:1]
        amounts = [name for name in names if name not in places]
    words = {name: set(_AMOUNT.findall(name.lower())) - {"amount"} for name in amounts}
    signs = {name: -1 if words[name] == {"demand"} else 1 for name in amounts}
    if len(places) != 1 or sorted(signs.values()) not in ([1], [-1], [-1, 1]):
        raise rows.header_error("it needs the columns node and amount, or node, supply and demand")
    for name in set(names) - {*places, *signs}:
        if any(_ROLE.fullmatch(str(cell)) for cell in rows.table[name].to_pylist()):
            raise rows.header_error(
                f"the column {name!r} says who supplies and who demands, which is not read: make "
                "the demands negative and delete it, or use the columns node, supply and demand"
            )
    known = rows.layout.header and nodes.find(places[0]) is not None
    if known and not _AMOUNT.search(amounts[0]):
        raise rows.header_error(
            "this row could be a header or a terminal: give it a number, or head the columns "
            "node and amount"
        )
    return places[0], signs


def _amounts(rows: Rows, column: str) -> list[Number]:
    try:
        amounts = numeric(rows.columns()[column])
    except NotANumber as bad:
        raise rows.error(bad.row, f"has {bad.value!r:.40}: write 12, -2.5 or inf") from None
    except OverflowError:
        raise rows.text.error("fractions are mixed with integers past 1e308: round them") from None
    unusable = amounts.values != amounts.values
    if amounts.missing is not None:  # a word such as NA, which is no empty cell
        unusable |= amounts.missing & rows.table[column].is_valid().to_numpy()
    if unusable.any():
        raise rows.error(int(unusable.argmax()), "has no usable amount: write 12, -2.5 or inf")
    return amounts.values.tolist()
