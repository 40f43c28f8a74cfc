"""A traffic matrix: how much wants to go from each origin to each destination."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.errors import InputError
from mwuflow.network.columns import NotANumber, numeric, spellings
from mwuflow.network.end_names import role, usual_ends
from mwuflow.network.nodes import Nodes

RowError = Callable[[int, str], InputError]
_AMOUNTS = ("amount", "demand", "trips", "volume", "traffic", "flow", "value", "weight")


class _Triples(NamedTuple):
    origin: Ints
    destination: Ints
    amount: Floats


class Demands(_Triples):
    """Node indices, sorted, with each pair once. Amounts are positive."""

    file: str | None = None  # where they were read, which saving must not replace


class _OnNodes(Demands):
    """Remembers whose indices these are, so that another network finds its nodes by name."""

    nodes: Nodes


def as_demands(nodes: Nodes, given: Any) -> Demands:
    """From triples, a mapping of pairs, a table, or a square matrix in the order of the nodes."""
    if isinstance(given, _OnNodes):
        if given.nodes is nodes:
            return given
        origins, destinations = map(given.nodes.named, given[:2])
        demands = from_columns(nodes, origins, destinations, given.amount)
        demands.file = given.file
        return demands
    if isinstance(given, str | os.PathLike):
        raise InputError("read a file of demands with mwuflow.read_demands(path, network)")
    if hasattr(given, "tocoo") or isinstance(given, np.ndarray):
        return _from_matrix(nodes, given)
    if hasattr(given, "columns"):
        return from_columns(nodes, *_of_table(nodes, given))
    try:
        rows = (
            [(*pair, x) for pair, x in given.items()] if isinstance(given, Mapping) else list(given)
        )
        origins, destinations, amounts = zip(*rows, strict=True) if rows else ((), (), ())
    except (TypeError, ValueError):
        raise InputError(
            "demands are (origin, destination, amount) triples, a table or a matrix"
        ) from None
    return from_columns(nodes, origins, destinations, amounts)


def demand_columns(names: Sequence[str]) -> tuple[str, str, str] | None:
    """The origin's, the destination's and the amount's column, if the names settle them."""
    ends = usual_ends(names)
    if not ends:
        origins, destinations = ([name for name in names if role(name) == way] for way in (0, 1))
        ends = [(origin, destination) for origin in origins for destination in destinations]
        telling = origins or destinations or any(spellings(usual, names[:2]) for usual in _AMOUNTS)
        if len(names) == 3 and not telling:
            return names[0], names[1], names[2]
    if len(ends) != 1:
        return None
    others = [name for name in names if name not in ends[0]]
    if len(others) > 1:
        others = [name for usual in _AMOUNTS for name in spellings(usual, others)]
    return (*ends[0], others[0]) if len(others) == 1 else None


def _numbered(row: int, complaint: str) -> InputError:
    return InputError(f"demand {row} (from 0) {complaint}")


def from_columns(
    nodes: Nodes, origins: Any, destinations: Any, amounts: Any, error: RowError = _numbered
) -> Demands:
    """Repeated pairs add up. Zero demands, and a node's demand to itself, are dropped."""
    ends = [_indices(nodes, names, error) for names in (origins, destinations)]
    return _merged(nodes, ends[0], ends[1], amounts, error)


def _indices(nodes: Nodes, names: Any, error: RowError) -> Ints:
    found: dict[Any, int] = {}
    indices = np.empty(len(names), np.int64)
    for row, name in enumerate(names):
        try:
            indices[row] = found[name]
        except (KeyError, TypeError):
            try:
                indices[row] = found[name] = nodes.index(name)
            except InputError as unknown:
                raise error(row, f"names an unknown node: {unknown.cause}") from None
    return indices


def _merged(
    nodes: Nodes, origin: Ints, destination: Ints, amounts: Any, error: RowError
) -> Demands:
    try:
        values, missing = numeric(amounts)
        amount = values.astype(float)
    except NotANumber as bad:
        raise error(bad.row, f"has the amount {bad.value!r:.40}: write a number") from None
    except OverflowError:
        raise InputError("a demand is too large for floating point: scale them all down") from None
    if missing is not None:
        raise error(int(missing.argmax()), "has no amount: write 0 for none")
    if not (fine := (amount >= 0) & (amount < np.inf)).all():
        row = int(fine.argmin())
        kind = "a negative amount" if amount[row] < 0 else "an amount that is not finite"
        raise error(row, f"has {kind}, {values[row]}: correct it")
    n = len(nodes)
    kept = (amount > 0) & (origin != destination)
    pairs, pair = np.unique(
        origin[kept].astype(np.int64) * n + destination[kept], return_inverse=True
    )
    first, second = np.divmod(pairs, max(n, 1))
    demands = _OnNodes(first, second, np.bincount(pair, amount[kept], len(pairs)).astype(float))
    demands.nodes = nodes
    return demands


def _from_matrix(nodes: Nodes, matrix: Any) -> Demands:
    n = len(nodes)
    if matrix.shape != (n, n):
        if isinstance(matrix, np.ndarray) and matrix.shape[1:] == (3,):
            return as_demands(nodes, [(_whole(u), _whole(v), x) for u, v, x in matrix.tolist()])
        raise InputError(f"a matrix of demands must be {n} by {n}, one row for each node")
    from scipy.sparse import coo_array

    cells = coo_array(matrix)

    def error(entry: int, complaint: str) -> InputError:
        pair = f"{nodes[cells.row[entry]]!r} to {nodes[cells.col[entry]]!r}"
        return InputError(f"the demand from {pair} {complaint}")

    return _merged(nodes, cells.row, cells.col, cells.data, error)


def _whole(name: Any) -> Any:
    """In an array of triples, node numbers are floats because the amounts are."""
    return int(name) if isinstance(name, float) and name.is_integer() else name


def _of_table(nodes: Nodes, table: Any) -> tuple[Any, Any, Any]:
    """A pandas, polars or Arrow table of triples, or a pandas matrix with nodes along both axes."""
    labels = list(getattr(table, "column_names", table.columns))
    if hasattr(table, "loc") and all(
        nodes.find(name) is not None for name in [*labels, *table.index]
    ):
        if labels == [0, 1, 2] and table.shape != (len(nodes), len(nodes)):
            raise InputError(
                "these could be triples or a matrix: name the columns, or pass an array"
            )
        matrix = table.T if role(str(table.index.name)) == 1 else table
        side = [name for name in matrix.index for _ in matrix.columns]
        return side, list(matrix.columns) * len(matrix), matrix.fillna(0).to_numpy().ravel()
    names = list(map(str, labels))
    if (chosen := demand_columns(names)) is None:
        raise InputError(f"name the demands' columns origin, destination and amount, not {names}")
    origins, destinations, amounts = (
        np.asarray(table[labels[names.index(name)]]) for name in chosen
    )
    return origins.tolist(), destinations.tolist(), amounts
