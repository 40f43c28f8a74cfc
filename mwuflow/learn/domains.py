"""Convex sets that a learner plays in. Only a projection in a full metric needs scipy."""

import math
import operator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.protocols import FullMetric, Metric


@dataclass(frozen=True, eq=False)
class _Space:
    n: int

    def __post_init__(self) -> None:
        if operator.index(self.n) < 1:
            raise ValueError(f"a domain needs at least one dimension, not {self.n}")


@dataclass(frozen=True, eq=False)
class Reals(_Space):
    """All of n-dimensional space."""

    diameter = width = math.inf

    def project(self, y: Floats, metric: Metric = 1.0) -> Floats:
        return y

    def minimize_linear(self, g: Floats) -> Floats:
        if g.any():
            raise ValueError("a linear loss has no minimum over all reals: use a bounded domain")
        return np.zeros(self.n)

    def farthest(self, x: Floats) -> float:
        return math.inf

    def constraints(self) -> dict[str, Any]:
        return {}


@dataclass(frozen=True, eq=False)
class Box(_Space):
    """All x with lower ≤ x ≤ upper. Each limit is a number, or one for each coordinate."""

    lower: Any = -1.0
    upper: Any = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        sides = np.subtract(self.upper, self.lower)
        if sides.shape not in ((), (self.n,)) or not (np.isfinite(sides) & (sides >= 0)).all():
            raise ValueError(f"a box needs finite limits, lower ≤ upper, one or {self.n} of each")

    @property
    def diameter(self) -> float:
        return self.farthest(np.broadcast_to(self.lower, self.n))

    @property
    def width(self) -> float:
        return float(np.max(np.subtract(self.upper, self.lower)))

    def project(self, y: Floats, metric: Metric = 1.0) -> Floats:
        clipped = y.clip(self.lower, self.upper)
        if not isinstance(metric, FullMetric) or np.array_equal(clipped, y):
            return clipped
        from scipy.optimize import lsq_linear

        root = np.linalg.cholesky(metric.matrix).T
        limits = self.lower, np.nextafter(self.upper, math.inf)
        return lsq_linear(root, root @ y, limits, "bvls").x.clip(self.lower, self.upper)

    def minimize_linear(self, g: Floats) -> Floats:
        return np.where(g > 0, self.lower, np.where(g < 0, self.upper, self.project(0.0 * g)))

    def farthest(self, x: Floats) -> float:
        return float(np.linalg.norm(np.maximum(x - self.lower, self.upper - x)))

    def constraints(self) -> dict[str, Any]:
        return {
            "bounds": np.stack(np.broadcast_arrays(self.lower, self.upper, np.empty(self.n))[:2], 1)
        }


@dataclass(frozen=True, eq=False)
class Ball(_Space):
    """All x with ‖x‖ ≤ radius."""

    radius: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.positive(radius=self.radius)

    @property
    def diameter(self) -> float:
        return 2 * self.radius

    width = diameter

    def project(self, y: Floats, metric: Metric = 1.0) -> Floats:
        length = np.linalg.norm(y)
        if length <= self.radius:
            return y
        if isinstance(metric, FullMetric):
            values, axes = np.linalg.eigh(metric.matrix)
            return axes @ self.project(axes.T @ y, values)
        if np.ndim(metric) == 0:
            return y * (self.radius / length)
        # The answer is y scaled by metric / (metric + λ), and 1 / its length is concave in λ.
        weights, multiplier = _floored(metric), 0.0
        for _ in range(100):
            x = y * weights / (weights + multiplier)
            length = np.linalg.norm(x)
            if length <= self.radius * (1 + 1e-13):
                break
            multiplier += (
                (length / self.radius - 1) * length**2 / (x @ (x / (weights + multiplier)))
            )
        return x * (self.radius / length)

    def minimize_linear(self, g: Floats) -> Floats:
        return g * (-self.radius / (np.linalg.norm(g) or 1))

    def farthest(self, x: Floats) -> float:
        return self.radius + float(np.linalg.norm(x))

    def constraints(self) -> dict[str, Any]:
        inside = {"type": "ineq", "fun": lambda x: self.radius**2 - x @ x, "jac": lambda x: -2 * x}
        return {"constraints": inside}


@dataclass(frozen=True, eq=False)
class Simplex(_Space):
    """Probability distributions over n experts."""

    diameter, width = math.sqrt(2), 1.0

    def project(self, y: Floats, metric: Metric = 1.0) -> Floats:
        """In a diagonal metric the answer is max(0, y − τ / metric); a sort finds τ."""
        if isinstance(metric, FullMetric):
            from scipy.optimize import nnls

            # With x = u / Σu this is the point of least norm in a hull, which NNLS solves exactly.
            corners = np.linalg.cholesky(metric.matrix).T @ (np.eye(self.n) - y[:, None])
            corners /= np.abs(corners).max() or 1
            x = nnls(np.vstack([corners, np.ones(self.n)]), np.eye(self.n + 1)[-1])[0]
        elif np.ndim(metric) == 0:
            y = y - y.max()
            near = np.sort(y[y > -1])[::-1]  # τ ≥ −1, so no other coordinate stays positive
            y -= ((np.cumsum(near) - 1) / np.arange(1, len(near) + 1)).max()
            return np.maximum(y, 0, out=y)
        else:
            weights = _floored(metric)
            order = np.argsort(-y * weights)
            levels = (np.cumsum(y[order]) - 1) / np.cumsum(1 / weights[order])
            x = np.maximum(y - levels.max() / weights, 0)
        return x / x.sum()

    def minimize_linear(self, g: Floats) -> Floats:
        best = g == g.min()
        return best / best.sum()

    def farthest(self, x: Floats) -> float:
        return math.sqrt(max(0, x @ x - 2 * x.min() + 1))

    def constraints(self) -> dict[str, Any]:
        whole = {"type": "eq", "fun": lambda x: x.sum() - 1, "jac": np.ones_like}
        return {"bounds": [(1e-15, 1)] * self.n, "constraints": whole}


def _floored(diagonal: Any) -> Floats:
    """A coordinate that has seen no gradient is nearly free to move."""
    return np.maximum(diagonal, 1e-9 * (diagonal.max() or 1))
