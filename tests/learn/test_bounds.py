"""Each guarantee against hostile enemies, with the textbook constants written out."""

import math

import numpy as np
import pytest

from mwuflow import learn
from mwuflow.learn import Ball, Box, Entropy, Quadratic, Simplex, contest, enemies, play, regret

N, T = 8, 400


def two_sided(enemy):
    return lambda point: 2 * enemy(point) - 1


@pytest.mark.parametrize("enemy", contest.ENEMIES)
@pytest.mark.parametrize("name", sorted(set(contest.LEARNERS) - contest.RANDOMISED))
def test_regret_is_within_the_stated_bound_at_every_checkpoint(name, enemy):
    setting = contest.Setting(N, T, seed=1)
    curve = contest.regret_curve(
        contest.LEARNERS[name](setting), contest.ENEMIES[enemy](setting), T
    )
    assert (curve.regret <= curve.bound + 1e-9).all()
    assert name == "follow_the_leader" or curve.bound[-1] < 0.6 * T


@pytest.mark.parametrize(
    ("enemy", "mistuned"), [(lambda: enemies.switching(T), 1 / 3), (enemies.heavier_half, 5)]
)
def test_hedge_meets_its_bound_where_a_mistuned_step_does_not(enemy, mistuned):
    def suffered(learner):
        return regret(*play(learner, two_sided(enemy()), T), Simplex(N))

    bound, eta = math.sqrt(2 * T * math.log(N)), math.sqrt(2 * math.log(N) / T)
    assert suffered(learn.hedge(N, horizon=T)) <= bound < suffered(learn.hedge(N, mistuned * eta))
    assert suffered(learn.hedge(N)) <= 2 * math.sqrt(T * math.log(N))


@pytest.mark.parametrize(
    ("make", "bound"),
    [
        (lambda ball: learn.online_gradient_descent(ball, horizon=T), math.sqrt(T)),
        (learn.online_gradient_descent, 3 * math.sqrt(T)),
        (lambda ball: learn.mirror_descent(Quadratic(ball), horizon=T), math.sqrt(T)),
        (lambda ball: learn.ftrl(Quadratic(ball), horizon=T), math.sqrt(T)),
        (lambda ball: learn.adaptive_ftrl(Quadratic(ball)), math.sqrt(2 * T)),
        (learn.ftrl_proximal, 2 * math.sqrt(2 * T)),
        (learn.adaptive_mirror_descent, 2 * math.sqrt(2 * T)),
        (learn.adagrad, 2 * math.sqrt(4 * T)),
        (lambda ball: learn.adagrad(ball, full=True), 2 * math.sqrt(4 * T)),
    ],
)
@pytest.mark.parametrize("turn", [0, 1, math.pi / 2])
def test_unit_gradients_that_follow_the_point_on_a_disc(make, bound, turn):
    def enemy(x):
        angle = math.atan2(x[1], x[0]) + turn
        return [math.cos(angle), math.sin(angle)]

    learner = make(Ball(2))
    history = play(learner, enemy, T)
    assert (
        regret(*history, Ball(2)) <= learner.regret_bound(history.gradients) + 1e-9 <= bound + 1e-6
    )


def test_follow_the_leader_is_defeated():
    history = play(learn.follow_the_leader(Box(1)), enemies.against_the_leader(), T)
    assert regret(*history, Box(1)) >= T - 1


@pytest.mark.parametrize("make", [learn.follow_the_leader, learn.online_gradient_descent])
def test_strong_convexity_gives_the_running_mean_and_logarithmic_regret(make):
    targets = np.random.default_rng(0).uniform(-1, 1, (30, 2))
    learner = make(Box(2), strong_convexity=1)
    history = play(learner, map(learn.squared, targets))
    assert learner.point == pytest.approx(targets.mean(axis=0), abs=1e-7)
    assert 0 < regret(*history, Box(2)) <= learner.regret_bound(history.gradients) + 1e-6
    assert learner.regret_bound(history.gradients) <= 8 * (1 + math.log(30)) / 2


def test_online_newton_step_on_a_portfolio():
    returns = np.random.default_rng(0).choice([0.5, 2.0], (200, 3))
    learner = learn.online_newton_step(Simplex(3), gradient_bound=6)
    history = play(learner, map(learn.log_wealth, returns))
    assert history.points.sum(axis=1) == pytest.approx(1) and history.points.min() >= 0
    assert regret(*history, Simplex(3)) <= learner.regret_bound(history.gradients)


@pytest.mark.parametrize("name", sorted(contest.RANDOMISED))
@pytest.mark.parametrize("enemy", ["stochastic", "against_the_leader"])
def test_randomised_learners_meet_their_bound_on_average(name, enemy):
    curves = [
        contest.regret_curve(contest.LEARNERS[name](s), contest.ENEMIES[enemy](s), T)
        for s in (contest.Setting(3, T, seed) for seed in range(12))
    ]
    assert np.mean([curve.regret[-1] for curve in curves]) <= curves[0].bound[-1] < T / 4


def test_cover_defeats_a_deterministic_player_but_not_a_random_one():
    constants = [lambda query: 0, lambda query: 1]

    def suffered(**options):
        player = learn.Experts(constants, learn.hedge(2, horizon=T), seed=0, **options)
        return learn.online_game(player, range(T), enemies.contradict, constants).regret

    assert suffered(randomised=False) >= T / 2
    assert suffered() <= math.sqrt(2 * T * math.log(2)) + math.sqrt(2 * T * math.log(100))


def test_games_scored_by_hand():
    assert regret([[1, 0], [0.5, 0.5]], [[1, 0], [1, 0.5]], Simplex(2)) == 1.25
    rules = [lambda q: q > 0, lambda q: q > 2]
    player = learn.Experts(rules, randomised=False)
    assert learn.online_game(player, [1, 2, 3], [False, False, True], rules) == (1, 0)


def test_a_later_loss_never_changes_an_earlier_point():
    losses = np.random.default_rng(0).random((5, 3))
    first = play(learn.adaptive_ftrl(Entropy(Simplex(3))), losses).points
    losses[-1] = 9
    assert np.array_equal(first, play(learn.adaptive_ftrl(Entropy(Simplex(3))), losses).points)


def test_exp3_estimates_are_unbiased():
    costs, learner = np.array([0.2, 0.9, 0.5]), learn.exp3(3, eta=1, seed=0)
    learner.update(1.0)
    mean = 0
    for arm, chance in enumerate(learner.inner.point):
        learner.arm, learner.point = arm, np.eye(3)[arm]
        mean += chance * learner.estimate(costs[arm])
    assert mean == pytest.approx(costs)


@pytest.mark.parametrize("domain", [Ball(2), Box(2, [0, -1], [1, 0.5])])
def test_one_point_gradients_are_unbiased_and_stay_inside(domain):
    slope, estimates = np.array([0.4, -0.3]), []
    learner = learn.bandit_gradient_descent(domain, 5000, seed=0)

    def enemy(x):
        estimates.append(learner.estimate(slope @ x))
        return slope

    history = play(learner, enemy, 5000)
    assert np.mean(estimates, axis=0) == pytest.approx(slope, abs=0.15)
    assert all(domain.project(x) == pytest.approx(x) for x in history.points)
    assert regret(*history, domain) <= learner.regret_bound(history.gradients)
    assert np.mean(history.points[-1000:] @ slope) < np.mean(history.points[:200] @ slope)
