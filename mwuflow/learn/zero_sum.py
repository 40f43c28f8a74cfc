"""Zero-sum games. If both players have little regret, their mean strategies are nearly optimal.

Each plays Hedge with its latest loss counted twice, as a forecast of the next. For payoffs scaled
to [−1, 1] and η ≤ ½, the duality gap after T rounds is then about ln(mn)/(ηT). Far longer steps
usually work too, so η starts large and halves whenever it has had its rounds.
"""

from __future__ import annotations

import math
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.boosting import Oracle, Reply, boost
from mwuflow.learn.learners import hedge

FIRST_ETA = 16.0


class Equilibrium(NamedTuple):
    """A strategy for each player, and the bounds on the game's value that they prove."""

    rows: Floats  # pays at most `upper`, whatever the columns do
    columns: Floats  # gains at least `lower`, whatever the rows do
    lower: float
    upper: float
    rounds: int

    @property
    def gap(self) -> float:
        return self.upper - self.lower

    @property
    def value(self) -> float:
        return (self.lower + self.upper) / 2


def solve_game(payoffs: ArrayLike, eps: float = 0.01, max_rounds: int = 1_000_000) -> Equilibrium:
    """Rows minimise the payoff and columns maximise it. The gap ends within eps of its range,
    unless `max_rounds` come first."""
    matrix = np.asarray(payoffs, float)
    if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
        raise ValueError("the payoffs must be a matrix of finite numbers")
    checks.positive(eps=eps)
    low, high = matrix.min(), matrix.max()
    scaled = (matrix - (low / 2 + high / 2)) / ((high / 2 - low / 2) or 1)
    m, n = matrix.shape
    eta, rounds = FIRST_ETA, 0
    while True:
        patience = math.ceil((math.log(m * n) + 2) / (eta * eps))
        for step in islice(boost(hedge(m, eta), _column_player(scaled, eta)), patience):
            rounds += 1
            rows, columns, gains, losses = np.split(step.mean, [m, m + n, m + 2 * n])
            if gains.max() - losses.min() <= 2 * eps or rounds >= max_rounds:
                lower, upper = float((matrix @ columns).min()), float((rows @ matrix).max())
                return Equilibrium(rows, columns, lower, max(lower, upper), rounds)
        eta /= 2


def _column_player(matrix: Floats, eta: float) -> Oracle:
    """Its answer is both strategies and both payoff vectors, end to end, for `boost` to average."""
    learner = hedge(matrix.shape[1], eta)
    last_gains, last_losses = np.zeros(matrix.shape[1]), np.zeros(matrix.shape[0])

    def oracle(rows: Floats) -> Reply:
        nonlocal last_gains, last_losses
        columns = learner.point
        gains, losses = rows @ matrix, matrix @ columns
        learner.update(last_gains - 2 * gains)
        forecast = 2 * losses - last_losses
        last_gains, last_losses = gains, losses
        return Reply(forecast, np.concatenate([rows, columns, gains, losses]))

    return oracle
