import math
from itertools import islice

import numpy as np
import pytest

from mwuflow import learn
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


def test_only_answers_count_in_the_mean():
    replies = iter([Reply([1, 0]), Reply([1, 0], [4, 2]), Reply([1, 0], [2, 0])])
    *_, last = islice(boost(hedge(2), lambda point: next(replies)), 3)
    assert last.mean.tolist() == [3, 1]


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: next(boost(hedge(2), lambda point: Reply([1, 0], weight=-1))),
        lambda: next(boost(hedge(2), lambda point: np.zeros(2))),
        lambda: hedge(3).update(learn.squared([1.0])),
        lambda: hedge(2).update([1e308, 0]),
        lambda: hedge(2, eta=1, horizon=5),
        lambda: hedge(2, horizon=10).regret_bound(np.ones((10, 4))),
        lambda: learn.regret([[0.5, 0.5]], [[math.nan, 0]], learn.Simplex(2)),
        lambda: learn.mirror_descent(learn.Simplex(3)),
        lambda: learn.Quadratic(learn.Ball(2), np.array([-1.0, 1])),
        lambda: learn.solve_packing(np.eye(2), learn.Simplex(3)),
    ],
)
def test_misuse_is_refused_in_words(misuse):
    with pytest.raises((ValueError, TypeError), match=r"must|needs|returns|only one"):
        misuse()
