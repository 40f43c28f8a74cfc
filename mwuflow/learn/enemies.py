"""Enemies. Each is called with the learner's point, and returns the slope of a linear loss.

Those over n experts charge costs in [0, 1]. The adaptive ones look at the point, so the bounds of
learners that need an oblivious enemy do not hold against them.
"""

from __future__ import annotations

from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.game import Enemy
from mwuflow.learn.protocols import Seed


def stochastic(means: ArrayLike, seed: Seed = None) -> Enemy:
    """Each expert costs 1 with its own probability, and otherwise 0."""
    chances, rng = np.array(means, float), np.random.default_rng(seed)
    if not ((chances >= 0) & (chances <= 1)).all():
        raise ValueError("the means must be probabilities")
    return lambda point: (rng.random(len(chances)) < chances).astype(float)


def switching(period: int) -> Enemy:
    """One expert is free and the rest cost 1. Every `period` rounds, the next has its turn."""
    checks.positive(period=period)
    rounds = count()
    return lambda point: 1 - np.eye(1, len(point), next(rounds) // period % len(point))[0]


def against_the_leader() -> Enemy:
    """Follow the Leader pays in every round but the first, and the best point half as much.

    On [−1, 1] the slopes are ½, −1, 1, −1, … Among experts, the first two take turns to cost 1.
    """
    rounds = count()

    def enemy(point: Floats) -> Floats:
        t = next(rounds)
        slope = (-1.0) ** t if t else 0.5
        if len(point) == 1:
            return np.array([slope])
        return np.concatenate([[max(slope, 0), max(-slope, 0)], np.ones(len(point) - 2)])

    return enemy


def cover() -> Enemy:
    """Adaptive, after Cover: the likeliest expert costs 1. A deterministic choice always pays."""
    return lambda point: np.eye(1, len(point), int(np.argmax(point)))[0]


def heavier_half() -> Enemy:
    """Adaptive: the likelier half of the experts cost 1. It punishes steps that are too long."""
    return lambda point: (np.argsort(np.argsort(point)) >= len(point) // 2).astype(float)


def contradict(query: object, expected: float) -> int:
    """Cover's enemy in `online_game`: the label, 0 or 1, that the player is less likely to say."""
    return int(expected < 0.5)
