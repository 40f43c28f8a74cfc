"""Mirror descent with a fixed step, and its two best-known cases.

Notation: Θ is the range of ψ at step size 1, T the horizon, and G bounds each gradient's dual norm.
"""

from __future__ import annotations

import math
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.adaptive import adaptive_ftrl
from mwuflow.learn.domains import Simplex
from mwuflow.learn.mirror_maps import Entropy, Quadratic
from mwuflow.learn.protocols import Domain, MirrorMap
from mwuflow.learn.rules import Eager, Lazy
from mwuflow.learn.steps import centre, fixed_bound, starting_point, tuned


def lazy_mirror_descent(
    mirror: MirrorMap, *, horizon: int | None = None, gradient_bound: float = 1.0
) -> Lazy:
    """x = argmin <Σg, x> + ψ(x). Regret ≤ Θ/η + (η/2) Σ‖g‖*².

    The map holds the step size, unless a horizon sets it to √(2Θ/T)/G, for regret ≤ G√(2ΘT).
    """
    mirror = tuned(mirror, horizon, gradient_bound)
    return Lazy(centre(mirror), lambda x, g: mirror, fixed_bound(mirror))


def mirror_descent(
    mirror: MirrorMap,
    start: ArrayLike | None = None,
    *,
    horizon: int | None = None,
    gradient_bound: float = 1.0,
) -> Eager:
    """x ← argmin <g, x'> + B(x', x). From the default start, step and bound are the lazy ones."""
    mirror = tuned(mirror, horizon, gradient_bound)
    if start is None:
        return Eager(centre(mirror), lambda x, g: mirror, fixed_bound(mirror))
    dtype = np.float32 if getattr(start, "dtype", None) == np.float32 else float
    first = checks.vector(start, mirror.domain.n, "start", dtype)
    return Eager(mirror.domain.project(first.copy()), lambda x, g: mirror)


def hedge(n: int, eta: float | None = None, *, horizon: int | None = None) -> Lazy:
    """Multiplicative weights over n experts: play softmax(−eta · total loss).

    For losses in [−1, 1], a horizon sets eta = √(2 ln n / T), for regret ≤ √(2T ln n). With
    neither, eta falls as √(ln n / t), for regret ≤ 2√(T ln n) at every T.
    """
    checks.at_most_one(eta=eta, horizon=horizon)
    if eta is None and horizon is None:
        return adaptive_ftrl(Entropy(Simplex(n)))
    return lazy_mirror_descent(Entropy(Simplex(n), 1.0 if eta is None else eta), horizon=horizon)


def online_gradient_descent(
    domain: Domain,
    eta: float | None = None,
    *,
    horizon: int | None = None,
    gradient_bound: float = 1.0,
    strong_convexity: float | None = None,
    start: ArrayLike | None = None,
) -> Eager:
    """x ← Π(x − η g), where r is the farthest distance from the start and D the diameter.

    A horizon sets η = r/(G√T), for regret ≤ rG√T. Strong convexity μ sets η_t = 1/(μt), for regret
    ≤ G²(1 + ln T)/(2μ). Otherwise η_t = D/(G√t), for regret ≤ 1.5 DG√T.
    """
    checks.positive(eta=eta, horizon=horizon, gradient_bound=gradient_bound)
    checks.positive(strong_convexity=strong_convexity)
    checks.at_most_one(eta=eta, horizon=horizon, strong_convexity=strong_convexity)
    first = starting_point(domain, start)
    reach = domain.farthest(first)
    if horizon is not None:
        eta = checks.bounded(reach) / (gradient_bound * math.sqrt(horizon))
    if (step := eta) is not None:
        mirror = Quadratic(domain, 1 / step)
        return Eager(
            first, lambda x, g: mirror, lambda g: (reach**2 / step + step * (g**2).sum()) / 2
        )

    def metric(t: ArrayLike) -> Floats:
        if strong_convexity:
            return np.multiply(strong_convexity, t)
        return gradient_bound * np.sqrt(t) / checks.bounded(domain.diameter)

    def bound(g: Floats) -> float:
        travel = 0 if strong_convexity else domain.diameter**2 * metric(len(g))
        return float(travel + (g**2).sum(axis=1) @ (1 / metric(np.arange(1, len(g) + 1)))) / 2

    metric(1)  # so that a missing step size is reported now
    rounds = count(1)
    return Eager(first, lambda x, g: Quadratic(domain, float(metric(next(rounds)))), bound)
