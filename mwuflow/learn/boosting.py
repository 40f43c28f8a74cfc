"""The one loop: a learner against an oracle."""

from __future__ import annotations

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
    """One turn of `boost`."""

    point: Floats
    reply: Reply
    total_weight: float
    mean: Any  # the weighted mean of the answers so far; None if they cannot be averaged


Oracle = Callable[[Floats], Reply]


def boost(learner: Learner, oracle: Oracle) -> Iterator[Round]:
    """Ask the oracle at the learner's point and feed back its gradient, until the caller stops."""
    total, answered, mean = 0.0, 0.0, None
    while True:
        point = learner.point
        reply = oracle(point)
        if not isinstance(reply, Reply):
            raise TypeError(
                f"an oracle returns Reply(gradient, answer), not {type(reply).__name__}"
            )
        if not 0 <= reply.weight < np.inf:
            raise ValueError(f"a reply's weight must be finite and 0 or more, not {reply.weight}")
        loss, answer = (
            np.array(x) if type(x) is list else x for x in (reply.gradient, reply.answer)
        )
        loss = np.array(loss) if isinstance(loss, tuple) else loss
        learner.update(loss if reply.weight == 1 else reply.weight * loss)
        total += reply.weight
        if reply.weight and hasattr(answer, "__truediv__"):
            answered += reply.weight
            mean = (
                1.0 * answer if mean is None else mean + reply.weight / answered * (answer - mean)
            )
        yield Round(point, reply, total, mean)
        del point, reply, loss  # they may be large, and the next round need not hold them
