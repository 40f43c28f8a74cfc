"""Fractional packing, after Plotkin, Shmoys and Tardos: find x in P with Ax ≤ 1.

Hedge holds prices p on the rows, and the oracle finds the cheapest x in P. If even that costs
pᵀAx > 1, no point fits. Otherwise, with η = ln(1 + ε) and rounds weighted by 1 / max Ax to a total
W, the mean has max Ax̄ ≤ ε/η + ln m/(ηW). That falls to 1 + ε within about 2ρ ln m/ε² rounds, where
ρ is the largest load that the oracle returns.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.boosting import Reply, boost
from mwuflow.learn.domains import Simplex
from mwuflow.learn.learners import hedge
from mwuflow.learn.protocols import Domain


class Packing(NamedTuple):
    """Either a point with Ax ≤ 1 + eps, or prices under which every point of P costs over 1."""

    point: Floats | None
    prices: Floats | None
    load: float  # the point's max Ax, or else the least pᵀAx over P
    rounds: int

    @property
    def feasible(self) -> bool:
        return self.point is not None


def solve_packing(
    matrix: Any, domain: Domain | Callable[[Floats], Any] | None = None, eps: float = 0.05
) -> Packing:
    """`matrix` is dense or scipy sparse. P is a domain (by default the simplex), or a function
    from costs to the cheapest point. Ax must not be negative on P."""
    sparse = hasattr(matrix, "tocsr")
    a = matrix.tocsr() if sparse else np.asarray(matrix, float)
    if a.ndim != 2 or 0 in a.shape or not np.isfinite(a.data if sparse else a).all():
        raise ValueError("the constraints must be a matrix of finite numbers")
    checks.positive(eps=eps)
    (m, n), transposed = a.shape, a.T
    if getattr(domain, "n", n) != n:
        raise ValueError(f"the domain must have {n} dimensions, one for each column")
    cheapest = domain if callable(domain) else (domain or Simplex(n)).minimize_linear

    def oracle(prices: Floats) -> Reply:
        x = checks.vector(cheapest(transposed @ prices), n, "the cheapest point")
        loads = a @ x
        if loads.min() < 0:
            raise ValueError(
                f"row {loads.argmin()} has a negative load: this is no packing problem"
            )
        return Reply(-loads, np.concatenate([x, loads]), weight=1 / max(loads.max(), 1))

    for rounds, step in enumerate(boost(hedge(m, math.log1p(eps)), oracle), 1):
        if (cost := float(step.point @ -step.reply.gradient)) > 1 + 1e-12:
            return Packing(None, step.point, cost, rounds)
        if step.mean[n:].max() <= 1 + eps:
            return Packing(step.mean[:n], None, float((a @ step.mean[:n]).max()), rounds)
    raise AssertionError("boost never stops by itself")
