import math
from itertools import islice

import numpy as np
import pytest

from mwuflow.learn import Reply, boost, hedge


def test_hedge_plays_the_softmax_of_minus_the_total_loss():
    learner = hedge(2, math.log(2))
    learner.update([1, 0])
    assert learner.point == pytest.approx([1 / 3, 2 / 3])
    learner.update([1e6, 0])
    learner.update([0, 1e6])
    assert learner.point == pytest.approx([1 / 3, 2 / 3])


def test_boost_weights_both_the_feedback_and_the_mean():
    replies = iter([Reply(np.array([1.0, 0]), 10.0, 3), Reply(np.zeros(2), 2.0)])
    _, second = islice(boost(hedge(2, math.log(2)), lambda point: next(replies)), 2)
    assert second.point == pytest.approx([1 / 9, 8 / 9])
    assert (second.total_weight, second.mean) == (4, 8)
