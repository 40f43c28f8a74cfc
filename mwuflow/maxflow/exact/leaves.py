"""Settle the parts of a graph that are trees, in one pass.

A leaf hands its surplus or deficit over its one edge, as far as that has room. What stays behind is
stuck for good, so the leaf is done, and its neighbour may be the next.
"""

import numpy as np

from mwuflow.arrays import Ints, Rows
from mwuflow.compiled.kernel import kernel, signed
from mwuflow.maxflow.exact.residual import Residual, facing, push


def peel_leaves(residual: Residual) -> None:
    _peel(residual.start, residual.arcs, residual.excess, np.diff(residual.start))


@kernel
def _peel(start: Ints, arcs: Rows, excess: Ints, degree: Ints) -> None:
    for u in range(len(degree)):
        while degree[u] == 1:
            k, way = signed(start[u]), 1 if excess[u] > 0 else -1
            while degree[arcs[k]["to"]] == 0:
                k += 1
            v, arc = signed(arcs[k]["to"]), facing(arcs, k, way)
            amount = min(abs(excess[u]), signed(arcs[arc]["room"]))
            push(arcs, arc, amount)
            excess[u], excess[v] = excess[u] - way * amount, excess[v] + way * amount
            degree[u], degree[v], u = 0, degree[v] - 1, v
