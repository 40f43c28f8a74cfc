"""Convex losses. A learner that is given one takes what it may see: gradient, value, or all."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mwuflow.arrays import Floats
from mwuflow.learn import checks


@dataclass(frozen=True, eq=False, repr=False)
class Loss:
    """A convex function of the learner's point."""

    value: Callable[[Floats], float]
    gradient: Callable[[Floats], Floats]  # any subgradient
    slope: Floats | None = None  # given when the loss is linear

    __array_ufunc__ = None  # so that a numpy weight times a loss is a loss

    def __repr__(self) -> str:
        return "<Loss>" if self.slope is None else f"<Loss with slope {self.slope}>"

    def __rmul__(self, weight: float) -> Loss:
        if self.slope is not None:
            return linear(weight * self.slope)
        return Loss(lambda x: weight * self.value(x), lambda x: weight * self.gradient(x))


def as_loss(loss: Any) -> Loss:
    return loss if isinstance(loss, Loss) else linear(loss)


def gradient_at(point: Floats, loss: Any) -> Floats:
    """The checked gradient of a Loss, or of the linear loss that an array stands for."""
    gradient = loss
    if isinstance(loss, Loss):
        gradient = loss.gradient(point)
        if loss.slope is None and not np.isfinite(loss.value(point)):
            raise ValueError("the loss must be finite at the learner's point")
    return checks.vector(gradient, len(point), "the loss's gradient", point.dtype)


def linear(slope: ArrayLike) -> Loss:
    """<slope, x>."""
    g = checks.vector(slope, np.size(slope), "the loss").copy()
    return Loss(lambda x: float(g @ x), lambda x: g, g)


def squared(target: ArrayLike, features: ArrayLike | None = None) -> Loss:
    """½‖x − target‖², or ½(<features, x> − target)²."""
    z = np.array(target, float)
    if features is None:

        def offset(x: Floats) -> Floats:
            return x - checks.vector(np.atleast_1d(z), len(x), "the target")

        return Loss(lambda x: float(offset(x) @ offset(x)) / 2, offset)
    return _of_score(features, lambda s: (s - z) ** 2 / 2, lambda s: s - z)


def absolute(target: float, features: ArrayLike) -> Loss:
    """|<features, x> − target|."""
    return _of_score(features, lambda s: abs(s - target), lambda s: np.sign(s - target))


def hinge(label: float, features: ArrayLike) -> Loss:
    """max(0, 1 − label <features, x>), for a label of ±1."""
    return _of_score(features, lambda s: max(0, 1 - label * s), lambda s: -label * (label * s < 1))


def logistic(label: float, features: ArrayLike) -> Loss:
    """ln(1 + exp(−label <features, x>)), for a label of ±1."""
    return _of_score(
        features,
        lambda s: np.logaddexp(0, -label * s),
        lambda s: -label * np.exp(-np.logaddexp(0, label * s)),
    )


def log_wealth(returns: ArrayLike) -> Loss:
    """−ln <returns, x>: a portfolio's loss, which is 1-exp-concave."""
    return _of_score(returns, lambda s: -np.log(s), lambda s: -1 / s)


def _of_score(features: ArrayLike, f: Callable[[Any], Any], slope: Callable[[Any], Any]) -> Loss:
    a = np.array(features, float)
    return Loss(lambda x: float(f(a @ x)), lambda x: slope(a @ x) * a)
