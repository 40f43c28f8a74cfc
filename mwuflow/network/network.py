"""The one graph type that every reader makes and every solver takes.

Edge e joins tail[e] to head[e] and carries any amount in [-reverse_capacity[e], capacity[e]]: an
undirected edge has both equal, and a one-way arc has no reverse capacity.
"""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mwuflow.arrays import Bools, Ints, Number, Numbers, frozen
from mwuflow.errors import InputError
from mwuflow.network import capacities
from mwuflow.network.columns import Column
from mwuflow.network.nodes import Nodes
from mwuflow.network.numbers import is_whole

MAX_NODES = 500_000_000
MAX_EDGES = 1_000_000_000  # so that both ends of every edge have a 32-bit number


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes, edges and their attributes. Capacities are read from those on first use."""

    nodes: Nodes
    tail: Ints  # int32, like head
    head: Ints
    directed: bool | Bools | None  # for all edges, or for each; None if the input does not say
    edge_attributes: Mapping[str, Column] = field(default_factory=dict)
    node_attributes: Mapping[str, Column] = field(default_factory=dict)
    graph_attributes: Mapping[str, Any] = field(default_factory=dict)
    capacity_rule: capacities.CapacityRule = field(default_factory=capacities.CapacityRule)
    reverse_column: Column | None = None  # reverse capacities given edge by edge
    node_limits: str | None = None  # the node attribute that limits what passes through a node
    declared_sources: tuple[int, ...] = ()  # terminals that the file's format marks
    declared_sinks: tuple[int, ...] = ()
    zones: Bools | None = None  # nodes where flow may start or end, but not pass through
    open_zones: frozenset[int] | None = None  # see `between`
    file: str | None = None
    reading: Mapping[str, Any] = field(
        default_factory=dict
    )  # format, columns, direction: if chosen
    line_of_edge: Callable[[int], int | None] | None = None  # for error messages

    @staticmethod
    def from_arrays(
        tail: ArrayLike,
        head: ArrayLike,
        capacity: ArrayLike,
        reverse_capacity: ArrayLike | None = None,
        *,
        node_count: int | None = None,
        node_capacity: ArrayLike | None = None,
    ) -> "Network":
        """A network on nodes 0..n-1. Edges are one-way arcs unless given a reverse capacity.

        A single number serves as the capacity of every edge. The arrays are copied.
        """
        tails, heads = _node_numbers(tail, "tail"), _node_numbers(head, "head")
        if len(tails) != len(heads):
            raise InputError(f"tail has {len(tails)} entries but head has {len(heads)}")
        needed = int(max(tails.max(initial=-1), heads.max(initial=-1))) + 1
        if node_count is None and node_capacity is not None and np.ndim(node_capacity):
            node_count = max(needed, np.size(node_capacity))
        if node_count is not None and not needed <= node_count <= MAX_NODES:
            raise InputError(f"node_count must be between {needed} and {MAX_NODES:,}")
        forward = _column(capacity, len(tails), "capacity")
        both_ways = reverse_capacity is capacity
        reverse = None
        if reverse_capacity is not None and not both_ways:
            reverse = _column(reverse_capacity, len(tails), "reverse_capacity")
        nodes = Nodes(range(needed if node_count is None else node_count))
        columns = {"capacity": forward}
        network = Network(nodes, tails, heads, not both_ways, columns, reverse_column=reverse)
        if node_capacity is not None:
            limits = {"capacity": _column(node_capacity, len(nodes), "node_capacity")}
            network = replace(network, node_attributes=limits, node_limits="capacity")
        return network.checked()

    @staticmethod
    def from_table(
        table: Any,
        columns: tuple[str, str] | None = None,
        *,
        directed: bool | None = None,
        capacity: str | None = None,
        default_capacity: Number | None = None,
        unit: bool = False,
    ) -> "Network":
        """A network with one edge for each row of a pandas, polars or Arrow table.

        `columns` names the tail and the head, unless they have usual names such as source and
        target. `directed` is needed unless a Type column gives it. The rest is as in `using`.
        """
        from mwuflow.network.table import edges_of_frame  # pyarrow is slow to import

        names, tail, head, stated, attributes = edges_of_frame(table, columns)
        return Network(Nodes(names), tail, head, stated, attributes).using(
            capacity, default_capacity=default_capacity, unit=unit, directed=directed
        )

    def using(
        self,
        capacity: str | None = None,
        *,
        default_capacity: Number | None = None,
        unit: bool = False,
        node_capacity: str | None = None,
        directed: bool | None = None,
    ) -> "Network":
        """The same graph with capacities from another attribute, with gaps filled, or all 1;
        with capacities on its nodes; or with every edge one-way, or two-way."""
        for name in (capacity, node_capacity):
            if not isinstance(name, Hashable):
                raise InputError(f"give the name of an attribute, not a {type(name).__name__}")
        changes: dict[str, Any] = {}
        rule = self.capacity_rule.changed(capacity, default_capacity, unit)
        if rule != self.capacity_rule:
            changes |= {"capacity_rule": rule}
        if node_capacity not in (None, self.node_limits):
            changes |= {"node_limits": node_capacity}
        if directed is not None and self.reverse_column is not None:
            raise InputError("the reverse capacities already settle the direction of these edges")
        if directed is not None and directed is not self.directed:
            changes |= {"directed": bool(directed)}
            changes |= {"reading": {**self.reading, "directed": bool(directed)}}
        return replace(self, **changes) if changes else self

    def between(self, sources: Ints, sinks: Ints) -> "Network":
        """The network as these terminals see it: edges at any other zone have no capacity."""
        if self.zones is None:
            return self
        ends = frozenset([*sources.tolist(), *sinks.tolist()])
        return self if ends == self.open_zones else replace(self, open_zones=ends)

    def checked(self) -> "Network":
        """Read the capacities now, so that a bad one is reported at once."""
        _ = self.capacity, self.reverse_capacity, self.node_capacity
        return self

    @property
    def node_count(self) -> int:
        return len(self.nodes)

    @property
    def edge_count(self) -> int:
        return len(self.tail)

    @cached_property
    def capacity_attribute(self) -> str | None:
        """The edge attribute that holds the capacities; None when every edge counts the same."""
        return capacities.choose_attribute(
            self.capacity_rule, self.edge_attributes, self.file, self.edge_error
        )

    @property
    def capacity(self) -> Numbers:
        return self._limits[0]

    @property
    def reverse_capacity(self) -> Numbers:
        return self._limits[1]

    @cached_property
    def node_capacity_attribute(self) -> str | None:
        if self.node_limits is None:
            return None
        return capacities.choose_node_attribute(self.node_limits, self.node_attributes, self.file)

    @cached_property
    def node_capacity(self) -> Numbers | None:
        """For each node, with inf where there is no limit; None unless an attribute was chosen."""
        if (name := self.node_capacity_attribute) is None:
            return None

        def error(node: int, complaint: str) -> InputError:
            return InputError(f"the node {self.nodes[node]!r} {complaint}", self.file)

        column = capacities.in_any_case(name, self.node_attributes)
        return frozen(capacities.amounts(column, name, math.inf, error))

    @cached_property
    def integral(self) -> bool:
        """Whether every finite capacity is an integer."""
        limits = self.capacity, self.reverse_capacity, self.node_capacity
        return all(amounts is None or is_whole(amounts) for amounts in limits)

    def edge_ends(self, edge: int) -> tuple[Hashable, Hashable]:
        return self.nodes[self.tail[edge]], self.nodes[self.head[edge]]

    def edge_error(self, edge: int, complaint: str) -> InputError:
        """An error that names the edge, and its file and line where they are known."""
        tail, head = self.edge_ends(edge)
        line = self.line_of_edge(edge) if self.line_of_edge else None
        return InputError(f"the edge from {tail!r} to {head!r} {complaint}", self.file, line)

    @cached_property
    def _limits(self) -> tuple[Numbers, Numbers]:
        """Both capacities, in arrays of one kind."""
        if self.directed is None:
            cause = "it does not say whether its edges are one-way: add --directed or --undirected"
            raise InputError(cause, self.file)
        name, rule = self.capacity_attribute, self.capacity_rule
        if name is None:
            forward = rule.uniform(self.edge_count)
        else:
            column = capacities.in_any_case(name, self.edge_attributes)
            forward = capacities.amounts(column, name, rule.default, self.edge_error)
        if self.zones is not None and self.open_zones is not None:
            closed = self.zones.copy()
            closed[list(self.open_zones)] = False
            forward = np.where(closed[self.tail] | closed[self.head], 0, forward)
        if self.reverse_column is not None:
            back = capacities.amounts(
                self.reverse_column, "reverse capacity", rule.default, self.edge_error
            )
            if rule.unit:
                back = (back > 0).astype(np.int64)
            forward, back = capacities.of_one_kind(forward, back)
        elif isinstance(self.directed, np.ndarray):
            back = np.where(self.directed, 0, forward)
        else:
            back = np.zeros(self.edge_count, forward.dtype) if self.directed else forward
        if self.node_capacity is not None and not is_whole(self.node_capacity):
            forward, back = (
                capacities.of_one_kind(a, self.node_capacity)[0] for a in (forward, back)
            )
        return frozen(forward), frozen(back)

    def __repr__(self) -> str:
        return f"<Network of {self.node_count:,} nodes and {self.edge_count:,} edges>"


def _node_numbers(values: ArrayLike, name: str) -> Ints:
    wrong_shape = InputError(f"{name} must be a one-dimensional array of integer node numbers")
    try:
        array = np.asarray(values)
    except ValueError:  # rows of different lengths
        raise wrong_shape from None
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise wrong_shape
    if array.size > MAX_EDGES:
        raise InputError(f"a network may have {MAX_EDGES:,} edges at most")
    if array.size and not (array.min() >= 0 and array.max() < MAX_NODES):
        raise InputError(f"node numbers in {name} must be between 0 and {MAX_NODES - 1:,}")
    return array.astype(np.int32)


def _column(values: Any, rows: int, name: str) -> Column:
    # numpy would round a list that mixes huge integers with floats
    array = np.array(values, object) if isinstance(values, list | tuple) else np.asanyarray(values)
    if array.ndim == 0:
        return np.full(rows, array)
    if array.shape != (rows,):
        raise InputError(f"{name} has shape {array.shape}, but needs {rows} entries")
    return array.copy()
