"""The one graph type that every reader makes and every solver takes.

Edge e joins tail[e] to head[e] and carries any amount in [-reverse_capacity[e], capacity[e]]: an
undirected edge has both equal, and a one-way arc has no reverse capacity.
"""

from __future__ import annotations

import math
from collections import ChainMap
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mwuflow.arrays import Bools, Ints, Number, Numbers, cached, frozen, largest, least
from mwuflow.errors import InputError
from mwuflow.network import capacities, grid
from mwuflow.network.columns import (
    Column,
    PieceColumn,
    edge_dicts,
    has_mask,
    numeric_names,
    with_pieces,
)
from mwuflow.network.lookalikes import merge_equal_forms
from mwuflow.network.nodes import Nodes
from mwuflow.network.numbers import is_whole

MAX_NODES = 500_000_000
MAX_EDGES = 1_000_000_000  # so that both ends of every edge have a 32-bit number

# An attribute's name, a number for each edge, or a function (tail, head, attributes) of an edge.
Capacity = str | ArrayLike | Callable[[Any, Any, dict[str, Any]], Any]


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes, edges and their attributes. Capacities are read from those on first use."""

    nodes: Nodes
    tail: Ints  # int32 and immutable, like head
    head: Ints
    directed: bool | Bools | None  # for all edges, or for each; None if the input does not say
    edge_attributes: Mapping[str, Column] = field(default_factory=dict)
    node_attributes: Mapping[str, Column] = field(default_factory=dict)
    graph_attributes: Mapping[str, Any] = field(default_factory=dict)
    capacity_rule: capacities.CapacityRule = field(default_factory=capacities.CapacityRule)
    reverse_column: Column | None = None  # reverse capacities given edge by edge
    node_limits: str | None = None  # the node attribute that limits what passes through a node
    lower_name: str | None = None  # the edge attribute with the least that an arc must carry
    cost_name: str | None = None  # and the one with the cost of each unit
    shape: tuple[int, ...] | None = None  # of a grid
    image: Numbers | None = None  # its values, to draw on
    coordinates: Numbers | None = None  # to draw each node at, instead of its attributes'; or nan
    declared_amounts: Numbers | None = None  # for each node: positive supplies, negative demands
    declared_sources: tuple[int, ...] = ()  # terminals that the file's format marks
    declared_sinks: tuple[int, ...] = ()
    zones: Bools | None = None  # nodes where flow may start or end, but not pass through
    open_zones: frozenset[int] | None = None  # see `between`
    one_way_zones: tuple[frozenset[int], ...] = ()  # open ones that are only left, and only entered
    closed: Bools | None = None  # edges that `without` took out
    two_way: Bools | None = None  # edges whose reverse capacity an edit keeps equal to the other
    symmetric: bool = False  # the file holds each edge in both directions, so neither is its own
    direction_doubt: tuple[str, int] | None = None  # why `directed` is None, and the line
    file: str | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)  # the options that were chosen
    line_of_edge: Callable[[int], int | None] | None = None  # for error messages
    # The entries of a matrix that only repeat another, or how to find them from the capacities.
    mirrored: Bools | Callable[[Network, Numbers], Bools] | None = None
    row_labels: Any = None  # the index of the pandas frame whose rows are the edges

    def __post_init__(self) -> None:
        """Kernels index by the ends without checking, so they are checked here and then sealed."""
        for name in ("tail", "head"):
            object.__setattr__(self, name, _sealed(getattr(self, name), name, len(self.nodes)))
        if len(self.tail) != len(self.head):
            raise InputError(f"tail has {len(self.tail)} entries but head has {len(self.head)}")

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Copying and unpickling make arrays writable, so those derived are made anew."""
        vars(self).update({name: state[name] for name in state.keys() & self.__dataclass_fields__})
        self.__post_init__()

    @staticmethod
    def from_arrays(
        tail: ArrayLike,
        head: ArrayLike,
        capacity: ArrayLike,
        reverse_capacity: ArrayLike | None = None,
        *,
        node_count: int | None = None,
        node_capacity: ArrayLike | None = None,
    ) -> Network:
        """A network on nodes 0..n-1. Edges are one-way arcs unless given a reverse capacity.

        A single number serves as the capacity of every edge. The arrays are copied.
        """
        tails, heads = _node_numbers(tail, "tail"), _node_numbers(head, "head")
        needed = int(max(largest(ends) if len(ends) else -1 for ends in (tails, heads))) + 1
        if needed > MAX_NODES:
            raise InputError(f"node numbers must be between 0 and {MAX_NODES - 1:,}")
        if node_count is None and node_capacity is not None and np.ndim(node_capacity):
            node_count = max(needed, np.size(node_capacity))
        if node_count is not None and not needed <= node_count <= MAX_NODES:
            raise InputError(f"node_count must be between {needed} and {MAX_NODES:,}")
        forward = as_column(capacity, len(tails), "capacity")
        both_ways = reverse_capacity is capacity
        reverse = None
        if reverse_capacity is not None and not both_ways:
            reverse = as_column(reverse_capacity, len(tails), "reverse_capacity")
        nodes = Nodes(range(needed if node_count is None else node_count))
        columns = {"capacity": forward}
        network = Network(nodes, tails, heads, not both_ways, columns, reverse_column=reverse)
        if node_capacity is not None:
            limits = {"capacity": as_column(node_capacity, len(nodes), "node_capacity")}
            network = replace(network, node_attributes=limits, node_limits="capacity")
        return network.checked()

    @staticmethod
    def from_grid(
        shape: Sequence[int], capacity: Any, diagonal: bool = False, *, values: Any = None
    ) -> Network:
        """A lattice whose cells are joined both ways to their neighbours, and numbered row by row.

        `capacity` is a number, a list with a number or an array for each direction, or a function
        of two arrays: the entries of the image `values` at both ends of the edges.
        """
        sides = grid.checked_shape(shape, MAX_NODES)
        image = None if values is None else frozen(grid.checked_image(values, sides))
        tail, head, amounts = grid.lattice(sides, capacity, diagonal, image)
        nodes, columns = Nodes(range(math.prod(sides))), {"capacity": frozen(amounts)}
        return Network(nodes, tail, head, False, columns, shape=sides, image=image).checked()

    @staticmethod
    def from_table(
        table: Any,
        columns: tuple[str, str] | None = None,
        *,
        directed: bool | None = None,
        capacity: Capacity | None = None,
        default_capacity: Number | None = None,
        unit: bool = False,
    ) -> Network:
        """A network with one edge for each row of a pandas, polars or Arrow table.

        `columns` names the tail and the head, unless they have usual names such as source and
        target. `directed` is needed unless a Type column gives it. The rest is as in `using`.
        """
        from mwuflow.network.table import edges_of_frame  # pyarrow is slow to import

        names, tail, head, stated, attributes = edges_of_frame(table, columns, directed)
        names, tail, head = merge_equal_forms(names, tail, head)
        index = table.index if hasattr(table, "iloc") else None
        graph = Network(Nodes(names), tail, head, stated, with_pieces(attributes), row_labels=index)
        return graph.using(
            capacity, default_capacity=default_capacity, unit=unit, directed=directed
        )

    def using(
        self,
        capacity: Capacity | None = None,
        *,
        default_capacity: Number | None = None,
        unit: bool = False,
        node_capacity: str | None = None,
        directed: bool | None = None,
        lower: Capacity | None = None,
        cost: Capacity | None = None,
    ) -> Network:
        """The same graph with capacities from another attribute, an array or a function
        (u, v, data) of each edge, with gaps filled, or all 1; with capacities on its nodes; with
        every edge one-way, or two-way; or with lower bounds or costs, given like capacities."""
        self.nodes.compare_names(self.file)
        if (
            capacity is default_capacity is node_capacity is directed is lower is cost is None
            and not unit
        ):
            return self
        if not isinstance(node_capacity, Hashable):
            kind = type(node_capacity).__name__
            raise InputError(f"node_capacity takes the name of an attribute, not a {kind}")
        changes: dict[str, Any] = {}
        names: dict[str, Any] = {"capacity": capacity, "lower": lower, "cost": cost}
        for role, choice in names.items():
            if self._is_given(choice):
                names[role] = f"given_{role}"
                below: Any = changes.get("edge_attributes", self.edge_attributes)
                changes["edge_attributes"] = ChainMap(
                    {names[role]: self._given(choice, role)}, below
                )
            if role != "capacity" and names[role] not in (None, getattr(self, f"{role}_name")):
                changes[f"{role}_name"] = names[role]
        rule = self.capacity_rule.changed(names["capacity"], default_capacity, unit)
        if rule != self.capacity_rule:
            changes |= {"capacity_rule": rule}
        if node_capacity not in (None, self.node_limits):
            changes |= {"node_limits": node_capacity}
        if directed is not None and self.reverse_column is not None:
            raise InputError("the reverse capacities already settle the direction of these edges")
        if directed and self.symmetric:
            cause = "it is symmetric, so every edge runs both ways: leave out --directed"
            raise InputError(cause, self.file)
        if directed is not None and directed is not self.directed:
            changes |= {"directed": bool(directed)}
            changes |= {"reading": {**self.reading, "directed": bool(directed)}}
        return replace(self, **changes) if changes else self

    def _is_given(self, capacity: Any) -> bool:
        """Whether these are capacities, and no name. networkx allows a tuple as a name."""
        if isinstance(capacity, tuple):
            return not isinstance(next(iter(capacity), ""), str)
        return callable(capacity) or (np.iterable(capacity) and not isinstance(capacity, str))

    def _given(self, capacity: Any, role: str) -> Column:
        if self.reverse_column is not None and role == "capacity":
            raise InputError("these edges have reverse capacities: give both kinds to from_arrays")
        if isinstance(capacity, Mapping | set | frozenset):
            raise InputError(
                f"a {type(capacity).__name__} is not in the order of the edges: give a list, "
                "or a function such as capacity=lambda u, v, data: amounts[u, v]"
            )
        rows = range(self.edge_count) if self.row_labels is None else self.row_labels
        if hasattr(capacity, "iloc") and not capacity.index.equals(type(capacity)(0, rows).index):
            raise InputError(
                "the capacities' index is not that of the edges: give series.loc[frame.index] "
                "to go by label, or series.to_numpy() to go by position"
            )
        if not callable(capacity):
            listed = capacity if hasattr(capacity, "__array__") else list(capacity)
            return as_column(listed, self.edge_count, role)
        ends = self.nodes.named(self.tail), self.nodes.named(self.head)
        data = edge_dicts(self.edge_attributes, self.edge_count)
        values = PieceColumn(map(capacity, *ends, data))
        for edge, value in enumerate(values):
            if isinstance(value, str):  # "3" * 2 is "33"
                complaint = f"got the text {value!r:.40} from the capacity function: use float()"
                raise self.edge_error(edge, complaint)
        return values

    def with_capacity(self, capacity: Any) -> Network:
        """A copy with new capacities: an array for all edges, or a dict for some.

        An edge is named by its place, as (tail, head), or as an entry of `result.cut`.
        """
        from mwuflow.network.editing import with_capacity

        return with_capacity(self, capacity)

    def without(self, edges: Iterable[Any] = (), nodes: Any = None) -> Network:
        """A copy in which these edges, and all at these nodes, carry nothing. Places are kept."""
        from mwuflow.network.editing import without

        return without(self, edges, nodes)

    def between(self, sources: Ints, sinks: Ints, *limited: Ints) -> Network:
        """The network as these terminals see it: edges at any other zone have no capacity.

        `limited` are the nodes with a supply, and those with a demand. A zone among them may only
        be left, or only entered.
        """
        if self.zones is None:
            return self
        ends = frozenset([*sources.tolist(), *sinks.tolist()])
        one_way = tuple(frozenset(nodes[self.zones[nodes]].tolist()) - ends for nodes in limited)
        if both := one_way and one_way[0] & one_way[1]:
            cause = f"the zone {self.nodes[min(both)]!r} has both a supply and a demand"
            raise InputError(f"{cause}, but nothing may pass through it: give the net", self.file)
        if (seen := (ends.union(*one_way), one_way)) == (self.open_zones, self.one_way_zones):
            return self
        return replace(self, open_zones=seen[0], one_way_zones=one_way)

    def checked(self) -> Network:
        """Read the capacities now, so that a bad one is reported at once."""
        _ = self.capacity, self.reverse_capacity, self.node_capacity, self.lower, self.cost
        return self

    @property
    def node_count(self) -> int:
        return len(self.nodes)

    @property
    def edge_count(self) -> int:
        return len(self.tail)

    @cached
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

    @cached
    def node_capacity_attribute(self) -> str | None:
        if self.node_limits is None:
            return None
        return capacities.choose_node_attribute(self.node_limits, self.node_attributes, self.file)

    @cached
    def node_capacity(self) -> Numbers | None:
        """For each node, with inf where there is no limit; None unless an attribute was chosen."""
        if (name := self.node_capacity_attribute) is None:
            return None

        def error(node: int, complaint: str) -> InputError:
            return InputError(f"the node {self.nodes[node]!r} {complaint}", self.file)

        column = capacities.in_any_case(name, self.node_attributes)
        return frozen(capacities.amounts(column, name, math.inf, error))

    @cached
    def lower(self) -> Numbers | None:
        """The least that each edge must carry; None unless an attribute was chosen."""
        if self.lower_name is None:
            return None
        lower = self._term(self.lower_name, "lower bound", default=0)
        lower = lower if self.closed is None else frozen(np.where(self.closed, 0, lower))
        two_way = (self.reverse_capacity > 0) & (lower > 0)
        self.refuse_edges(
            two_way, "runs both ways, so it cannot have a lower bound: make it an arc"
        )
        self.refuse_edges(lower < 0, "has a negative lower bound: write 0 for none")
        self.refuse_edges(lower > self.capacity, "has a lower bound above its capacity")
        return lower

    @cached
    def cost(self) -> Numbers | None:
        """Of each unit on each edge, in either direction; None unless an attribute was chosen."""
        if self.cost_name is None:
            return None
        cost = self._term(self.cost_name, "cost", default=None)
        two_way = (self.reverse_capacity > 0) & (cost < 0)
        self.refuse_edges(
            two_way, "runs both ways, so it cannot have a negative cost: make it an arc"
        )
        return cost

    @property
    def forces_flow(self) -> bool:
        """Whether any arc has a lower bound above 0."""
        return self.lower is not None and bool(self.lower.any())

    def refuse_terms(self, job: str, node_capacities: bool = True) -> None:
        """For a job that knows no lower bounds and, unless told, no node capacities."""
        if self.forces_flow:
            raise InputError(f"{job} does not take lower bounds", self.file)
        if node_capacities and self.node_capacity is not None:
            cause = f"{job} does not take node capacities: put each on an edge of its own"
            raise InputError(cause, self.file)

    @property
    def least_flow(self) -> Numbers:
        """For each edge: its lower bound, or minus its reverse capacity."""
        return -self.reverse_capacity if self.lower is None else self.lower - self.reverse_capacity

    def _term(self, name: str, meaning: str, default: Number | None) -> Numbers:
        found = capacities.find_attribute(name, self.edge_attributes, self.file)
        if found is None and self.edge_count:
            others = ", ".join(map(repr, numeric_names(self.edge_attributes))) or "none"
            cause = f"no edge has the attribute {name!r} for its {meaning}. Numeric ones: {others}"
            if name.startswith("given_"):
                cause += (
                    f". It was given in Python: pass network.using({name[6:]}=...) as the graph"
                )
            raise InputError(cause, self.file)
        column = [] if found is None else capacities.in_any_case(found, self.edge_attributes)
        return frozen(capacities.amounts(column, meaning, default, self.edge_error, signed=True))

    def refuse_edges(self, faulty: Bools, complaint: str) -> None:
        """Raise an error that names the first of the faulty edges, if there is one."""
        if faulty.any():
            raise self.edge_error(int(faulty.argmax()), complaint)

    @cached
    def integral(self) -> bool:
        """Whether every finite capacity is an integer."""
        limits = self.capacity, self.reverse_capacity, self.node_capacity, self.lower
        return all(is_whole(amounts) for amounts in limits if amounts is not None)

    def edge_ends(self, edge: int) -> tuple[Hashable, Hashable]:
        """The names of its tail and its head."""
        return self.nodes[self.tail[edge]], self.nodes[self.head[edge]]

    def edge_error(self, edge: int, complaint: str) -> InputError:
        """An error that names the edge, and its file and line where they are known."""
        tail, head = self.edge_ends(edge)
        line = self.line_of_edge(edge) if self.line_of_edge else None
        return InputError(f"the edge from {tail!r} to {head!r} {complaint}", self.file, line)

    @cached
    def _limits(self) -> tuple[Numbers, Numbers]:
        """Both capacities, in arrays of one kind."""
        if self.directed is None:
            unstated = "it does not say whether its edges are one-way", None
            cause, line = self.direction_doubt or unstated
            flags = "--directed or --undirected" if self.file else "directed=True or directed=False"
            raise InputError(f"{cause}: add {flags}", self.file, line)
        name, rule = self.capacity_attribute, self.capacity_rule
        if name is None:
            forward = rule.uniform(self.edge_count)
        else:
            column = capacities.in_any_case(name, self.edge_attributes)
            forward = capacities.amounts(column, name, rule.default, self.edge_error)
        if self.mirrored is not None and self.directed is False:
            repeats = self.mirrored(self, forward) if callable(self.mirrored) else self.mirrored
            forward = np.where(repeats, 0, forward)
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
        if self.closed is not None:
            forward, back = np.where(self.closed, 0, forward), np.where(self.closed, 0, back)
        if self.open_zones is not None and self.one_way_zones:
            left, entered = (
                np.isin(np.arange(self.node_count), list(z)) for z in self.one_way_zones
            )
            forward = np.where(left[self.head] | entered[self.tail], 0, forward)
            back = np.where(left[self.tail] | entered[self.head], 0, back)
        if self.node_capacity is not None and not is_whole(self.node_capacity):
            forward, back = (
                capacities.of_one_kind(a, self.node_capacity)[0] for a in (forward, back)
            )
        return frozen(forward), frozen(back)

    def __repr__(self) -> str:
        return f"<Network of {self.node_count:,} nodes and {self.edge_count:,} edges>"


def _node_numbers(values: ArrayLike, name: str) -> Ints:
    if has_mask(values):
        raise InputError(f"{name} has masked entries: leave those edges out of every array")
    try:
        array = np.asarray(values)
    except ValueError:  # rows of different lengths
        array = np.empty((0, 0))
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise InputError(f"{name} must be a one-dimensional array of integer node numbers")
    if array.size > MAX_EDGES:
        raise InputError(f"a network may have {MAX_EDGES:,} edges at most")
    return array if array.size else np.empty(0, np.int32)


def _sealed(values: ArrayLike, name: str, node_count: int) -> Ints:
    """Node numbers in `bytes`, which nobody can write to, even by setting the array's flags."""
    array = _node_numbers(values, name)
    if array.size and not (least(array) >= 0 and largest(array) < node_count):
        raise InputError(f"node numbers in {name} must be between 0 and {node_count - 1:,}")
    if isinstance(array.base, bytes) and array.dtype == np.int32 and not array.flags.writeable:
        return array
    return np.frombuffer(array.astype(np.int32, copy=False).tobytes(), np.int32)


def as_column(values: Any, rows: int, name: str) -> Column:
    # numpy would round a list that mixes huge integers with floats
    array = np.array(values, object) if isinstance(values, list | tuple) else np.asanyarray(values)
    if array.ndim == 0:
        return frozen(np.ma.repeat(array, rows) if np.ma.is_masked(array) else np.full(rows, array))
    if array.shape != (rows,):
        raise InputError(f"{name} has shape {array.shape}, but needs {rows} entries")
    return frozen(array.copy())
