"""Starting points, step sizes and the bound that several learners share."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.mirror_maps import Entropy, Quadratic
from mwuflow.learn.protocols import Domain, FullMetric, MirrorMap
from mwuflow.learn.rules import Bound


def centre(mirror: MirrorMap) -> Floats:
    """Where ψ is least."""
    return mirror.to_primal(np.zeros(mirror.domain.n))


def starting_point(domain: Domain, start: ArrayLike | None) -> Floats:
    """The point of the domain nearest to `start`, or to the origin."""
    checks.kind(domain, "project", "a domain, such as Simplex(n)")
    wanted = np.zeros(domain.n) if start is None else checks.vector(start, domain.n, "start")
    return domain.project(wanted.copy())


def with_step(mirror: MirrorMap, factor: float) -> MirrorMap:
    """The map ψ / factor, whose steps are `factor` times as long."""
    if isinstance(mirror, Entropy):
        return replace(mirror, eta=mirror.eta * factor)
    if not isinstance(mirror, Quadratic):
        raise TypeError("only Entropy and Quadratic maps can be given another step size")
    if isinstance(metric := mirror.metric, FullMetric):
        return replace(mirror, metric=FullMetric(metric.matrix / factor, metric.inverse * factor))
    return replace(mirror, metric=metric / factor)


def unit_step(mirror: MirrorMap, gradient_bound: float) -> float:
    """√Θ / G, as a factor on the map's step. G is in the max norm for entropy, else Euclidean."""
    checks.positive(gradient_bound=gradient_bound)
    if isinstance(mirror, Entropy):
        largest = mirror.dual_norm_squared(np.resize([1.0, -1.0], mirror.domain.n))
    else:
        metric = getattr(mirror, "metric", 1.0)
        full = isinstance(metric, FullMetric)
        largest = float(np.linalg.norm(metric.inverse, 2) if full else 1 / np.min(metric))  # type: ignore[union-attr]
    return (
        math.sqrt(checks.bounded(mirror.range, "a map with a step") / (largest or 1))
        / gradient_bound
    )


def tuned(mirror: MirrorMap, horizon: int | None, gradient_bound: float) -> MirrorMap:
    checks.kind(mirror, "to_primal", "a mirror map: Entropy(domain) or Quadratic(domain)")
    checks.positive(horizon=horizon)
    if horizon is None:
        return mirror
    return with_step(mirror, unit_step(mirror, gradient_bound) * math.sqrt(2 / horizon))


def fixed_bound(mirror: MirrorMap) -> Bound:
    return lambda gradients: mirror.range + sum(map(mirror.dual_norm_squared, gradients)) / 2
