"""Exact maximum flow by other libraries: `NETWORKX(network, [source], [sink])` is the value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from mwuflow.arrays import Number, Numbers
from mwuflow.network.network import Network
from mwuflow.peers.integer_problem import IntegerProblem

Solve = Callable[[], int]


class CannotHold(Exception):
    """The peer would wrap or round these capacities."""

    def __init__(self, bits: int) -> None:
        super().__init__(f"cannot hold these numbers in {bits}-bit integers")


@dataclass(frozen=True)
class Peer:
    name: str
    module: str  # the one that holds its solver
    prepare: Callable[[IntegerProblem], Solve]  # builds its input, so that solving is timed alone

    @property
    def installed(self) -> bool:
        return find_spec(self.module.partition(".")[0]) is not None

    def __call__(self, network: Network, sources: Sequence[int], sinks: Sequence[int]) -> Number:
        """The maximum flow between nodes given by index. Raises CannotHold."""
        problem = IntegerProblem.of(network, sources, sinks)
        return problem.original_value(self.prepare(problem)())


def _prepare_networkx(problem: IntegerProblem) -> Solve:
    import networkx

    if np.array_equal(problem.capacity, problem.reverse_capacity):
        graph, edges = networkx.Graph(), (problem.tail, problem.head, problem.capacity)
    else:
        graph, edges = networkx.DiGraph(), problem.arcs()
    graph.add_nodes_from([problem.source, problem.sink])
    for tail, head, capacity in zip(*(column.tolist() for column in edges), strict=True):
        parallel = graph.get_edge_data(tail, head, {"capacity": 0})["capacity"]
        graph.add_edge(tail, head, capacity=capacity + parallel)
    return lambda: networkx.maximum_flow_value(graph, problem.source, problem.sink)


def _prepare_scipy(problem: IntegerProblem) -> Solve:
    from scipy.sparse import csgraph, csr_array

    tail, head, capacity = problem.arcs()
    shape = (problem.node_count, problem.node_count)
    matrix = csr_array((_fitted(capacity, bits=32), (tail, head)), shape)
    _fitted((matrix + matrix.T).data, bits=32)  # a residual sums parallel and opposite arcs
    matrix = matrix.astype(np.int32)
    return lambda: int(csgraph.maximum_flow(matrix, problem.source, problem.sink).flow_value)


def _prepare_ortools(problem: IntegerProblem) -> Solve:
    from ortools.graph.python.max_flow import SimpleMaxFlow

    tail, head, capacity = problem.arcs()
    solver = SimpleMaxFlow()
    solver.add_arcs_with_capacity(tail, head, _fitted(capacity, bits=64))

    def solve() -> int:
        status = solver.solve(problem.source, problem.sink)
        if status == solver.POSSIBLE_OVERFLOW:
            raise CannotHold(bits=64)
        if status != solver.OPTIMAL:
            raise RuntimeError(f"OR-Tools ended with {status}")
        return solver.optimal_flow()

    return solve


def _fitted(capacity: Numbers, bits: int) -> Numbers:
    """The capacities as int64, provided that each fits a signed integer of this width."""
    if int(capacity.max(initial=0)) >= 2 ** (bits - 1):
        raise CannotHold(bits)
    return capacity.astype(np.int64)


NETWORKX = Peer("networkx", "networkx", _prepare_networkx)
SCIPY = Peer("scipy", "scipy.sparse.csgraph", _prepare_scipy)
ORTOOLS = Peer("OR-Tools", "ortools.graph.python.max_flow", _prepare_ortools)
PEERS = (NETWORKX, SCIPY, ORTOOLS)
