"""The scheme of Christiano, Kelner, Mądry, Spielman and Teng (2011), for undirected graphs.

Hedge holds a distribution p over the m edges, whose capacities are u. The oracle sets resistances
r = (p + ε/3m) / u² and returns the electrical flow f of value F. If a flow of value F fits, the
energy Σ r f² is at most 1 + ε/3, and by Cauchy–Schwarz the congestion |f| / u then averages at most
β = √(1 + ε/3) under p. Hedge turns that average into a bound on every edge: with η = ε, and rounds
weighted by 1 / (their worst congestion) to a total W, the mean flow has congestion at most

    β (e^η − 1) / η + ln m / (η W).

Two liberties are taken with the paper. It bisects on F; here each round takes the largest F that
its energy test allows, which is never below the maximum flow. And ε starts large and halves each
time W reaches ln m / ε², since the certified gap usually closes long before the proof says.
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
from mwuflow.learn import Learner, Reply, boost, hedge
from mwuflow.maxflow.boosting.method import Proposal, Standing
from mwuflow.network.network import Network
from mwuflow.tuning import TUNING

FIRST_EPS, LAST_EPS = 0.5, 1e-4


@dataclass(frozen=True)
class Classic:
    """The textbook method: proved, and far slower than `Feedback`.

    `learner(m, eta)` makes the learner on the simplex over the m edges. The proof is for Hedge;
    with any other, the answer is certified all the same.
    """

    learner: Callable[[int, float], Learner] = hedge
    undirected_only: ClassVar[bool] = True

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
        m, accuracy = now.graph.edge_count, FIRST_EPS
        while accuracy >= max(eps / 8, LAST_EPS):
            oracle = ClassicOracle(now, solver, accuracy)
            for count, step in enumerate(boost(self.learner(m, accuracy), oracle)):
                # The proof is about the mean, but the latest flow is often ahead of it.
                flow = step.reply.answer if count % 2 else step.mean
                yield Proposal(flow.astype(np.float32), oracle.potential)
                if step.total_weight >= math.log(m + 1) / accuracy**2 or oracle.failed:
                    break
            accuracy /= 2


class ClassicOracle:
    """Given a distribution over the edges, the electrical flow; the loss is minus congestion."""

    def __init__(self, now: Standing, solver: LaplacianSolver, eps: float) -> None:
        self._now, self._eps = now, eps
        self._prepare = solver.prepare
        self.capacity = np.maximum(now.scaled.cap, now.scaled.back).astype(np.float64)
        self.failed = False  # whether the Laplacian solve was too poor to go on

    def __call__(self, p: Floats) -> Reply:
        u, eps = self.capacity, self._eps
        if p.shape != u.shape or p.min() < 0 or not abs(p.sum() - 1) < 1e-6:
            raise InputError(f"the classic method needs a learner on the simplex of size {len(u)}")
        laplacian = Laplacian(self._now.graph, u**2 / (p + eps / (3 * len(p))))
        unit = unit_flow(laplacian, self._prepare(laplacian), tolerance=eps / 100)
        self.failed = not unit.imbalance < eps
        self.potential = unit.potentials / unit.potentials[self._now.graph.blocks.sources[0]]
        value = min(self._now.upper, math.sqrt((1 + eps / 3) / unit.effective_resistance))
        flow = value * unit.currents
        congestion = np.divide(np.abs(flow), u, out=np.zeros_like(u), where=u > 0)
        return Reply(-congestion, flow, weight=1 / max(congestion.max(), 1))
