"""The least sum of convex losses over a domain.

SLSQP stops short, at times reporting success, where coordinates differ in scale or move together.
So it is restarted in coordinates that even out the losses' gradients until it gains no more.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.losses import Loss
from mwuflow.learn.protocols import Domain

_RESTARTS = 20
_SETTLED = 1e-10  # a gain below this share of the losses is rounding
_AT_REST = (0, 8)  # SLSQP's statuses for convergence, and for a direction that no longer descends
_UNSETTLED = (
    "the search for the best point did not settle: the losses may have no minimum. "
    "Scale the features alike, or use a smaller domain"
)


@np.errstate(all="ignore")  # a search may overflow, or stray to where a loss is not defined
def least_sum(domain: Domain, terms: Sequence[Loss]) -> Floats:
    """Raises ValueError rather than return a point at which the search had not settled."""
    x = domain.project(np.zeros(domain.n))
    values = _values(terms, x)
    rounding = 1e-16 * min(np.abs(values).sum(), 1)  # for losses that fall to 0
    for _ in range(_RESTARTS):
        rested = False
        for choose_axes in (_plain_axes, _even_axes):
            gradients = np.array([term.gradient(x) for term in terms], float)
            if not np.isfinite(gradients).all():
                raise ValueError(_UNSETTLED)
            before, size = values.sum(), np.abs(values).mean() or 1.0
            found, status = _descend(domain, terms, x, *choose_axes(gradients, size))
            rested |= status in _AT_REST
            if (reached := _values(terms, found)).sum() < before:
                x, values = found, reached
        for probe in _probes(domain, x, np.sum([term.gradient(x) for term in terms], axis=0)):
            if (reached := _values(terms, probe)).sum() < values.sum():
                x, values = probe, reached
        if values.sum() < -checks.LARGEST:
            break
        if before - values.sum() <= _SETTLED * np.abs(values).sum() + rounding:
            if rested:
                return checks.vector(x, domain.n, "the minimum of the losses")
            break
    raise ValueError(_UNSETTLED)


def _values(terms: Sequence[Loss], x: Floats) -> Floats:
    return np.array([term.value(x) for term in terms], float)


def _probes(domain: Domain, x: Floats, gradient: Floats) -> list[Floats]:
    """Steps of every size towards the lowest corner, which SLSQP can miss beside a bound."""
    if domain.diameter == np.inf or not np.isfinite(gradient).all():
        return []
    step = domain.minimize_linear(gradient) - x
    return [x + 0.01**power * step for power in range(1, 10)]


def _plain_axes(gradients: Floats, size: float) -> tuple[Floats | None, float]:
    return None, np.abs(gradients.sum(axis=0)).max() or 1.0


def _even_axes(gradients: Floats, size: float) -> tuple[Floats | None, float]:
    """Axes along each of which a unit step changes the losses by about their own size."""
    lengths = np.linalg.norm(gradients, axis=0)
    lengths[lengths == 0] = size
    _, spread, turn = np.linalg.svd(np.linalg.qr(gradients / lengths, "r"))
    spread = np.pad(spread, (0, len(lengths) - len(spread)))
    return size * turn.T / np.where(spread > 1e-13, spread, 1) / lengths[:, None], size


def _descend(
    domain: Domain, terms: Sequence[Loss], start: Floats, axes: Floats | None, size: float
) -> tuple[Floats, int]:
    """One run of SLSQP over the points start + axes @ z, or over the domain's own coordinates."""
    from scipy.optimize import minimize

    def point(z: Floats) -> Floats:
        return z if axes is None else start + axes @ z

    def gradient(z: Floats) -> Floats:
        x = point(z)
        total = np.sum([term.gradient(x) for term in terms], axis=0) / size
        return total if axes is None else total @ axes

    limits = domain.constraints()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Values in x were outside")  # older scipy clips
        found = minimize(
            lambda z: _values(terms, point(z)).sum() / size,
            start if axes is None else np.zeros(domain.n),
            jac=gradient,
            method="SLSQP",
            options={"ftol": 1e-15, "maxiter": 1000},
            **(limits if axes is None else {"constraints": _along(limits, start, axes)}),
        )
    end = point(found.x)
    return domain.project(end) if np.isfinite(end).all() else start, found.status


def _along(limits: dict[str, Any], start: Floats, axes: Floats) -> list[dict[str, Any]]:
    """A domain's bounds and constraints, as constraints on z with gradients near 1."""
    rules = limits.get("constraints", [])
    rules = [rules] if isinstance(rules, dict) else list(rules)
    if "bounds" in limits:
        lower, upper = np.array(limits["bounds"], float).T
        sides = np.vstack([np.eye(len(start)), -np.eye(len(start))])
        rules.append(
            {"type": "ineq", "fun": lambda x: np.r_[x - lower, upper - x], "jac": lambda x: sides}
        )

    def moved(rule: dict[str, Any]) -> dict[str, Any]:
        def jacobian(z: Floats) -> Floats:
            return np.atleast_2d(rule["jac"](start + axes @ z)) @ axes

        unit = np.abs(jacobian(np.zeros(len(start)))).max(axis=1)
        unit[unit == 0] = 1
        return {
            "type": rule["type"],
            "fun": lambda z: rule["fun"](start + axes @ z) / unit,
            "jac": lambda z: jacobian(z) / unit[:, None],
        }

    return list(map(moved, rules))
