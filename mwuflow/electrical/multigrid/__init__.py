"""Conjugate gradients, preconditioned by aggregation multigrid with K-cycles.

The method is Notay's (2010). Set-up costs about as much as a few cycles, which matters because
the conductances change every round.
"""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.electrical.laplacian import Laplacian, PreparedSolver
from mwuflow.electrical.multigrid.cycle import Cycle
from mwuflow.electrical.multigrid.hierarchy import Hierarchy


@dataclass(frozen=True)
class Multigrid:
    """The default Laplacian solver."""

    max_steps: int = 300

    def prepare(self, laplacian: Laplacian) -> PreparedSolver:
        return _ConjugateGradients(laplacian, self.max_steps)


class _ConjugateGradients:
    def __init__(self, laplacian: Laplacian, max_steps: int) -> None:
        self.laplacian, self.max_steps = laplacian, max_steps
        hierarchy = Hierarchy(laplacian.graph, laplacian.conductance)
        self._cycle = cache(partial(Cycle, hierarchy))

    def improve(self, potential: Floats, demand: Floats) -> None:
        self._cycle(symmetric=False).step(potential, demand)

    def solve(self, demand: Floats, tolerance: float) -> Floats:
        """Flexible CG: the cycle is not linear, so each direction is made conjugate anew."""
        inner = self.laplacian.graph.inner
        residual = np.where(inner, demand, 0).astype(np.float64)
        goal = tolerance**2 * _dot(residual, residual)
        x = np.zeros(len(inner))
        last: tuple[Floats, Floats] | None = None  # a direction, and its image over its energy
        for _ in range(self.max_steps):
            if _dot(residual, residual) <= goal:
                break
            direction = np.zeros(len(inner))
            self._cycle(symmetric=True).step(direction, residual)
            if last is not None:
                direction -= _dot(direction, last[1]) * last[0]
            image = -self.laplacian.inflow(direction) * inner
            energy = _dot(direction, image)
            if not energy > 0:
                break
            length = _dot(direction, residual) / energy
            x += length * direction
            residual -= length * image
            last = direction, image / energy
        return x


def _dot(x: Floats, y: Floats) -> float:
    """Not by BLAS, whose own threads would decide the order of the sum."""
    return float((x * y).sum())
