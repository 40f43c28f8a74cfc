"""Online convex optimisation as a game: the learner picks a point, the enemy a loss."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.boosting import Reply, boost
from mwuflow.learn.leaders import best_point
from mwuflow.learn.losses import Loss, as_loss
from mwuflow.learn.protocols import Domain, Learner

Enemy = Callable[[Floats], Any]  # from the learner's point to a Loss, or to a linear loss's slope


class History(NamedTuple):
    """What was played in each round, and its loss."""

    points: Floats  # one row a round
    losses: list[Loss]

    @property
    def gradients(self) -> Floats:
        return np.array([f.gradient(x) for x, f in zip(*self, strict=True)])


def play(learner: Learner, enemy: Enemy | Iterable[Any], rounds: int | None = None) -> History:
    """Play against an enemy for so many rounds, or against a sequence of losses to its end."""
    if not callable(enemy):
        script = list(islice(enemy, rounds))
        upcoming = iter(script)
        return play(learner, lambda point: next(upcoming), len(script))
    if rounds is None:
        raise ValueError("say how many rounds to play: this enemy never stops")
    played = list(islice(boost(learner, lambda point: Reply(as_loss(enemy(point)))), rounds))
    return History(np.array([step.point for step in played]), [s.reply.gradient for s in played])


def regret(points: Any, losses: Sequence[Any], against: Domain | Floats) -> float:
    """Σ f_t(x_t) − Σ f_t(u), where u is a given point, or the best one of a domain.

    A History supplies the first two arguments: `regret(*history, domain)`.
    """
    functions = list(map(as_loss, losses))
    if len(functions) != len(points):
        raise ValueError(f"there are {len(points)} points but {len(functions)} losses")
    if len(points):
        checks.vector(points[0], getattr(against, "n", None) or np.size(against), "each point")  # type: ignore[arg-type]
    if hasattr(against, "minimize_linear"):
        slopes = (f.slope for f in functions if f.slope is not None)
        slope = sum(slopes, np.zeros(against.n))  # type: ignore[union-attr]
        against = best_point(against, slope, [f for f in functions if f.slope is None])  # type: ignore[arg-type]
    rival, rounds = (
        np.asarray(against, float),
        zip(np.asarray(points, float), functions, strict=True),
    )
    return float(sum(f.value(x) - f.value(rival) for x, f in rounds))
