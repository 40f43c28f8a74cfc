import numpy as np
import pytest

from mwuflow import learn
from mwuflow.learn.losses import Loss, squared


@pytest.mark.parametrize("domain", [learn.Reals(2), learn.Box(2, -9, 9), learn.Ball(2, 9)])
@pytest.mark.parametrize("scale", [1, 1e4, 1e8, 1e12])
def test_regret_does_not_depend_on_the_scale_of_a_feature(domain, scale):
    random = np.random.default_rng(0)
    features = random.normal(size=(20, 2))
    targets = features @ [1, -2] + random.normal(size=20)
    expected = (targets @ targets - np.linalg.lstsq(features, targets)[1][0]) / 2
    losses = list(map(squared, targets, features * [scale, 1]))
    assert learn.regret(np.zeros((20, 2)), losses, domain) == pytest.approx(expected)


def test_losses_without_a_minimum_are_an_error():
    falling = Loss(lambda x: x[0] ** 2 - x[1], lambda x: np.array([2 * x[0], -1]))
    with pytest.raises(ValueError, match="no minimum"):
        learn.regret(np.zeros((1, 2)), [falling], learn.Reals(2))
