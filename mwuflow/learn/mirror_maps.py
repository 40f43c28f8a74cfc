"""Mirror maps: how a sum of gradients becomes a point."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.domains import Box, Simplex
from mwuflow.learn.protocols import Domain, FullMetric, Metric, MirrorMap

_TINY = float(np.finfo(float).tiny)


def bregman(mirror: MirrorMap, x: Floats, y: Floats) -> float:
    """ψ(x) − ψ(y) − <∇ψ(y), x − y>: how far ψ at x lies above its tangent at y."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    return mirror.value(x) - mirror.value(y) - float(mirror.to_dual(y) @ (x - y))


class _Conjugate:
    def conjugate(self: MirrorMap, theta: Floats) -> float:
        x = self.to_primal(np.asarray(theta, float))
        return float(x @ theta) - self.value(x)


@dataclass(frozen=True)
class Entropy(_Conjugate):
    """ψ(x) = Σ (x ln x − x) / eta. Dual points are log weights, so updates multiply."""

    domain: Simplex | Box
    eta: float = 1.0

    def __post_init__(self) -> None:
        checks.positive(eta=self.eta)
        positive_box = isinstance(self.domain, Box) and np.min(self.domain.lower) > 0
        if not (positive_box or isinstance(self.domain, Simplex)):
            raise ValueError("entropy needs a simplex, or a box of positive numbers")

    @property
    def range(self) -> float:
        if isinstance(self.domain, Simplex):
            return math.log(self.domain.n) / self.eta
        ends = self.domain.constraints()["bounds"].T
        least = self.value(self.to_primal(np.zeros(self.domain.n)))
        return float((ends * np.log(ends) - ends).max(axis=0).sum()) / self.eta - least

    def value(self, x: Floats) -> float:
        return float(x @ self.to_dual(x) - x.sum() / self.eta)

    def to_dual(self, x: Floats) -> Floats:
        return np.log(np.maximum(x, _TINY)) / self.eta

    def to_primal(self, theta: Floats) -> Floats:
        if isinstance(self.domain, Box):
            return self._exponential(self._within_box(theta.copy()))
        weights = theta - theta.max()
        weights *= self.eta
        np.exp(weights, out=weights)
        weights /= weights.sum()
        return weights

    def descend(self, x: Floats, dual: Floats | None, g: Floats) -> tuple[Floats, Floats]:
        """The dual is kept, since a weight that has underflowed would never recover."""
        dual = (self.to_dual(x) if dual is None else dual) - g
        if isinstance(self.domain, Box):
            return self._exponential(self._within_box(dual)), dual
        return self.to_primal(dual), dual

    def dual_norm_squared(self, g: Floats) -> float:
        if isinstance(self.domain, Box):
            return self.eta * float(np.sum(self.domain.upper * g**2))
        return self.eta * float(np.ptp(g) / 2) ** 2  # a loss common to all experts changes nothing

    def _within_box(self, theta: Floats) -> Floats:
        assert isinstance(self.domain, Box)
        limits = (np.log(limit) / self.eta for limit in (self.domain.lower, self.domain.upper))
        return theta.clip(*(np.asarray(limit, theta.dtype) for limit in limits), out=theta)

    def _exponential(self, theta: Floats) -> Floats:
        weights = self.eta * theta
        return np.exp(weights, out=weights)


@dataclass(frozen=True, eq=False)
class Quadratic(_Conjugate):
    """ψ(x) = ½ xᵀ M x, with M the metric. The metric 1 / eta gives Euclidean steps of size eta."""

    domain: Domain
    metric: Metric = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.metric, FullMetric | np.ndarray):
            checks.positive(metric=self.metric)
        elif isinstance(self.metric, np.ndarray) and self.metric.ndim == 1:
            if not self.metric.min() >= 0:
                raise ValueError("a diagonal metric must not be negative")
        elif isinstance(self.metric, np.ndarray):
            np.linalg.cholesky(self.metric)  # raises unless it is positive definite
            object.__setattr__(self, "metric", FullMetric(self.metric, np.linalg.inv(self.metric)))

    @property
    def range(self) -> float:
        origin = np.zeros(self.domain.n)
        full = isinstance(self.metric, FullMetric)
        largest = np.linalg.norm(self.metric[0], 2) if full else np.max(self.metric)  # type: ignore[index]
        return float(largest) * self.domain.farthest(origin) ** 2 / 2 - self.value(
            self.to_primal(origin)
        )

    def value(self, x: Floats) -> float:
        return float(x @ self.to_dual(x)) / 2

    def to_dual(self, x: Floats) -> Floats:
        return self.metric.matrix @ x if isinstance(self.metric, FullMetric) else self.metric * x

    def to_primal(self, theta: Floats) -> Floats:
        return self.domain.project(self._solve(theta), self.metric)

    def descend(self, x: Floats, dual: Floats | None, g: Floats) -> tuple[Floats, None]:
        step = self._solve(g)
        return self.domain.project(np.subtract(x, step, out=step), self.metric), None

    def dual_norm_squared(self, g: Floats) -> float:
        return float(g @ self._solve(g))

    def _solve(self, g: Floats) -> Floats:
        """M⁻¹ g, where 0 / 0 is no move."""
        if isinstance(self.metric, FullMetric):
            return self.metric.inverse @ g
        if isinstance(self.metric, np.ndarray):
            return g / (self.metric if self.metric.all() else np.maximum(self.metric, _TINY))
        return g * (1 / self.metric)
