"""Many small games at once."""

import numpy as np

from mwuflow.arrays import Floats


class HedgeInRows:
    """Hedge in each row of a matrix: point and losses have a row for each set of experts."""

    def __init__(self, rows: int, experts: int, eta: float = 1.0) -> None:
        self._eta, self._total = eta, np.zeros((rows, experts))
        self.point: Floats = np.full((rows, experts), 1 / experts)

    def update(self, loss: Floats, /) -> None:
        self._total += loss
        weights = np.exp(self._eta * (self._total.min(axis=1, keepdims=True) - self._total))
        self.point = weights / weights.sum(axis=1, keepdims=True)
