"""Play the point that would have been best so far: bare, regularised or perturbed."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mwuflow.arrays import Floats, frozen
from mwuflow.learn import checks
from mwuflow.learn.domains import Simplex
from mwuflow.learn.least_sum import least_sum
from mwuflow.learn.losses import Loss, gradient_at, linear
from mwuflow.learn.protocols import Domain, MirrorMap, Seed
from mwuflow.learn.rules import Bound, Guaranteed
from mwuflow.learn.steps import fixed_bound, tuned


def best_point(
    domain: Domain, slope: Floats, curved: Sequence[Loss], mirror: MirrorMap | None = None
) -> Floats:
    """argmin of <slope, x> + Σ curved + ψ. Curved losses need a numerical solver (SLSQP)."""
    if not curved:
        return domain.minimize_linear(slope) if mirror is None else mirror.to_primal(-slope)
    terms = [*curved, Loss(mirror.value, mirror.to_dual)] if mirror else [*curved]
    return least_sum(domain, [*terms, linear(slope)] if slope.any() else terms)


class Leader(Guaranteed):
    """Linear losses are summed. Others are kept, so a round then costs time in proportion to t."""

    def __init__(
        self, domain: Domain, mirror: MirrorMap | None, head_start: Floats, bound: Bound | None
    ) -> None:
        self._domain, self._mirror, self._slope, self._bound = domain, mirror, head_start, bound
        self._curved: list[Loss] = []
        self.point = frozen(best_point(domain, head_start, [], mirror))

    def update(self, loss: Any, /) -> None:
        gradient, slope, curved = gradient_at(self.point, loss), self._slope, self._curved
        if isinstance(loss, Loss) and loss.slope is None:
            curved = [*curved, loss]
        else:
            slope = slope + gradient
        self.point = frozen(best_point(self._domain, slope, curved, self._mirror))
        self._slope, self._curved = slope, curved


def follow_the_leader(domain: Domain, *, strong_convexity: float | None = None) -> Leader:
    """Regret can grow linearly. On μ-strongly convex losses it is ≤ G²(1 + ln T)/(2μ)."""
    checks.positive(strong_convexity=strong_convexity)

    def bound(g: Floats) -> float:
        return (g**2).sum(axis=1) @ (1 / np.arange(1, len(g) + 1)) / (2 * (strong_convexity or 1))

    return Leader(domain, None, np.zeros(domain.n), bound if strong_convexity else None)


def ftrl(mirror: MirrorMap, *, horizon: int | None = None, gradient_bound: float = 1.0) -> Leader:
    """x = argmin Σ f + ψ, for any convex losses. Step and bound are those of mirror descent."""
    mirror = tuned(mirror, horizon, gradient_bound)
    return Leader(mirror.domain, mirror, np.zeros(mirror.domain.n), fixed_bound(mirror))


def follow_the_perturbed_leader(
    domain: Domain,
    horizon: int = 1000,
    *,
    gradient_bound: float = 1.0,
    perturbation: Any = None,
    seed: Seed = None,
) -> Leader:
    """The leader after a random head start, drawn once: for linear losses fixed in advance.

    With |g_j| ≤ G, A = nG, R ≥ |<g, x>| and ℓ1 diameter D₁, the head start is uniform on
    [0, √(RAT/D₁)]ⁿ and the expected regret is ≤ 2√(D₁RAT). `perturbation` replaces it.
    """
    checks.positive(horizon=horizon, gradient_bound=gradient_bound)
    n = domain.n
    if perturbation is not None:
        return Leader(domain, None, checks.vector(perturbation, n, "the perturbation"), None)
    across, reach = (
        (2.0, 1.0)
        if isinstance(domain, Simplex)
        else (
            math.sqrt(n) * checks.bounded(domain.diameter, "a bounded domain"),
            math.sqrt(n) * domain.farthest(np.zeros(n)),
        )
    )
    side = gradient_bound * math.sqrt(reach * n * horizon / across) or 1.0

    def bound(g: Floats) -> float:
        return across * side + reach * np.abs(g).max(axis=1) @ np.abs(g).sum(axis=1) / side

    return Leader(domain, None, np.random.default_rng(seed).uniform(0, side, n), bound)
