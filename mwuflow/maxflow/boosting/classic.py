"""The textbook method, after Christiano, Kelner, Mądry, Spielman and Teng (2011).

Hedge holds a distribution p over the m edges of an undirected graph, whose capacities are u. The
oracle sets resistances r = (p + ε/3m) / u² and returns the electrical flow f of value F. If a flow
of value F fits, the energy Σ r f² is at most 1 + ε/3, and by Cauchy–Schwarz the congestion |f| / u
then averages at most β = √(1 + ε/3) under p. An edge's gain is its congestion, so after T rounds

    the worst congestion of the plain average ≤ β + regret / T.

The answer is that average, divided by its worst congestion. Nothing else improves it.

The paper bisects on F. Here each round takes the largest F that its energy test allows, which is
never below the maximum flow. The paper's step is also far smaller, since it plans for the worst
congestion that could occur. Here the gains are divided by the worst that has occurred.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.electrical.flow import unit_flow
from mwuflow.electrical.laplacian import Laplacian, LaplacianSolver
from mwuflow.errors import InputError
from mwuflow.learn import Learner, Reply, boost, hedge, linear
from mwuflow.maxflow.boosting.method import Proposal, Standing
from mwuflow.network.network import Network
from mwuflow.tuning import TUNING


@dataclass(frozen=True, repr=False)
class Classic:
    """The textbook method, for undirected graphs: simple, and far slower than `Feedback`.

    `learner(m, eta)` makes the learner on the simplex over the m edges. Its losses lie in [0, 1].
    Whichever it is, the answer is certified.
    """

    learner: Callable[[int, float], Learner] = hedge
    undirected_only: ClassVar[bool] = True
    balanced: ClassVar[bool] = True

    def __repr__(self) -> str:
        return f"Classic(learner={getattr(self.learner, '__name__', '...')})"

    @property
    def patience(self) -> int:
        return TUNING.classic_patience

    def check(self, network: Network) -> None:
        if network.node_capacity is not None:
            raise InputError("node capacities need the feedback method: they make a graph directed")
        if (one_way := network.capacity != network.reverse_capacity).any():
            complaint = "is directed, but this method is for undirected graphs: use feedback"
            raise network.edge_error(int(one_way.argmax()), complaint)

    def proposals(self, now: Standing, solver: LaplacianSolver, eps: float) -> Iterator[Proposal]:
        oracle = ClassicOracle(now, solver, max(eps, TUNING.finest_gap))
        for step in boost(self.learner(now.graph.edge_count, TUNING.classic_eta), oracle):
            if oracle.failed:
                return
            feasible = step.mean / oracle.congestion(step.mean).max()
            yield Proposal(
                feasible.astype(np.float32), oracle.potential, step.point, step.reply.answer
            )


class ClassicOracle:
    """Given a distribution over the edges, the electrical flow. Congestion is an edge's gain."""

    def __init__(self, now: Standing, solver: LaplacianSolver, eps: float) -> None:
        self._now, self._eps, self._prepare = now, eps, solver.prepare
        self._capacity = np.maximum(now.scaled.cap, now.scaled.back).astype(np.float64)
        self.width = 1.0  # the worst congestion so far
        self.failed = False  # whether the Laplacian solve was too poor to go on

    def congestion(self, flow: Floats) -> Floats:
        u = self._capacity
        return np.divide(np.abs(flow), u, out=np.zeros_like(u), where=u > 0)

    def __call__(self, p: Floats) -> Reply:
        u, eps = self._capacity, self._eps
        if p.shape != u.shape or p.min() < 0 or not abs(p.sum() - 1) < 1e-6:
            raise InputError(f"the classic method needs a learner on the simplex of size {len(u)}")
        laplacian = Laplacian(self._now.graph, u**2 / (p + eps / (3 * len(p))))
        unit = unit_flow(laplacian, self._prepare(laplacian), tolerance=eps / 100)
        self.failed = not unit.imbalance < eps
        self.potential = unit.potentials / unit.potentials[self._now.graph.blocks.sources[0]]
        value = min(self._now.upper, math.sqrt((1 + eps / 3) / unit.effective_resistance))
        congestion = self.congestion(flow := value * unit.currents)
        self.width = max(self.width, congestion.max())
        return Reply(linear(1 - congestion / self.width), flow)
