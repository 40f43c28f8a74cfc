"""One K-cycle, written out as a flat program of passes over the levels.

A visit to a level hands its demand down, takes the coarse solution and smooths it by Gauss–Seidel.
A symmetric cycle first smooths in the other direction too, which accurate solves need; boosting
skips that on the dearest levels. The result is scaled by the step
length that is best in energy; a level that is much smaller than the one above gets a second,
conjugate step. Edges in the seam are relaxed Jacobi-fashion, so blocks never wait for each other.

Being flat, the program runs the many visits to small levels in one compiled call, while the passes
over a large level are shared out by block. A call for each visit takes three to four times as long
on graphs of up to 20,000 edges.
"""

from itertools import groupby

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.compiled.kernel import kernel, subroutine
from mwuflow.electrical.multigrid.hierarchy import Hierarchy
from mwuflow.tuning import TUNING

# Passes over a block, then passes over the seam.
BEGIN, PRESMOOTH, DOWN, UP, SCALE, NEXT_STEP, COMBINE, SEAM_DOWN, SEAM_UP, SEAM_ENERGY = range(10)
# Sums over a level, for each of its two steps: x·Lx, x·b, and x·(L x of the first step).
ENERGY, GAIN, OVERLAP = range(3)
FIRST, SECOND, ONLY = range(3)  # steps; the only one keeps its sums where a first one does
DEEPEST_SECOND_STEP = 7
PRESMOOTH_FROM = 3  # levels this deep are cheap, and always get the symmetric cycle

Instruction = tuple[int, int, int]  # pass, level, step


class Cycle:
    def __init__(self, hierarchy: Hierarchy, symmetric: bool) -> None:
        self._symmetric = symmetric
        self._hierarchy, levels = hierarchy, hierarchy.levels
        self._spans = np.zeros((len(levels), len(levels[0].nodes) + 1, 4), np.uint32)
        for depth, level in enumerate(levels):
            self._spans[depth, : len(level.nodes)] = np.hstack([level.nodes, level.edges])
            self._spans[depth, -1, 2:] = level.seam
        self._sums = np.zeros((*self._spans.shape[:2], 2, 3))
        self._runs = [
            (depth, shared, np.array(list(run)))
            for (depth, shared), run in groupby(self._visit(0, ONLY, self._solve(1)), self._place)
        ]

    def step(self, potential: Floats, demand: Floats) -> None:
        """potential += the cycle's solution of L x = demand, times the best step length."""
        hierarchy = self._hierarchy
        _, b, x, _, _ = hierarchy.vectors
        b[: len(demand)] = demand
        arrays = (self._spans, self._sums, hierarchy.vectors, hierarchy.group)
        for depth, shared, run in self._runs:
            args = (run, *arrays, *hierarchy.edges(depth))
            if shared:
                hierarchy.levels[depth].each(lambda block, args=args: _execute(block, *args))  # type: ignore[misc]
            else:
                _execute(0, *args)
        energy, gain, _ = self._sums[0, :, 0].sum(axis=0)
        if energy > 0:
            hierarchy.levels[0].over_nodes(_add_multiple, gain / energy, x, potential)

    def _visit(self, depth: int, step: int, below: list[Instruction]) -> list[Instruction]:
        has_seam = len(self._hierarchy.levels[depth].nodes) > 1
        smoothing = [PRESMOOTH, SEAM_DOWN] if has_seam else [PRESMOOTH]
        before = [BEGIN, *(smoothing if self._presmooths(depth) else []), DOWN]
        after = [SEAM_UP, UP, SEAM_ENERGY] if has_seam else [UP]
        return [(op, depth, step) for op in before] + below + [(op, depth, step) for op in after]

    def _solve(self, depth: int) -> list[Instruction]:
        levels = self._hierarchy.levels
        if depth == len(levels) - 1:
            return []
        below = self._solve(depth + 1)
        if not self._steps_twice(depth) or not below:
            return [*self._visit(depth, ONLY, below), (SCALE, depth, ONLY)]
        first, second = self._visit(depth, FIRST, below), self._visit(depth, SECOND, below)
        return [*first, (NEXT_STEP, depth, FIRST), *second, (COMBINE, depth, SECOND)]

    def _steps_twice(self, depth: int) -> bool:
        """Expanders hardly shrink: a second step there would cost more than the level above."""
        above, level = self._hierarchy.levels[depth - 1 : depth + 1]
        return depth <= DEEPEST_SECOND_STEP and 2.2 * level.edge_count < above.edge_count

    def _presmooths(self, depth: int) -> bool:
        """A huge level with single steps below it stalls on one smoothing."""
        huge = self._hierarchy.levels[depth].edge_count > TUNING.huge_level
        return (
            self._symmetric
            or depth >= PRESMOOTH_FROM
            or (huge and not self._steps_twice(depth + 1))
        )

    def _place(self, instruction: Instruction) -> tuple[int, bool]:
        """Instructions with the same place can run in one call."""
        op, depth, _ = instruction
        if op < SEAM_DOWN and len(self._hierarchy.levels[depth].nodes) > 1:
            return depth, True
        return min(depth, 1), False


@kernel
def _execute(
    block: int,
    program: Ints,
    spans: Ints,
    sums: Floats,
    vectors: Floats,
    group: Ints,
    tail: Ints,
    head: Ints,
    weight: Floats,
) -> None:
    inverse, b, x, work, earlier = vectors[0], vectors[1], vectors[2], vectors[3], vectors[4]
    for i in range(len(program)):
        op, depth, step = program[i, 0], program[i, 1], program[i, 2]
        part = block if op < SEAM_DOWN else spans.shape[1] - 1
        lo, hi = spans[depth, part, 0], spans[depth, part, 1]
        first, end = spans[depth, part, 2], spans[depth, part, 3]
        u, v, w = tail[first:end], head[first:end], weight[first:end]
        mine = sums[depth, part, step & 1]
        if op == BEGIN:
            _begin(b[lo:hi], x[lo:hi], work[lo:hi])
        elif op == PRESMOOTH:
            _relax(v[::-1], u[::-1], w[::-1], inverse, work)
            _correct(inverse[lo:hi], work[lo:hi], x[lo:hi])
            _copy(b[lo:hi], work[lo:hi])
            _subtract_image(u, v, w, x, work)
        elif op == SEAM_DOWN:
            _subtract_image(u, v, w, x, work)
        elif op == DOWN:
            _hand_down(group[lo:hi], b[lo:hi], work[lo:hi], b)
        elif op == SEAM_UP:
            _subtract_coming_image(u, v, w, x, group, work)
        elif op == UP:
            for node in range(lo, hi):
                x[node] += x[group[node]]
            _subtract_image(u, v, w, x, work)
            _relax(u, v, w, inverse, work)
            _correct(inverse[lo:hi], work[lo:hi], x[lo:hi])
            mine[GAIN] = _dot(x[lo:hi], b[lo:hi])
        elif op != SEAM_ENERGY:
            _take_step(op, sums[depth], b[lo:hi], x[lo:hi], work[lo:hi], earlier[lo:hi])
        if op in (UP, SEAM_ENERGY):
            mine[ENERGY], mine[OVERLAP] = _energy(u, v, w, x, earlier, work, step)


@subroutine
def _begin(b: Floats, x: Floats, residual: Floats) -> None:
    b[-2] = b[-1] = 0  # the ground
    for u in range(len(b)):
        x[u], residual[u] = 0, b[u]


@subroutine
def _copy(source: Floats, target: Floats) -> None:
    for u in range(len(source)):
        target[u] = source[u]


@subroutine
def _hand_down(group: Ints, b: Floats, residual: Floats, coarse: Floats) -> None:
    """Sum the residual over each aggregate. On the way up it is formed anew from b."""
    ground = group[-1]  # which blocks may share, so none writes to it
    for u in range(len(b) - 2):
        if group[u] != ground:
            coarse[group[u]] = 0
    for u in range(len(b) - 2):
        if group[u] != ground:
            coarse[group[u]] += residual[u]
        residual[u] = b[u]


@subroutine
def _subtract_image(tail: Ints, head: Ints, w: Floats, x: Floats, residual: Floats) -> None:
    for e in range(len(tail)):
        u, v = tail[e], head[e]
        current = w[e] * (x[u] - x[v])
        residual[u] -= current
        residual[v] += current


@subroutine
def _subtract_coming_image(
    tail: Ints, head: Ints, w: Floats, x: Floats, group: Ints, residual: Floats
) -> None:
    """For x as it will be once the blocks have added the coarse solution."""
    for e in range(len(tail)):
        u, v = tail[e], head[e]
        current = w[e] * ((x[u] + x[group[u]]) - (x[v] + x[group[v]]))
        residual[u] -= current
        residual[v] += current


@subroutine
def _relax(tail: Ints, head: Ints, w: Floats, inverse: Floats, residual: Floats) -> None:
    """Gauss–Seidel edge by edge: each tail's correction is felt in its head's residual."""
    for e in range(len(tail)):
        u = tail[e]
        residual[head[e]] += w[e] * inverse[u] * residual[u]


@subroutine
def _correct(inverse: Floats, residual: Floats, x: Floats) -> None:
    for u in range(len(x)):
        x[u] += residual[u] * inverse[u]
        residual[u] = 0


@subroutine
def _energy(
    tail: Ints, head: Ints, w: Floats, x: Floats, earlier: Floats, image: Floats, step: int
) -> tuple[float, float]:
    """x·Lx, from differences so that nothing cancels. A first step keeps L x for the second."""
    energy = overlap = np.float64(0)
    for e in range(len(tail)):
        u, v = tail[e], head[e]
        drop = x[u] - x[v]
        current = w[e] * drop
        energy += np.float64(current) * np.float64(drop)
        if step == FIRST:
            image[u] += current
            image[v] -= current
        elif step == SECOND:
            overlap += np.float64(current) * np.float64(earlier[u] - earlier[v])
    return energy, overlap


@subroutine
def _dot(x: Floats, y: Floats) -> float:
    total = np.float64(0)
    for u in range(len(x)):
        total += np.float64(x[u]) * np.float64(y[u])
    return total


@subroutine
def _total(sums: Floats, step: int, which: int) -> float:
    total = np.float64(0)
    for part in range(len(sums)):
        total += sums[part, step, which]
    return total


@subroutine
def _take_step(op: int, sums: Floats, b: Floats, x: Floats, image: Floats, earlier: Floats) -> None:
    """The conjugate-gradient bookkeeping after a level's first or second visit."""
    energy = _total(sums, 0, ENERGY)
    length = _total(sums, 0, GAIN) / energy if energy > 0 else np.float64(0)
    if op == SCALE:
        for u in range(len(x)):
            x[u] = length * x[u]
    elif op == NEXT_STEP:
        for u in range(len(x)):
            earlier[u], b[u] = x[u], b[u] - length * image[u]
    else:
        along = _total(sums, 1, OVERLAP) / energy if energy > 0 else np.float64(0)
        whole = _total(sums, 1, ENERGY)
        rest = whole - along * along * energy
        second = _total(sums, 1, GAIN) / rest if rest > 1e-5 * whole else np.float64(0)
        for u in range(len(x)):
            x[u] = (length - second * along) * earlier[u] + second * x[u]


@kernel
def _add_multiple(first: int, end: int, length: float, x: Floats, potential: Floats) -> None:
    source, target = x[first:end], potential[first:end]
    for u in range(len(source)):
        target[u] += length * source[u]
