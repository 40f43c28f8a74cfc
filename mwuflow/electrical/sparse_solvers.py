"""Laplacian solvers from scipy and pyamg: alternatives to the multigrid, and its reference."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import cg

from mwuflow.arrays import Floats
from mwuflow.compiled.threads import checkpoint
from mwuflow.electrical.laplacian import Laplacian, PreparedSolver

ROUGH = 0.02  # the residual that `improve` aims for


@dataclass(frozen=True)
class JacobiCG:
    """scipy's conjugate gradients with a diagonal preconditioner: good on expanders."""

    max_steps: int = 20_000

    def prepare(self, laplacian: Laplacian) -> PreparedSolver:
        return _PreconditionedCG(self._preconditioner, self.max_steps, laplacian)

    def _preconditioner(self, matrix: Any) -> Any:
        return sparse.diags_array(1 / matrix.diagonal())


@dataclass(frozen=True)
class PyAMG:
    """Conjugate gradients with pyamg's Ruge–Stüben multigrid: good on meshes, slow on hubs."""

    max_steps: int = 300

    def prepare(self, laplacian: Laplacian) -> PreparedSolver:
        return _PreconditionedCG(self._preconditioner, self.max_steps, laplacian)

    def _preconditioner(self, matrix: Any) -> Any:
        import pyamg

        # Without the second pass it stalls on spread weights; the default coarse solver is dense.
        splitting = ("RS", {"second_pass": True})
        levels = pyamg.ruge_stuben_solver(matrix, CF=splitting, coarse_solver="splu")
        return levels.aspreconditioner()


class _PreconditionedCG:
    def __init__(self, build: Callable[[Any], Any], max_steps: int, laplacian: Laplacian) -> None:
        graph, live = laplacian.graph, laplacian.conductance > 0
        ends = graph.tail[live].astype(np.int32), graph.head[live].astype(np.int32)
        weights = laplacian.conductance[live].astype(np.float64)
        upper = sparse.csr_array((weights, ends), shape=(graph.node_count,) * 2)
        adjacency = upper + upper.T
        # A part without a terminal would make the matrix singular.
        part = csgraph.connected_components(adjacency, directed=False)[1]
        self._free = np.flatnonzero(graph.inner & np.isin(part, part[~graph.inner]))
        whole = sparse.csr_array(sparse.diags_array(adjacency.sum(axis=1)) - adjacency)
        self._matrix = matrix = whole[self._free][:, self._free]
        matrix.indices, matrix.indptr = (
            a.astype(np.int32) for a in (matrix.indices, matrix.indptr)
        )
        self._preconditioner = build(matrix) if len(self._free) else None
        self._max_steps = max_steps

    def improve(self, potential: Floats, demand: Floats) -> None:
        potential += self.solve(demand, ROUGH)

    def solve(self, demand: Floats, tolerance: float) -> Floats:
        x, b = np.zeros(len(demand)), demand[self._free].astype(np.float64)
        if b.any():
            with np.errstate(all="ignore"):  # a breakdown shows as NaN, and is then no progress
                found, _ = cg(
                    self._matrix,
                    b,
                    rtol=tolerance,
                    maxiter=self._max_steps,
                    M=self._preconditioner,
                    callback=lambda _: checkpoint(),
                )
            x[self._free] = found if np.isfinite(found).all() else 0
        return x
