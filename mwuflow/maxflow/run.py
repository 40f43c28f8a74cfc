"""One run on a prepared graph: boost until the bounds meet, and finish exactly if that stalls."""

import math
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice

from mwuflow.answer.result import Progress, StopReason
from mwuflow.arrays import Number, Numbers
from mwuflow.bounds.best import Bounds
from mwuflow.bounds.cuts import BestCut
from mwuflow.compiled.kernel import clock
from mwuflow.electrical.laplacian import LaplacianSolver
from mwuflow.exact.phases import ExactSolver
from mwuflow.exact.pseudoflow import WORK
from mwuflow.layout.graph import BlockGraph
from mwuflow.maxflow.feedback import Feedback
from mwuflow.maxflow.method import Method
from mwuflow.maxflow.shortcuts import contraction, corridor

FINEST_EPS = 1e-6  # boosting works in float32
COLD_VISITS, COLD_VISITS_AT_LEAST = 50, 20_000_000  # for each edge, and in all
WARM_EPS, WARM_ROUNDS = 0.01, 6
_STALLED = object()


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
        self.history: list[Progress] = []
        self.finished_exactly = False
        self.stopped: StopReason | None = None

    def solve(self, method: Method, solver: LaplacianSolver, eps: float) -> tuple[Numbers, Number]:
        """A conserving flow on the graph's edges, and its value."""
        try:
            if eps == 0:
                self._solve_exactly(solver)
            elif not self._boost(method, solver, eps):
                self._pseudoflow()
                self.finished_exactly = True
        except _OutOfTime:
            self.stopped = "time limit"
        except KeyboardInterrupt:
            if not (self._bounds or self._exact):
                raise
            self.stopped = "interrupted"
        with self._deferring_interrupts():
            return self._best_answer()

    def _best_answer(self) -> tuple[Numbers, Number]:
        answers = [self._exact.answer()] if self._exact else []
        if self._bounds and (self.stopped or not self._exact):
            answers.append(self._bounds.conserving_flow())
        return max(answers, key=lambda answer: answer[1])

    def _boost(
        self, method: Method, solver: LaplacianSolver, eps: float, rounds: int | None = None
    ) -> bool:
        """Returns whether the gap closed to eps."""
        self._bounds = bounds = Bounds(self._graph, self.cut)
        candidates = islice(method.rounds(bounds, solver, eps), rounds)
        on_the_whole = map(partial(bounds.improve, eps=eps), candidates)
        shortcuts = (way.rounds(bounds, method, solver, eps) for way in (contraction, corridor))
        steps = chain(*shortcuts, on_the_whole)
        while bounds.gap > eps:
            self._check_clock()
            if bounds.gap < FINEST_EPS or next(steps, _STALLED) is _STALLED:
                return False
            count = len(self.history) + 1
            progress = Progress(count, bounds.lower, self.cut.capacity, self._seconds)
            self.history.append(progress)
            if self._callback:
                self._callback(progress)
        return True

    def _solve_exactly(self, solver: LaplacianSolver) -> None:
        """A cold start is faster on most graphs. Where it drags on, a boosted start pays."""
        patience = max(COLD_VISITS_AT_LEAST, COLD_VISITS * self._graph.edge_count) // WORK
        if not self._pseudoflow(patience):
            self._boost(Feedback(), solver, WARM_EPS, WARM_ROUNDS)
            self._pseudoflow()

    def _pseudoflow(self, patience: float = math.inf) -> bool:
        """Run the exact solver from the best flow so far. Returns whether it ended in time."""
        start = self._bounds.best_flow if self._bounds else None
        self._exact = ExactSolver(self._graph, self.cut, start)
        for stretches, _ in enumerate(self._exact.run()):
            self._check_clock()
            if stretches >= patience:
                return False
        return True

    @contextmanager
    def _deferring_interrupts(self) -> Iterator[None]:
        """The flow is made to conserve in place, so a first Ctrl-C waits until that is done."""
        usual = signal.default_int_handler
        on_main = threading.current_thread() is threading.main_thread()
        if self.stopped or not on_main or signal.getsignal(signal.SIGINT) is not usual:
            yield
            return

        def note(*_: object) -> None:
            self.stopped = "interrupted"
            signal.signal(signal.SIGINT, usual)

        signal.signal(signal.SIGINT, note)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)

    @property
    def _seconds(self) -> float:
        return clock() - self._started

    def _check_clock(self) -> None:
        if self._time_limit is not None and self._seconds >= self._time_limit:
            raise _OutOfTime
