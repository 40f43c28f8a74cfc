"""The grounded Laplacian of a graph, and what a solver for it must offer.

With conductances c, potentials p drive the current c[e] (p[tail] − p[head]) along edge e, and
(L p)[u] is the net current out of node u. The terminals are the ground: solvers hold them at 0 and
ignore the demand on them. A part that touches no terminal must have no net demand.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.compiled.kernel import kernel, span
from mwuflow.electrical.graph import BlockGraph
from mwuflow.errors import InputError


@dataclass(frozen=True, eq=False)
class Laplacian:
    graph: BlockGraph
    conductance: Floats  # float32 or float64; solvers may work in this precision

    def inflow(self, potential: Floats) -> Floats:
        """−L p: the net current into each node."""
        graph, inflow = self.graph, np.zeros(self.graph.node_count, self.conductance.dtype)
        graph.blocks.over_edges(
            _add_inflow, graph.tail, graph.head, self.conductance, potential, inflow
        )
        return inflow

    def current(self, potential: Floats) -> Floats:
        return self.conductance * (potential[self.graph.tail] - potential[self.graph.head])


class PreparedSolver(Protocol):
    def improve(self, potential: Floats, demand: Floats) -> None:
        """Add to `potential` a cheap solution of L x = demand that is nearer than 0 in energy."""

    def solve(self, demand: Floats, tolerance: float) -> Floats:
        """Solve L x = demand, aiming for a residual of `tolerance` times the demand's norm."""


class LaplacianSolver(Protocol):
    def prepare(self, laplacian: Laplacian) -> PreparedSolver:
        """Do the work that serves every demand."""


def check_solver(solver: LaplacianSolver) -> None:
    if isinstance(solver, type) or not hasattr(solver, "prepare"):
        raise InputError(f"solver must be mwuflow.Multigrid(), PyAMG() or JacobiCG(): {solver!r}")


@kernel
def _add_inflow(
    first: int, end: int, tail: Ints, head: Ints, c: Floats, p: Floats, inflow: Floats
) -> None:
    for e in span(first, end):
        u, v = tail[e], head[e]
        current = c[e] * (p[u] - p[v])
        inflow[u] -= current
        inflow[v] += current
