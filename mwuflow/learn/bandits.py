"""Learners that see only the cost of the point they played. The enemy must be oblivious.

Each turns that cost into an unbiased gradient for a full-information learner.
"""

import math
import numbers
from typing import Any

import numpy as np

from mwuflow.arrays import Floats, frozen
from mwuflow.learn import checks
from mwuflow.learn.domains import Ball, Box
from mwuflow.learn.learners import hedge, online_gradient_descent
from mwuflow.learn.losses import Loss
from mwuflow.learn.protocols import Learner, Seed
from mwuflow.learn.rules import Bound, Guaranteed


class _Bandit(Guaranteed):
    def __init__(
        self, inner: Learner, costs: tuple[float, float], bound: Bound, seed: Seed
    ) -> None:
        self.inner, self._costs, self._bound = inner, costs, bound
        self._rng = np.random.default_rng(seed)
        self.point = frozen(self._draw())

    def update(self, cost: Any, /) -> None:
        """`cost` is a number, or a Loss of which only the value at `point` is read."""
        cost = cost.value(self.point) if isinstance(cost, Loss) else cost
        low, high = self._costs
        if not (isinstance(cost, numbers.Real) and low <= float(cost) <= high):
            raise ValueError(
                f"a bandit's cost must be one number in [{low}, {high}], not {cost!r:.60}"
            )
        self.inner.update(self.estimate(float(cost)))
        self.point = frozen(self._draw())

    def estimate(self, cost: float) -> Floats:
        raise NotImplementedError

    def _draw(self) -> Floats:
        raise NotImplementedError


class Exp3(_Bandit):
    """`arm` is the arm to pull, and `point` the same as a corner of the simplex."""

    def _draw(self) -> Floats:
        odds = np.cumsum(self.inner.point)
        self.arm = int(np.searchsorted(odds, self._rng.random() * odds[-1], side="right"))
        return np.eye(1, len(odds), self.arm)[0]

    def estimate(self, cost: float) -> Floats:
        return self.point * (cost / self.inner.point[self.arm])


class OnePoint(_Bandit):
    def __init__(self, inner: Learner, radius: float, *rest: Any) -> None:
        self._radius = radius
        super().__init__(inner, *rest)

    def _draw(self) -> Floats:
        direction = self._rng.standard_normal(len(self.inner.point))
        self._direction = direction / np.linalg.norm(direction)
        return self.inner.point + self._radius * self._direction

    def estimate(self, cost: float) -> Floats:
        return self._direction * (len(self.point) * cost / self._radius)


def exp3(n: int, horizon: int = 1000, *, eta: float | None = None, seed: Seed = None) -> Exp3:
    """For n arms with costs in [0, 1]. η = √(2 ln n/(nT)); expected regret ≤ √(2nT ln n)."""
    checks.positive(n=n, horizon=horizon, eta=eta)
    step = eta or math.sqrt(2 * math.log(max(n, 2)) / (n * horizon))
    return Exp3(hedge(n, step), (0, 1), lambda g: math.log(n) / step + step * g.size / 2, seed)


def bandit_gradient_descent(
    domain: Ball | Box,
    horizon: int = 1000,
    *,
    cost_bound: float = 1.0,
    gradient_bound: float = 1.0,
    seed: Seed = None,
) -> OnePoint:
    """For |f| ≤ C, G-Lipschitz, on a domain between balls of radius r and R about its centre.

    It plays at a random distance δ = T^(−¼) √(RnC/κ) from gradient descent, with κ = G(3 + R/r),
    for expected regret ≤ 2 T^(¾) √(RnCκ). On a short horizon δ is held to r/2.
    """
    checks.positive(horizon=horizon, cost_bound=cost_bound, gradient_bound=gradient_bound)
    if not isinstance(domain, Ball | Box):
        raise ValueError(
            "one-point gradients need a ball or a box, to have room in every direction"
        )
    n, outer = domain.n, domain.diameter / 2
    inner = (
        outer if isinstance(domain, Ball) else np.min(np.subtract(domain.upper, domain.lower)) / 2
    )
    checks.positive(**{"the box's narrowest side": inner})
    kappa, noise = gradient_bound * (3 + outer / inner), outer * n * cost_bound
    delta = min(horizon**-0.25 * math.sqrt(noise / kappa), inner / 2)
    if isinstance(domain, Ball):
        shrunk, middle = Ball(n, outer - delta), np.zeros(n)
    else:
        lower, upper = domain.constraints()["bounds"].T
        shrunk, middle = Box(n, lower + delta, upper - delta), (lower + upper) / 2  # type: ignore[assignment]
    eta = outer * delta / (n * cost_bound * math.sqrt(horizon))

    def bound(g: Floats) -> float:
        return noise * (horizon + len(g)) / (2 * delta * math.sqrt(horizon)) + kappa * delta * len(
            g
        )

    descent = online_gradient_descent(shrunk, eta, start=middle)
    return OnePoint(descent, delta, (-cost_bound, cost_bound), bound, seed)
