"""The three update rules. Every first-order learner is one of them with a schedule of maps ψ_t."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mwuflow.arrays import Floats, frozen
from mwuflow.learn import checks
from mwuflow.learn.losses import gradient_at
from mwuflow.learn.protocols import MirrorMap, Schedule

Bound = Callable[[Floats], float]  # from the gradients seen, one row a round


class Guaranteed:
    """A learner that knows the most regret it can have."""

    point: Floats
    _bound: Bound | None = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} learner at {np.array2string(self.point, threshold=8)}>"

    def regret_bound(self, gradients: Any) -> float:
        """For rounds with these gradients, one row each; inf where nothing is promised."""
        rows = np.array([checks.vector(row, len(self.point), "a gradient") for row in gradients])
        return math.inf if self._bound is None else float(self._bound(rows)) if len(rows) else 0.0


class _Rule(Guaranteed):
    def __init__(self, start: Floats, schedule: Schedule, bound: Bound | None = None) -> None:
        self.point, self._schedule, self._bound = frozen(start), schedule, bound
        self._mirror: MirrorMap | None = None  # ψ of the last round
        self._theta: Any = None

    def update(self, loss: Any, /) -> None:
        gradient = gradient_at(self.point, loss)
        if (mirror := self._schedule(self.point, gradient)) is not None:
            point, self._theta = self._step(mirror, gradient)
            self.point, self._mirror = frozen(point), mirror

    def _step(self, mirror: MirrorMap, g: Floats) -> tuple[Floats, Any]:
        raise NotImplementedError


class Lazy(_Rule):
    """θ ← θ − g: only the sum of the gradients counts."""

    def _step(self, mirror: MirrorMap, g: Floats) -> tuple[Floats, Floats]:
        theta = -g if self._theta is None else self._theta - g
        return mirror.to_primal(theta), theta


class Eager(_Rule):
    """θ ← ∇ψ_t(x) − g: each step starts from the projected point."""

    def _step(self, mirror: MirrorMap, g: Floats) -> tuple[Floats, Floats | None]:
        return mirror.descend(self.point, self._theta if mirror is self._mirror else None, g)


class Proximal(_Rule):
    """θ ← θ − g + ∇ψ_t(x) − ∇ψ_{t−1}(x): new regularisation is centred on the present point."""

    def _step(self, mirror: MirrorMap, g: Floats) -> tuple[Floats, Floats]:
        theta = mirror.to_dual(self.point)
        theta -= g
        if self._mirror is not None:
            theta += self._theta
            theta -= self._mirror.to_dual(self.point)
        return mirror.to_primal(theta), theta
