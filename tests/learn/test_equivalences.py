"""Exact identities between the learners, and the geometry under them."""

import math
import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp, rel_entr

from mwuflow import learn
from mwuflow.learn import Ball, Box, Entropy, Quadratic, Reals, Simplex, contest, play
from mwuflow.learn.protocols import FullMetric

RNG = np.random.default_rng(0)
SLOPES = RNG.standard_normal((12, 3))
DOMAINS = [Box(3), Ball(3), Simplex(3)]


def points(learner, losses=SLOPES):
    return pytest.approx(path(learner, losses), abs=1e-6)


def path(learner, losses=SLOPES):
    return play(learner, losses).points


def test_hedge_is_entropic_mirror_descent_of_both_kinds():
    mirror = Entropy(Simplex(3), 0.7)
    assert path(learn.hedge(3, 0.7)) == points(learn.mirror_descent(mirror))
    assert path(learn.hedge(3, 0.7)) == points(learn.lazy_mirror_descent(mirror))


@pytest.mark.parametrize("mirror", [Entropy(Simplex(3), 0.3), *(Quadratic(d, 2) for d in DOMAINS)])
def test_lazy_mirror_descent_is_ftrl_by_a_general_optimiser(mirror):
    opaque = [learn.Loss(lambda x, g=g: g @ x, lambda x, g=g: g) for g in SLOPES]
    assert path(learn.lazy_mirror_descent(mirror)) == points(learn.ftrl(mirror), opaque)


def test_ftrl_on_squared_losses():
    learner = learn.ftrl(Quadratic(Reals(3), 4))
    play(learner, map(learn.squared, SLOPES))
    assert learner.point == pytest.approx(SLOPES.sum(axis=0) / (12 + 4), abs=1e-7)


def test_eager_and_lazy_agree_on_the_reals_and_differ_in_a_box():
    mirror = Quadratic(Reals(3), 2)
    assert path(learn.mirror_descent(mirror)) == points(learn.lazy_mirror_descent(mirror))
    assert path(learn.mirror_descent(mirror)) == points(
        learn.online_gradient_descent(Reals(3), 0.5)
    )
    eager, lazy = (
        make(Quadratic(Box(1))) for make in (learn.mirror_descent, learn.lazy_mirror_descent)
    )
    assert [path(each, [[2], [-1], [0]])[-1, 0] for each in (eager, lazy)] == [0, -1]


def test_ftrl_proximal_is_adaptive_mirror_descent_until_it_meets_a_wall():
    makers = learn.ftrl_proximal, learn.adaptive_mirror_descent
    assert np.allclose(*(path(make(Reals(3), diameter=2)) for make in makers))
    assert not np.allclose(*(path(make(Box(3))) for make in makers))


def test_adaptive_learners_ignore_scale_and_rotation():
    plain = path(learn.adaptive_mirror_descent(Ball(3)))
    assert plain == points(learn.adaptive_mirror_descent(Ball(3)), 1000 * SLOPES)
    assert path(learn.adagrad(Box(3))) == points(learn.adagrad(Box(3)), SLOPES * [1, 50, 1e-4])
    assert not path(learn.adagrad(Box(3)), SLOPES * [1, 0, 1])[:, 1].any()
    turn = np.linalg.qr(SLOPES[:3])[0]
    full = path(learn.adagrad(Ball(3), full=True))
    assert full @ turn == points(learn.adagrad(Ball(3), full=True), SLOPES @ turn)


def test_the_first_online_newton_step():
    learner = learn.online_newton_step(Box(1), exp_concavity=0.25, gradient_bound=2)
    learner.update(learn.squared([1]))
    assert learner.point == pytest.approx([32 / 257])


def test_gumbel_noise_makes_the_leader_choose_as_hedge_does():
    chosen, hedge = [], learn.hedge(3, 0.5)
    hedge.update(SLOPES[0])
    for noise in np.random.default_rng(1).gumbel(size=(4000, 3)):
        learner = learn.follow_the_perturbed_leader(Simplex(3), perturbation=-noise / 0.5)
        learner.update(SLOPES[0])
        chosen.append(learner.point)
    assert np.mean(chosen, axis=0) == pytest.approx(hedge.point, abs=0.025)


@pytest.mark.filterwarnings("ignore:Values in x were outside")
@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("matrix", [np.eye(3), np.diag([1, 5, 0.2]), SLOPES.T @ SLOPES])
def test_projections_agree_with_a_general_optimiser(domain, matrix):
    metric = FullMetric(matrix, np.linalg.inv(matrix)) if matrix[0, 1] else np.diag(matrix)
    for y in 2 * SLOPES:
        expected = minimize(
            lambda x, y=y: (x - y) @ matrix @ (x - y) / 100,
            np.zeros(3),
            method="SLSQP",
            tol=1e-14,
            **domain.constraints(),
        )
        found = domain.project(y, 1.0 if matrix[1, 1] == 1 else metric)
        assert found == pytest.approx(expected.x, abs=1e-4)


def test_conjugates_and_divergences():
    p, q, theta = np.array([0.2, 0.8, 0]), np.array([0.5, 0.3, 0.2]), SLOPES[0]
    entropy, euclid = Entropy(Simplex(3), 2), Quadratic(Reals(3), 2)
    assert learn.bregman(entropy, p, q) == pytest.approx(rel_entr(p, q).sum() / 2)
    assert learn.bregman(euclid, p, q) == pytest.approx(np.sum((p - q) ** 2))
    assert entropy.conjugate(theta) == pytest.approx((logsumexp(2 * theta) + 1) / 2)
    assert euclid.conjugate(theta) == pytest.approx(theta @ theta / 4)


@pytest.mark.parametrize("make", [learn.squared, learn.absolute, learn.hinge, learn.logistic])
def test_gradients_of_the_losses(make):
    loss, x, step = make(-1, SLOPES[0]), 0.1 * SLOPES[1], 1e-6 * SLOPES[2]
    assert loss.value(x + step) - loss.value(x - step) == pytest.approx(2 * loss.gradient(x) @ step)


@pytest.mark.parametrize("name", contest.LEARNERS)
@pytest.mark.parametrize("bad", [[1, 2], [1, math.nan, 0], [0, 0, math.inf], 1.5])
def test_a_bad_loss_leaves_the_learner_unchanged(name, bad):
    spoiled, clean = (contest.LEARNERS[name](contest.Setting(3, 12, 0)) for _ in range(2))
    with pytest.raises(ValueError, match="must"):
        spoiled.update(bad)
    losses = np.abs(np.tanh(SLOPES))
    assert np.array_equal(path(spoiled, losses), path(clean, losses))


def test_it_imports_neither_numba_nor_graphs():
    program = "import sys, mwuflow.learn; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numba", "networkx", "mwuflow.network"} & set(loaded)
