"""The one loop: a learner against an oracle."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.learn.protocols import Learner


@dataclass(frozen=True, eq=False)
class Reply:
    """What an oracle says to a point."""

    gradient: Any  # the learner's loss: an array, or a whole Loss
    answer: Any = None  # a number or an array is averaged over the rounds
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Round:
    point: Floats
    reply: Reply
    total_weight: float
    mean: Any  # the weighted mean of the answers so far; None if they cannot be averaged


Oracle = Callable[[Floats], Reply]


def boost(learner: Learner, oracle: Oracle) -> Iterator[Round]:
    """Ask the oracle at the learner's point and feed back its gradient, until the caller stops."""
    total, mean = 0.0, None
    while True:
        point = learner.point
        reply = oracle(point)
        loss = (
            np.array(reply.gradient) if isinstance(reply.gradient, list | tuple) else reply.gradient
        )
        learner.update(loss if reply.weight == 1 else reply.weight * loss)
        total += reply.weight
        if total > 0 and hasattr(reply.answer, "__truediv__"):
            share = reply.weight / total
            mean = share * reply.answer if mean is None else mean + share * (reply.answer - mean)
        yield Round(point, reply, total, mean)
        del point, reply, loss  # they may be large, and the next round need not hold them
