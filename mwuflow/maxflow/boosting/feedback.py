"""Hedge over electrical flows with residual feedback: the default method.

Each electrical flow routes what the clipped sum z of the earlier ones left unbalanced. Hedge's
weight w on an edge is its resistance: it grows while the edge is overloaded. One step is

    y = z + g (p[tail] − p[head]),   q = clip(y),   L_g Δp = imbalance(2q − z),   z = q,

with conductances g = κ (Σc / U) c / w, where U is the best cut so far and c is the capacity, held
down on very roomy edges. This is a primal-dual hybrid gradient step in the metric of the weighted
Laplacian. It converges for fixed weights; while they change, only the certified gap tells.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import ClassVar

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.compiled.kernel import kernel, span
from mwuflow.electrical.laplacian import Laplacian, LaplacianSolver
from mwuflow.learn import Box, Entropy, Reply, boost, mirror_descent
from mwuflow.maxflow.boosting.method import Proposal, Standing
from mwuflow.maxflow.boosting.sweeps import level_capacities, levels_of
from mwuflow.network.network import Network
from mwuflow.tuning import TUNING

MEAN_RATE = np.float32(0.45)  # how far the mean flow moves towards each new one
OVERLOAD_RATE = np.float32(0.6)  # and the mean overload
HEAVIEST = math.exp(30)
MARGIN, MOST_RELIEF, MOST_PENALTY = np.float32(0.01), np.float32(0.03), np.float32(0.2)

CAREFUL_OVERLOAD, CAREFUL_RELIEF = 0.005, 0.1


@dataclass(frozen=True)
class Feedback:
    """For directed, undirected and mixed graphs. An `eta` of 0 switches Hedge off."""

    eta: float = 16.0
    balanced: ClassVar[bool] = False

    @property
    def patience(self) -> int:
        return TUNING.patience

    def check(self, network: Network) -> None:
        """Any will do."""

    def proposals(self, now: Standing, solver: LaplacianSolver, eps: float) -> Iterator[Proposal]:
        oracle = FeedbackOracle(now, solver, learning=self.eta != 0)
        experts = Box(now.graph.edge_count, 1, HEAVIEST)
        hedge = mirror_descent(Entropy(experts, self.eta or 1), oracle.start())
        return map(attrgetter("reply.answer"), boost(hedge, oracle))


class FeedbackOracle:
    """Given Hedge's weights, take a few steps; the loss is minus each edge's overload."""

    def __init__(self, now: Standing, solver: LaplacianSolver, learning: bool) -> None:
        self._now, self._graph, self._learning = now, now.graph, learning
        self._prepare = solver.prepare
        self._rounds = 0

    def start(self) -> Floats:
        """Begin from a rough electrical flow of 0.7 U. Returns Hedge's first weights."""
        now, graph = self._now, self._graph
        cap, back = now.scaled.cap, now.scaled.back
        self._p = p = np.zeros(graph.node_count)
        if now.dead_ends is not None:
            p[now.dead_ends] = 1
        p[graph.blocks.sources] = 1
        c = np.maximum(cap, back)
        drop = np.empty_like(c)
        energy, self._typical = self._first_potentials(c, drop)
        least = level_capacities(graph, now.scaled, levels_of(graph, p)).min()
        self._first_upper = upper = min(least, now.upper) if least > 1e-9 else now.upper
        self._z, self._mean, self._c = np.empty_like(c), np.empty_like(c), c
        scales = min(0.7 * upper / energy, 1e30), 10 * self._typical
        arrays = cap, back, drop, c, self._z, self._mean
        self._total: float = sum(
            graph.blocks.over_edges(_first_flow, *map(np.float32, scales), *arrays)
        )
        np.abs(drop, out=drop)
        drop *= min(0.7 * self._total / upper, HEAVIEST)
        drop += 1
        return drop

    def _first_potentials(self, c: Floats, drop: Floats) -> tuple[float, float]:
        """One rough solve. Returns its energy, and the typical c where that is spent."""
        graph, p, laplacian = self._graph, self._p, Laplacian(self._graph, c)
        self._prepare(laplacian).improve(p, laplacian.inflow(p))
        sums = graph.blocks.over_edges(
            _drops, graph.tail, graph.head, c, c.view(np.uint32), p, drop
        )
        energy = sum(part for part, _ in sums) or 1.0
        return energy, 2 ** (sum(log_c for _, log_c in sums) / energy)

    def __call__(self, weights: Floats) -> Reply:
        graph, scaled = self._graph, self._now.scaled
        first, decay, floor = TUNING.kappa
        kappa = max(first * decay**self._rounds, floor)
        self._rounds += 1
        careful = self._rounds >= TUNING.careful_from[not scaled.wild]
        if careful:
            self._follow_the_flow()
        gain = np.float32(kappa * self._total / min(self._now.upper, self._first_upper))
        g, loss = np.empty_like(self._c), np.empty_like(self._c)
        graph.blocks.over_edges(_conductances, gain, self._c, weights, g, loss)
        self._take_steps(g, loss, TUNING.careful_steps if careful else TUNING.steps)
        if not self._learning:
            loss[:] = 0
        elif careful:
            loss = _careful_losses(loss, self._c)
        else:
            graph.blocks.over_edges(_losses, self._c, loss)
        proposal = Proposal(self._mean, self._p)
        if self._now.tracing:  # the last flow, before it is clipped
            unclipped = self._z + Laplacian(graph, g).current(self._p)
            proposal = proposal._replace(weights=weights, played=unclipped)
        return Reply(loss, proposal)

    def _take_steps(self, g: Floats, overload: Floats, steps: int) -> None:
        graph, scaled = self._graph, self._now.scaled
        solver = self._prepare(Laplacian(graph, g))
        state = scaled.cap, scaled.back, g, self._p, self._z, self._mean, overload
        for _ in range(steps):
            imbalance = np.zeros(graph.node_count, np.float32)
            graph.blocks.over_edges(_step, graph.tail, graph.head, *state, imbalance)
            solver.improve(self._p, imbalance)

    def _follow_the_flow(self) -> None:
        """Scale each edge by the flow that it carries, above a floor that sinks with the gap."""
        cap, back, *_ = self._now.scaled
        typical = self._typical * min(1.0, 10 * self._now.gap)
        floor = np.minimum(cap, back).clip(np.float32(0.1 * typical), np.float32(10 * typical))
        self._c = np.minimum(np.maximum(cap, back), floor + 4 * np.abs(self._mean))
        self._total = float(self._c.sum(dtype=float))


@kernel
def _drops(
    first: int, end: int, tail: Ints, head: Ints, c: Floats, c_bits: Ints, p: Floats, drop: Floats
) -> tuple[float, float]:
    """Returns the energy Σ c drop², and Σ c drop² log₂ c with the logarithm read off the bits."""
    energy = weighted_log = np.float64(0)
    for e in span(first, end):
        drop[e] = difference = p[tail[e]] - p[head[e]]
        energy += c[e] * difference * difference
        weighted_log += c[e] * difference * difference * (c_bits[e] / 2**23 - 127)
    return energy, weighted_log


@kernel
def _first_flow(
    first: int,
    end: int,
    voltage: float,
    roomy: float,
    cap: Floats,
    back: Floats,
    drop: Floats,
    c: Floats,
    z: Floats,
    mean: Floats,
) -> float:
    """Clip the electrical flow, and hold c down where it would drown the rest. Returns Σc."""
    total = np.float64(0)
    for e in span(first, end):
        z[e] = mean[e] = min(max(c[e] * drop[e] * voltage, -back[e]), cap[e])
        c[e] = min(c[e], roomy + np.float32(4) * abs(z[e]))
        total += c[e]
    return total


@kernel
def _conductances(
    first: int, end: int, gain: float, c: Floats, weights: Floats, g: Floats, overload: Floats
) -> None:
    for e in span(first, end):
        g[e], overload[e] = gain * c[e] / weights[e], 0


@kernel
def _step(
    first: int,
    end: int,
    tail: Ints,
    head: Ints,
    cap: Floats,
    back: Floats,
    g: Floats,
    p: Floats,
    z: Floats,
    mean: Floats,
    overload: Floats,
    imbalance: Floats,
) -> None:
    """Add the electrical flow, clip it, note the overload, and sum what is left unbalanced."""
    for e in span(first, end):
        u, v = tail[e], head[e]
        y = z[e] + g[e] * np.float32(p[u] - p[v])
        q = min(max(y, -back[e]), cap[e])
        ahead = q + q - z[e]
        imbalance[u] -= ahead
        imbalance[v] += ahead
        z[e] = q
        mean[e] += MEAN_RATE * (q - mean[e])
        overload[e] += OVERLOAD_RATE * (max(y - cap[e], -back[e] - y) - overload[e])


@kernel
def _losses(first: int, end: int, c: Floats, loss: Floats) -> None:
    """From the mean overload to minus that, relative to c and clipped."""
    for e in span(first, end):
        relative = loss[e] / c[e] + MARGIN
        loss[e] = -min(relative, MOST_PENALTY) if relative > -MOST_RELIEF else MOST_RELIEF


def _careful_losses(overload: Floats, scale: Floats) -> Floats:
    """Steer each full edge towards a small overload, and relieve every edge with any slack.

    The usual loss penalises an arc whose flow is small beside its scale, as if it were closed.
    """
    with np.errstate(all="ignore"):
        excess = np.log(overload / (CAREFUL_OVERLOAD * scale)) / 32
    return -np.fmin(np.fmax(excess, -CAREFUL_RELIEF), MOST_PENALTY)
