"""Minimise one smooth convex function over all reals."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.boosting import Reply, boost
from mwuflow.learn.domains import Reals
from mwuflow.learn.learners import online_gradient_descent

Function = Callable[[Floats], float]
Gradient = Callable[[Floats], Any]
LineSearch = Callable[[Floats, Floats], float | None]  # a point and a direction to a step length


class Minimum(NamedTuple):
    """Where a search ended."""

    point: Floats
    steps: int
    converged: bool  # no entry of the gradient exceeds the tolerance
    inverse_hessian: Floats | None = None  # as BFGS estimates it


def gradient_descent(
    gradient: Gradient,
    start: ArrayLike,
    smoothness: float,
    steps: int = 1000,
    tolerance: float = 1e-8,
) -> Minimum:
    """x ← x − ∇f/L for an L-smooth f. The error after T steps is ≤ L‖x₀ − x*‖²/(2T)."""
    first = _start(start, smoothness=smoothness)
    learner = online_gradient_descent(Reals(len(first)), 1 / smoothness, start=first)
    points = (learner.point for _ in boost(learner, lambda x: Reply(gradient(x))))
    return _follow(points, gradient, first, steps, tolerance)


def linear_coupling(
    gradient: Gradient,
    start: ArrayLike,
    smoothness: float,
    steps: int = 1000,
    tolerance: float = 1e-8,
) -> Minimum:
    """Accelerated gradient descent: a mirror step z, coupled with a gradient step y.

    The error after T steps is ≤ 2L‖x₀ − x*‖²/(T + 1)².
    """
    y = first = _start(start, smoothness=smoothness)
    rounds = count()

    def oracle(z: Floats) -> Reply:
        nonlocal y
        tau = 2 / (next(rounds) + 2)
        x = tau * z + (1 - tau) * y
        g = checks.vector(gradient(x), len(x), "the gradient")
        y = x - g / smoothness
        return Reply(g, weight=1 / tau)

    learner = online_gradient_descent(Reals(len(first)), 1 / smoothness, start=first)
    return _follow((y for _ in boost(learner, oracle)), gradient, first, steps, tolerance)


def newton(
    f: Function,
    gradient: Gradient,
    hessian: Gradient,
    start: ArrayLike,
    steps: int = 100,
    tolerance: float = 1e-8,
) -> Minimum:
    """Damped Newton steps. Near the minimum each step squares the error."""

    def points(x: Floats) -> Iterator[Floats]:
        while True:
            g = np.asarray(gradient(x), float)
            direction = -np.linalg.lstsq(np.atleast_2d(hessian(x)), g)[0]
            direction = direction if direction @ g < 0 else -g
            if (length := _backtrack(f, x, direction, g)) is None:
                return
            yield (x := x + length * direction)

    first = _start(start)
    return _follow(points(first), gradient, first, steps, tolerance)


def bfgs(
    f: Function,
    gradient: Gradient,
    start: ArrayLike,
    steps: int = 1000,
    tolerance: float = 1e-8,
    line_search: LineSearch | None = None,
) -> Minimum:
    """Newton's method with the inverse Hessian H learnt from gradients: superlinear near the end.

    After each step s, which changes the gradient by y, H is the nearest matrix with H y = s.
    """
    first = _start(start)
    inverse = np.eye(len(first))

    def points(x: Floats) -> Iterator[Floats]:
        g = np.asarray(gradient(x), float)
        while True:
            direction = -inverse @ g
            length = line_search(x, direction) if line_search else _wolfe(f, gradient, x, direction)
            if length is None:
                return
            s = length * direction
            y = np.asarray(gradient(x := x + s), float) - g
            g = g + y
            if (curvature := y @ s) > 0:
                image = inverse @ y / curvature
                inverse[...] += np.outer(s, s * ((1 + y @ image) / curvature) - image) - np.outer(
                    image, s
                )
            yield x

    return _follow(points(first), gradient, first, steps, tolerance)._replace(
        inverse_hessian=inverse
    )


def _start(start: ArrayLike, **constants: float) -> Floats:
    checks.positive(**constants)
    return checks.vector(np.atleast_1d(start), np.size(start), "start")


def _follow(
    points: Iterator[Floats], gradient: Gradient, x: Floats, steps: int, tolerance: float
) -> Minimum:
    taken, points = 0, islice(points, steps)
    while np.abs(checks.vector(gradient(x), len(x), "the gradient")).max() > tolerance:
        if (following := next(points, None)) is None:
            return Minimum(x, taken, converged=False)
        x, taken = following, taken + 1
        if np.abs(x).max() > checks.LARGEST**0.5:
            raise ValueError("the steps diverge: f has no minimum, or smoothness is too small")
    return Minimum(x, taken, converged=True)


def _backtrack(f: Function, x: Floats, direction: Floats, g: Floats) -> float | None:
    """Halve the step until f falls enough, allowing for the rounding of f itself."""
    level = f(x)
    for length in 0.5 ** np.arange(60):
        with np.errstate(all="ignore"):  # a long step may leave the domain of f
            if f(x + length * direction) <= level + 1e-4 * length * (g @ direction) + 1e-15 * abs(
                level
            ):
                return float(length)
    return None


def _wolfe(f: Function, gradient: Gradient, x: Floats, direction: Floats) -> float | None:
    """Enough decrease by backtracking, then enough curvature by doubling."""
    g = np.asarray(gradient(x), float)
    length = _backtrack(f, x, direction, g)
    while (
        length
        and length < 2**40
        and gradient(x + length * direction) @ direction < 0.9 * (g @ direction)
    ):
        if _backtrack(f, x, 2 * length * direction, g) != 1:
            break
        length *= 2
    return length
