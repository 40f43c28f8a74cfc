"""Offline methods and boosting, against outside implementations."""

import math

import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.learning import game_value
from mwuflow import learn


def test_only_acceleration_meets_the_accelerated_bound():
    n, steps = 2001, 1000
    matrix = sparse.diags_array([-0.25, 0.5, -0.25], offsets=[-1, 0, 1], shape=(n, n)).tocsr()
    pull, best = np.eye(1, n)[0] / 4, 1 - np.arange(1, n + 1) / (n + 1)

    def error(method):
        x = method(lambda x: matrix @ x - pull, np.zeros(n), 1, steps).point
        return (x - best) @ (matrix @ (x - best)) / 2

    assert error(learn.linear_coupling) <= 2 * (best @ best) / (steps + 1) ** 2
    assert (
        2 * (best @ best) / (steps + 1) ** 2 < error(learn.gradient_descent) <= best @ best / 2000
    )


def test_newton_squares_the_error():
    def after(steps):
        parts = lambda x: np.exp(x[0]) - x[0], lambda x: np.exp(x) - 1, np.exp
        return learn.newton(*parts, [0.5], steps, tolerance=0).point[0]

    assert after(3) / after(2) ** 2 == pytest.approx(0.5, rel=0.01)


def test_a_quadratic_takes_newton_one_step_and_exact_bfgs_n():
    root = np.random.default_rng(0).standard_normal((6, 4))
    a, b = root.T @ root, np.arange(4.0)
    f, gradient = lambda x: x @ a @ x / 2 - b @ x, lambda x: a @ x - b
    assert learn.newton(f, gradient, lambda x: a, np.zeros(4))[1:3] == (1, True)
    found = learn.bfgs(
        f, gradient, np.zeros(4), line_search=lambda x, d: -(gradient(x) @ d) / (d @ a @ d)
    )
    assert (found.steps, found.converged) == (4, True)
    assert found.inverse_hessian == pytest.approx(np.linalg.inv(a))


def test_bfgs_agrees_with_scipy():
    start = [-1.2, 1, 0.5]  # in three dimensions there is one minimum
    expected = optimize.minimize(optimize.rosen, start, jac=optimize.rosen_der, tol=1e-10)
    found = learn.bfgs(optimize.rosen, optimize.rosen_der, start)
    assert found.converged and found.point == pytest.approx(expected.x, abs=1e-6)


@pytest.mark.parametrize(
    "payoffs",
    [
        np.random.default_rng(0).uniform(-5, 20, (30, 50)),
        np.array([[0, 1, -2], [-1, 0, 3], [2, -3, 0]]),
        np.triu(np.ones((20, 20))) - np.eye(20) * 3,
        np.full((2, 1), 7.0),
    ],
)
def test_the_linear_programs_value_lies_within_the_gap(payoffs):
    found = learn.solve_game(payoffs, eps=0.002)
    assert found.lower - 1e-9 <= game_value(payoffs) <= found.upper + 1e-9
    assert found.gap <= 0.002 * np.ptp(payoffs) + 1e-12
    assert (found.rows @ payoffs).max() == pytest.approx(found.upper)
    assert (payoffs @ found.columns).min() == pytest.approx(found.lower)


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_packing_succeeds_at_the_optimum_and_is_refuted_past_it(kind):
    rng = np.random.default_rng(0)
    matrix = rng.random((15, 25)) * (rng.random((15, 25)) < 0.4)
    matrix /= game_value(matrix.T)
    fits = learn.solve_packing(kind(matrix), eps=0.05)
    assert fits.feasible and (matrix @ fits.point).max() <= 1.05
    assert fits.point.sum() == pytest.approx(1) and fits.point.min() >= 0
    refuted = learn.solve_packing(kind(1.06 * matrix), eps=0.05)
    assert not refuted.feasible and (refuted.prices @ (1.06 * matrix)).min() > 1


def test_adaboost_agrees_with_scikit_learn():
    examples, labels = load_breast_cancer(return_X_y=True)
    tree = DecisionTreeClassifier(max_depth=1, random_state=0)
    theirs = AdaBoostClassifier(tree, n_estimators=15, random_state=0).fit(examples, labels)
    ours = learn.adaboost(examples, labels, tree, rounds=15)
    assert ours.errors == pytest.approx(theirs.estimator_errors_)
    assert np.array_equal(ours.predict(examples), theirs.predict(examples))


def test_the_identities_of_adaboost_with_its_own_stumps():
    examples, labels = load_breast_cancer(return_X_y=True)
    model, signs = learn.adaboost(examples, labels, rounds=20), 2 * labels - 1
    weights = np.exp(-signs * model.margins(examples))
    assert weights.mean() == pytest.approx(model.error_bound)
    assert np.mean(model.predict(examples) != labels) <= model.error_bound < 0.15
    assert np.average(model.classifiers[-1](examples) != signs, weights=weights) == pytest.approx(
        0.5
    )


def test_adaboost_stops_at_a_perfect_hypothesis():
    model = learn.adaboost([[1], [2], [3]], ["no", "no", "yes"])
    assert model.errors == [0] and model.predict([[0], [9]]).tolist() == ["no", "yes"]


def test_bad_problems_are_refused():
    with pytest.raises(ValueError, match="finite"):
        learn.solve_game([[1, math.nan]])
    with pytest.raises(ValueError, match="negative load"):
        learn.solve_packing([[-1.0]])
    with pytest.raises(ValueError, match="give eta"):
        learn.online_gradient_descent(learn.Reals(2))
