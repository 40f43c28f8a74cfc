"""The few interfaces that every algorithm here is composed from."""

from typing import Protocol

from mwuflow.arrays import Floats


class MirrorMap(Protocol):
    """A strongly convex regulariser ψ on a domain, its step size included."""

    def to_dual(self, x: Floats) -> Floats:
        """∇ψ(x)."""

    def to_primal(self, theta: Floats) -> Floats:
        """The point of the domain that maximises <theta, x> − ψ(x)."""

    def project(self, theta: Floats) -> tuple[Floats, Floats]:
        """`to_primal(theta)` and its dual, without rounding on the way back."""


class Learner(Protocol):
    @property
    def point(self) -> Floats:
        """What the learner plays next."""

    def update(self, gradient: Floats, /) -> None:
        """Learn from the gradient of the loss at `point`."""
