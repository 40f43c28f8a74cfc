"""Places for nodes that the file gives none."""

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import laplacian, shortest_path
from scipy.sparse.linalg import splu

from mwuflow.arrays import Floats, Ints

STRESS_STEPS, MOST_PAIRS = 120, 400_000
GOLDEN_ANGLE = 2.39996  # successive turns by it never line up


def laid_out(count: int, tail: Ints, head: Ints) -> Floats:
    """Points whose distances follow the graph's, by stress majorisation.

    Of distant pairs only those with a pivot count, and each stands for the pivot's surroundings.
    """
    if count < 3:
        return np.column_stack([np.arange(count), np.zeros(count)])
    links = _links(count, tail, head)
    pivots, hops = _pivots(links, min(count, max(8, MOST_PAIRS // count)))
    squares = hops**2 - (hops**2).mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(squares @ squares.T)
    points = squares.T @ vectors[:, :-3:-1] / np.maximum(values[:-3:-1], 1e-9) ** 0.25
    points = points * hops.max() / (np.ptp(points, axis=0).max() or 1) + 0.05 * _spokes(count)

    pivot, node = np.nonzero(hops > 1)
    near = links.tocoo()
    first, second = np.r_[near.row, pivots[pivot]], np.r_[near.col, node]
    length = np.r_[np.ones(near.nnz), hops[pivot, node]]
    weight = np.clip(length**2 / 16, 1, count / len(pivots)) / length**2
    pull = csr_array((weight, (first, second)), shape=links.shape)
    solve = splu((laplacian(pull + pull.T) + 1e-9 * eye_array(count)).tocsc()).solve
    for _ in range(STRESS_STEPS):
        apart = [axis[first] - axis[second] for axis in points.T.copy()]
        stretch = weight * length / np.maximum(np.sqrt(apart[0] ** 2 + apart[1] ** 2), 1e-9)
        pushes = (stretch * axis for axis in apart)
        net = [np.bincount(first, x, count) - np.bincount(second, x, count) for x in pushes]
        points = solve(np.column_stack(net))
    return points


def _pivots(links: csr_array, count: int) -> tuple[Ints, Floats]:
    """Nodes far from each other, and the hops from each to all."""
    pivots, hops = np.zeros(count, int), np.empty((count, links.shape[0]))
    nearest = np.full(links.shape[0], np.inf)
    for i in range(count):
        pivots[i] = nearest.argmax()
        hops[i] = shortest_path(links, "D", unweighted=True, indices=pivots[i])
        nearest = np.minimum(nearest, hops[i])
    apart = np.isinf(hops)
    return pivots, np.where(apart, hops[~apart].max() / 2 + 2, hops)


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
