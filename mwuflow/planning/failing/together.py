"""The pairs of failures that lose the most, without trying every pair.

Two parts lose no more than both carry. If their detours share no edge, both detours still work, so
they lose no more than the sum of what each loses alone. A pair whose bound cannot beat the worst
ones found so far is skipped.
"""

import heapq
from collections.abc import Callable

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers
from mwuflow.maxflow.result import FlowResult
from mwuflow.network.numbers import held_to
from mwuflow.planning.failing.detours import Detours
from mwuflow.planning.failing.parts import Parts
from mwuflow.planning.workers import Report


def worst_pairs(
    intact: FlowResult, parts: Parts, top: int, report: Report | None
) -> tuple[dict[tuple[int, ...], Number], int]:
    """The losses of the `top` worst pairs, and the number of searches that it took."""
    detours, carried = Detours(intact), held_to(parts.carried(intact), 2 * intact.value)
    busy, alone = np.flatnonzero(carried), 0 * carried
    touched = [detours.arcs_of(parts.edges([part])) for part in range(len(carried))]
    for part in busy.tolist():
        alone[part], touched[part] = detours.lost(parts.edges([part]))
    meeting, searches = _meeting(touched), len(busy)
    waiting, worst = parts.may_fail.copy(), [(0 * intact.value, 0, 0)] * top
    busy = busy[np.lexsort((-carried[busy], -alone[busy]))]
    for done, a in enumerate(busy.tolist(), 1):
        waiting[a], met = False, meeting(a)
        bound: Numbers = alone[a] + alone
        bound[met] = carried[a] + carried[met]
        bound = np.minimum(bound, intact.value)
        hopeful = np.flatnonzero(waiting & (bound > worst[0][0]))
        for b in hopeful[np.argsort(-bound[hopeful], kind="stable")].tolist():
            if bound[b] <= worst[0][0]:
                break
            lost, searches = detours.lost(parts.edges([a, b]))[0], searches + 1
            heapq.heappushpop(worst, (lost, -min(a, b), -max(a, b)))
        if report:
            report(done, len(busy))
    return {(-a, -b): lost for lost, a, b in worst if lost}, searches


def _meeting(touched: list[Ints]) -> Callable[[int], Ints]:
    """From a part to those that touch any of the same edges."""
    from scipy.sparse import csr_array

    edges, starts = np.concatenate(touched), np.cumsum([0, *map(len, touched)])
    touchers = csr_array((np.ones(len(edges), bool), edges, starts)).T.tocsr()
    return lambda part: np.unique(touchers[touched[part]].indices)
