"""One run on a prepared graph: boost until the bounds meet, and finish exactly if that stalls."""

import time
from collections.abc import Callable

from mwuflow.answer.result import Progress, StopReason
from mwuflow.arrays import Number, Numbers
from mwuflow.bounds.best import Bounds
from mwuflow.bounds.cuts import BestCut
from mwuflow.electrical.laplacian import LaplacianSolver
from mwuflow.exact.phases import ExactSolver
from mwuflow.layout.graph import BlockGraph
from mwuflow.maxflow.method import Method

FINEST_EPS = 1e-6  # boosting works in float32


class _OutOfTime(Exception):
    pass


class Run:
    def __init__(
        self,
        graph: BlockGraph,
        started: float,
        time_limit: float | None,
        callback: Callable[[Progress], object] | None,
    ) -> None:
        self._started, self._time_limit, self._callback = started, time_limit, callback
        self._graph, self.cut = graph, BestCut(graph)
        self._bounds: Bounds | None = None
        self._exact: ExactSolver | None = None
        self.rounds = 0
        self.finished_exactly = False
        self.stopped: StopReason | None = None

    def solve(self, method: Method, solver: LaplacianSolver, eps: float) -> tuple[Numbers, Number]:
        """A conserving flow on the graph's edges, and its value."""
        try:
            if eps == 0 or not self._boost(method, solver, eps):
                self._solve_exactly()
                self.finished_exactly = eps > 0
        except _OutOfTime:
            self.stopped = "time limit"
        except KeyboardInterrupt:
            if not (self._bounds or self._exact):
                raise
            self.stopped = "interrupted"
        answers = [self._exact.answer()] if self._exact else []
        if self._bounds and (self.stopped or not self._exact):
            answers.append(self._bounds.conserving_flow())
        return max(answers, key=lambda answer: answer[1])

    def _boost(self, method: Method, solver: LaplacianSolver, eps: float) -> bool:
        """Returns whether the gap closed to eps."""
        self._bounds = bounds = Bounds(self._graph, self.cut)
        candidates = method.rounds(bounds, solver, eps)
        while bounds.gap > eps:
            self._check_clock()
            if bounds.gap < FINEST_EPS or (candidate := next(candidates, None)) is None:
                return False
            self.rounds += 1
            bounds.improve(candidate, eps)
            if self._callback:
                self._callback(
                    Progress(self.rounds, bounds.lower, self.cut.capacity, self._seconds)
                )
        return True

    def _solve_exactly(self) -> None:
        self._exact = ExactSolver(self._graph, self.cut, self._bounds and self._bounds.best_flow)
        for _ in self._exact.run():
            self._check_clock()

    @property
    def _seconds(self) -> float:
        return time.perf_counter() - self._started

    def _check_clock(self) -> None:
        if self._time_limit is not None and self._seconds >= self._time_limit:
            raise _OutOfTime
