"""An update beside its bare numpy formula, and `solve_game` beside linear programming."""

import timeit

import numpy as np
from scipy.optimize import linprog

from benchmarks.measure import best_time, print_table
from mwuflow import learn

N = 100_000


def game_value(payoffs: np.ndarray, method: str = "highs") -> float:
    """The least v for which some mixture of the rows pays at most v in every column."""
    m, n = payoffs.shape
    bounded = np.column_stack([payoffs.T, -np.ones(n)]), np.zeros(n)
    mixture = [np.append(np.ones(m), 0)], [1]
    limits = [(0, None)] * m + [(None, None)]
    return linprog(np.eye(m + 1)[-1], *bounded, *mixture, limits, method=method).fun


def _updates():
    g = np.random.default_rng(0).standard_normal(N)
    x, total = np.zeros(N), np.ones(N)

    losses, mixture = np.zeros(N), np.full(N, 1 / N)

    # These two keep their state as the learners do: exp and sort take longer on some inputs.
    def softmax():
        nonlocal losses
        losses = losses + g
        exponent = -0.1 * losses
        weights = np.exp(exponent - exponent.max())
        return weights / weights.sum()

    def onto_simplex():
        nonlocal mixture
        y = mixture - 0.1 * g
        mixture = np.maximum(y - ((np.cumsum(np.sort(y)[::-1]) - 1) / np.arange(1, N + 1)).max(), 0)

    box = learn.Box(N)
    pairs = {
        "hedge": (learn.hedge(N, 0.1), softmax),
        "gradient descent, box": (
            learn.online_gradient_descent(box, 0.1),
            lambda: (x - 0.1 * g).clip(-1, 1),
        ),
        "gradient descent, simplex": (
            learn.online_gradient_descent(learn.Simplex(N), 0.1),
            onto_simplex,
        ),
        "adagrad, box": (
            learn.adagrad(box),
            lambda: (x - 0.1 * g / np.sqrt(total + g * g)).clip(-1, 1),
        ),
        "adaptive mirror descent, box": (
            learn.adaptive_mirror_descent(box),
            lambda: (x - g / np.sqrt(1 + g @ g)).clip(-1, 1),
        ),
    }
    for name, (learner, formula) in pairs.items():
        calls = lambda learner=learner: learner.update(g), formula
        ours, bare = (min(timeit.repeat(call, number=20, repeat=15)) * 50 for call in calls)
        yield name, {"Update, ms": ours, "Formula, ms": bare, "Ratio": ours / bare}


if __name__ == "__main__":
    print_table(_updates())
    payoffs = np.random.default_rng(0).random((2000, 2000))
    ours, found = best_time(lambda: learn.solve_game(payoffs))
    theirs, value = best_time(lambda: game_value(payoffs, "highs-ipm"), 1)
    print(f"solve_game: {found.lower:.4f} to {found.upper:.4f} in {ours:.2f} s")
    print(f"Linear program: {value:.4f} in {theirs:.1f} s")
