"""Learners whose mirror map changes from round to round, so that they need no horizon.

D is the domain's diameter, Θ the range of ψ at step size 1, and G bounds each gradient.
"""

from __future__ import annotations

import math
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.mirror_maps import Quadratic
from mwuflow.learn.protocols import Domain, FullMetric, MirrorMap, Schedule
from mwuflow.learn.rules import Bound, Eager, Lazy, Proximal
from mwuflow.learn.steps import centre, starting_point, unit_step, with_step


def adaptive_ftrl(mirror: MirrorMap, *, gradient_bound: float = 1.0) -> Lazy:
    """Lazy mirror descent with η_t = √(Θ/t)/G. Regret ≤ 2G√(ΘT) at every T."""
    unit, rounds = unit_step(mirror, gradient_bound), count(2)

    def bound(g: Floats) -> float:
        steps = unit / np.sqrt(np.arange(1, len(g) + 1))
        return mirror.range / steps[-1] + steps @ list(map(mirror.dual_norm_squared, g)) / 2

    return Lazy(
        centre(mirror), lambda x, g: with_step(mirror, unit / math.sqrt(next(rounds))), bound
    )


def adaptive_mirror_descent(
    domain: Domain, *, diameter: float | None = None, start: ArrayLike | None = None
) -> Eager:
    """Gradient descent with η_t = D/√(2Σ‖g‖²). Regret ≤ D√(2Σ‖g‖²)."""
    return Eager(starting_point(domain, start), *_by_gradient_norms(domain, diameter))


def ftrl_proximal(
    domain: Domain, *, diameter: float | None = None, start: ArrayLike | None = None
) -> Proximal:
    """FTRL with each new regulariser centred on the last point. Step and bound are as above."""
    return Proximal(starting_point(domain, start), *_by_gradient_norms(domain, diameter))


def _by_gradient_norms(domain: Domain, diameter: float | None) -> tuple[Schedule, Bound]:
    checks.positive(diameter=diameter)
    size, squares = diameter or checks.bounded(domain.diameter, "diameter"), 0.0

    def schedule(x: Floats, g: Floats) -> Quadratic | None:
        nonlocal squares
        squares += float(g @ g)
        return Quadratic(domain, math.sqrt(2 * squares) / size) if squares else None

    return schedule, lambda g: (domain.diameter**2 / size + size) * np.linalg.norm(g) / math.sqrt(2)


def adagrad(
    domain: Domain, eta: float | None = None, *, full: bool = False, start: ArrayLike | None = None
) -> Eager:
    """Descend in the metric (Σ g gᵀ)^½ / η, or only its diagonal.

    Diagonal: η = W/√2 for the widest side W, and regret ≤ √2 W Σ_j √(Σ_t g_tj²).
    Full, at O(n³) a step: η = D/√2, and regret ≤ √2 D tr (Σ g gᵀ)^½, up to a small ridge.
    """
    checks.positive(eta=eta)
    size, n = domain.diameter if full else domain.width, domain.n
    step = eta or checks.bounded(size) / math.sqrt(2)
    squares = np.zeros((n, n) if full else n)

    def schedule(x: Floats, g: Floats) -> Quadratic | None:
        nonlocal squares
        squares += np.outer(g, g) if full else g * g
        if not full:
            metric = np.sqrt(squares)
            metric *= 1 / step
            return Quadratic(domain, metric)
        if not squares.any():
            return None
        roots, axes = _ridged_roots(squares)
        return Quadratic(
            domain, FullMetric(axes * (roots / step) @ axes.T, axes * (step / roots) @ axes.T)
        )

    def bound(g: Floats) -> float:
        trace = _ridged_roots(g.T @ g)[0].sum() if full else np.linalg.norm(g, axis=0).sum()
        return (size**2 / (2 * step) + step) * trace if trace else 0.0

    return Eager(starting_point(domain, start), schedule, bound)


def _ridged_roots(squares: Floats) -> tuple[Floats, Floats]:
    values, axes = np.linalg.eigh(squares)
    return np.sqrt(values.clip(0) + 1e-10 * values.max()), axes


def online_newton_step(
    domain: Domain,
    *,
    exp_concavity: float = 1.0,
    gradient_bound: float = 1.0,
    start: ArrayLike | None = None,
) -> Eager:
    """For α-exp-concave losses: descend in the metric γA, with A = I/(γD)² + Σ g gᵀ.

    With γ = ½ min(α, 1/(4GD)), regret ≤ (1 + n ln(1 + T(γGD)²/n)) / (2γ).
    """
    checks.positive(exp_concavity=exp_concavity, gradient_bound=gradient_bound)
    n, size = domain.n, checks.bounded(domain.diameter, "a bounded domain")
    gamma = min(exp_concavity, 1 / (4 * gradient_bound * size)) / 2
    metric = FullMetric(np.eye(n) / (gamma * size**2), np.eye(n) * (gamma * size**2))

    def schedule(x: Floats, g: Floats) -> Quadratic:
        """The Sherman–Morrison formula keeps the inverse in O(n²)."""
        image = metric.inverse @ g
        denominator = 1 / gamma + g @ image
        metric.matrix[...] += np.outer(gamma * g, g)
        metric.inverse[...] -= np.outer(image / denominator, image)
        return Quadratic(domain, metric)

    def bound(g: Floats) -> float:
        return (1 + n * math.log1p((gamma * size * np.linalg.norm(g)) ** 2 / n)) / (2 * gamma)

    return Eager(starting_point(domain, start), schedule, bound)
