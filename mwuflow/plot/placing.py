"""Places for nodes that the file gives none."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from mwuflow.arrays import Floats, Ints

STRESS_STEPS = 120
GOLDEN_ANGLE = 2.39996  # successive turns by it never line up


def laid_out(count: int, tail: Ints, head: Ints) -> Floats:
    """Points whose distances follow the graph's, by stress majorisation."""
    if count < 3:
        return np.column_stack([np.arange(count), np.zeros(count)])
    hops = shortest_path(_links(count, tail, head), unweighted=True)
    apart = np.isinf(hops)
    hops[apart] = hops[~apart].max() / 2 + 2
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ hops**2 @ centring / 2)
    points = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1])) + 0.05 * _spokes(count)
    weight = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    inverse = np.linalg.inv(np.diag(weight.sum(axis=1)) - weight + 1 / count)
    for _ in range(STRESS_STEPS):
        x, y = points.T
        push = weight * hops / np.maximum(np.hypot(x[:, None] - x, y[:, None] - y), 1e-9)
        points = inverse @ (push.sum(axis=1)[:, None] * points - push @ points)
    return points


def completed(points: Floats, tail: Ints, head: Ints) -> Floats:
    """Each nan row goes beside its placed neighbours, or in a row below if there are none."""
    points, links = points.copy(), _links(len(points), tail, head)
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    step = 0.06 * (high - low).max()
    offsets = step * _spokes(len(points))
    while True:
        placed = ~np.isnan(points[:, 0])
        neighbours = links @ placed.astype(float)
        ready = ~placed & (neighbours > 0)
        if not ready.any():
            break
        sums = links @ np.nan_to_num(points)
        points[ready] = sums[ready] / neighbours[ready, None] + offsets[ready]
    points[~placed, 0] = np.linspace(low[0], high[0], np.count_nonzero(~placed))
    points[~placed, 1] = low[1] - step
    return points


def _links(count: int, tail: Ints, head: Ints) -> csr_array:
    arcs = csr_array((np.ones(len(tail)), (tail, head)), shape=(count, count))
    return arcs + arcs.T


def _spokes(count: int) -> Floats:
    angles = GOLDEN_ANGLE * np.arange(count)
    return np.column_stack([np.cos(angles), np.sin(angles)])
