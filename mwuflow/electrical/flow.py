"""Electrical flow: the flow of one unit with the least energy Σ flow² / conductance."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mwuflow.arrays import Floats, frozen
from mwuflow.electrical.graph import BlockGraph
from mwuflow.electrical.laplacian import Laplacian, LaplacianSolver, PreparedSolver, check_solver
from mwuflow.electrical.multigrid import Multigrid
from mwuflow.errors import InputError
from mwuflow.network.convert import as_network
from mwuflow.network.lookup import terminals
from mwuflow.network.network import Capacity
from mwuflow.network.problem import Reduction
from mwuflow.tabular import EdgeTabular, directed_amounts, edge_ends

_REFINEMENTS = 8


@dataclass(frozen=True, eq=False)
class ElectricalFlow(EdgeTabular):
    """One unit of current from the source to the sink."""

    currents: Floats  # for each edge, when one unit flows; negative from head to tail
    potentials: Floats  # for each node: 0 at the sink, the effective resistance at the source
    effective_resistance: float
    imbalance: float  # the current that fails to conserve, summed over the nodes
    network: Any = field(default=None, repr=False)

    def columns(self) -> dict[str, Any]:
        table = edge_ends(self.network) | {"current": self.currents}
        return table | directed_amounts(self.network, self.currents)


def electrical_flow(
    graph: Any,
    source: Any,
    sink: Any,
    capacity: Capacity | None = None,
    *,
    default_capacity: float | None = None,
    unit: bool = False,
    solver: LaplacianSolver | None = None,
    tolerance: float = 1e-10,
) -> ElectricalFlow:
    """Send one unit of current from source to sink, with capacities as conductances.

    Direction is ignored. Between terminals that no path joins, the resistance is infinite and
    nothing flows. Raises InputError if the solver cannot bring the imbalance near `tolerance`.
    """
    check_solver(solver := solver or Multigrid())
    if not 0 < tolerance < 1:
        raise InputError(f"the tolerance must be above 0 and below 1, not {tolerance!r}")
    network = as_network(graph, prefer_undirected=True)
    direction = False if network.directed is None else None
    network = network.using(
        capacity, default_capacity=default_capacity, unit=unit, directed=direction
    )
    network = replace(network, node_limits=None) if network.node_limits else network
    ends = terminals(network.nodes, source, sink)
    network = network.between(*ends)
    layout = BlockGraph(Reduction(network, *ends).problem)
    edges = layout.origin >> 1
    conductance = np.maximum(network.capacity, network.reverse_capacity)[edges].astype(np.float64)
    if np.isinf(conductance).any():
        edge = int(edges[np.argmax(conductance)])
        raise network.edge_error(edge, "has an infinite conductance: merge its two ends")
    if not _joined(layout):
        nothing = frozen(np.zeros(network.edge_count)), frozen(np.zeros(network.node_count))
        return ElectricalFlow(*nothing, math.inf, 0.0, network)
    scale = conductance.max()
    laplacian = Laplacian(layout, conductance / scale)
    flow = unit_flow(laplacian, solver.prepare(laplacian), tolerance)
    if not flow.imbalance <= max(1e-6, 100 * tolerance):
        raise InputError(
            "the Laplacian solver did not converge: try another, or narrow the conductances' range"
        )
    return ElectricalFlow(
        frozen(layout.restore(flow.currents)),
        frozen(flow.potentials[layout.position] / scale),
        float(flow.effective_resistance / scale),
        flow.imbalance,
        network,
    )


def unit_flow(laplacian: Laplacian, solver: PreparedSolver, tolerance: float) -> ElectricalFlow:
    """The electrical flow between a graph's terminals, which a path must join.

    Currents are summed from each correction, not derived from the final potentials: beside a weak
    cut the drop over a strong edge is lost in their rounding.
    """
    graph = laplacian.graph
    potential = np.zeros(graph.node_count)
    potential[graph.blocks.sources] = 1
    current, accuracy = laplacian.current(potential), tolerance
    for attempt in range(_REFINEMENTS + 1):
        inflow = np.bincount(graph.head, current, graph.node_count).astype(float, copy=False)
        inflow -= np.bincount(graph.tail, current, graph.node_count)
        value, error = inflow[graph.blocks.sinks].sum(), np.abs(inflow[graph.inner]).sum()
        if error <= tolerance * value or attempt == _REFINEMENTS:
            break
        if attempt and value > 0:
            accuracy = max(tolerance, 0.1 * tolerance * value / error)
        correction = solver.solve(inflow, accuracy)
        potential += correction
        current += laplacian.current(correction)
    if not value > 0:
        return ElectricalFlow(current, potential, math.inf, math.inf)
    return ElectricalFlow(current / value, potential / value, 1 / value, float(error / value))


def _joined(graph: BlockGraph) -> bool:
    near = graph.reached(graph.blocks.sources)
    return bool((near[graph.tail] != near[graph.head]).any())
