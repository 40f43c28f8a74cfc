"""Online learners: a mirror map, and a rule for moving its dual point."""

import math

import numpy as np
from numpy.typing import ArrayLike

from mwuflow.arrays import Floats, frozen
from mwuflow.learn.domains import Simplex
from mwuflow.learn.mirror_maps import Entropy
from mwuflow.learn.protocols import Learner, MirrorMap


class MirrorLearner:
    """Steps against the gradient in the dual space. An eager one projects its state as well."""

    def __init__(self, mirror: MirrorMap, theta: Floats, eager: bool) -> None:
        self._mirror, self._eager = mirror, eager
        self._move_to(theta)

    def update(self, gradient: ArrayLike, /) -> None:
        gradient = np.asarray(gradient, self._theta.dtype)
        if gradient.shape != self._theta.shape:
            raise ValueError(f"the loss has shape {gradient.shape}, not {self._theta.shape}")
        if not np.isfinite(gradient).all():
            raise ValueError("the loss must be finite")
        self._move_to(self._theta - gradient)

    def _move_to(self, theta: Floats) -> None:
        point, projected = self._mirror.project(theta)
        self.point, self._theta = frozen(point), projected if self._eager else theta


def mirror_descent(mirror: MirrorMap, start: Floats) -> Learner:
    """x ← argmin <g, x'> + B(x', x), with B the Bregman divergence of the mirror map."""
    return MirrorLearner(mirror, mirror.to_dual(start), eager=True)


def hedge(n: int, eta: float) -> Learner:
    """Multiplicative weights over n experts: play softmax(−eta · total loss).

    With losses in [−1, 1] and eta = √(2 ln n / T), regret after T rounds is at most √(2T ln n).
    """
    if n < 1 or not 0 < eta < math.inf:
        raise ValueError("hedge needs at least one expert and a positive, finite eta")
    return MirrorLearner(Entropy(Simplex(n), eta), np.zeros(n), eager=False)
