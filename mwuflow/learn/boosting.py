"""The one loop: a learner against an oracle."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mwuflow.arrays import Floats
from mwuflow.learn.protocols import Learner


@dataclass(frozen=True, eq=False)
class Reply:
    """What an oracle says to a point."""

    gradient: Floats  # the learner's loss
    answer: Any = None  # a number or an array is averaged over the rounds
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Round:
    point: Floats
    reply: Reply
    total_weight: float
    mean: Any  # the weighted mean of the answers so far; None if they cannot be averaged


def boost(learner: Learner, oracle: Callable[[Floats], Reply]) -> Iterator[Round]:
    """Ask the oracle at the learner's point and feed back its gradient, until the caller stops."""
    total, mean = 0.0, None
    while True:
        point = learner.point
        reply = oracle(point)
        learner.update(reply.gradient if reply.weight == 1 else reply.weight * reply.gradient)
        total += reply.weight
        if total > 0 and hasattr(reply.answer, "__truediv__"):
            share = reply.weight / total
            mean = share * reply.answer if mean is None else mean + share * (reply.answer - mean)
        yield Round(point, reply, total, mean)
        del point, reply  # they may be large, and the next round need not hold them
