"""Convex sets that a learner plays in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Simplex:
    """Probability distributions over n experts."""

    n: int


@dataclass(frozen=True)
class Box:
    """All x with lower ≤ x ≤ upper."""

    n: int
    lower: float
    upper: float
