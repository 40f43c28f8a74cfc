"""The few interfaces that every algorithm here is composed from."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from mwuflow.arrays import Floats


class FullMetric(NamedTuple):
    """A positive definite matrix, with its inverse so that a step costs O(n²)."""

    matrix: Floats
    inverse: Floats


Metric = float | Floats | FullMetric  # a multiple of the identity, a diagonal, or a matrix
Seed = int | np.random.Generator | None


class Domain(Protocol):
    """A closed convex set."""

    @property
    def n(self) -> int: ...

    @property
    def diameter(self) -> float: ...

    @property
    def width(self) -> float:
        """The most that one coordinate can vary."""

    def project(self, y: Floats, metric: Metric = 1.0) -> Floats:
        """The nearest point in the given metric."""

    def minimize_linear(self, g: Floats) -> Floats:
        """A point with the least <g, x>."""

    def farthest(self, x: Floats) -> float:
        """The greatest distance from x to a point of the set."""

    def constraints(self) -> dict[str, Any]:
        """The set, as options of `scipy.optimize.minimize`."""


class MirrorMap(Protocol):
    """A strongly convex regulariser ψ on a domain, its step size included."""

    @property
    def domain(self) -> Any: ...

    @property
    def range(self) -> float:
        """At least max ψ − min ψ."""

    def value(self, x: Floats) -> float:
        """ψ(x)."""

    def conjugate(self, theta: Floats) -> float:
        """ψ*(theta): the maximum of <theta, x> − ψ(x) over the domain."""

    def to_dual(self, x: Floats) -> Floats:
        """∇ψ(x)."""

    def to_primal(self, theta: Floats) -> Floats:
        """∇ψ*(theta): the point at which the conjugate's maximum is reached."""

    def descend(self, x: Floats, dual: Floats | None, g: Floats) -> tuple[Floats, Floats | None]:
        """`to_primal(to_dual(x) − g)`, and its dual if the map would like that back next time."""

    def dual_norm_squared(self, g: Floats) -> float:
        """‖g‖*², for the norm in which ψ is 1-strongly convex."""


Schedule = Callable[[Floats, Floats], MirrorMap | None]  # (x_t, g_t) -> ψ_t; None for no move


class Learner(Protocol):
    @property
    def point(self) -> Floats:
        """What the learner plays next."""

    def update(self, loss: Any, /) -> None:
        """Learn from a `Loss`, or from its gradient at `point`."""
