"""`concurrent_flow`: boost the shortest-path oracle until its two bounds are close enough."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from mwuflow.answer.concurrent import ConcurrentResult, Routing
from mwuflow.answer.result import Interrupted, Progress
from mwuflow.arrays import frozen
from mwuflow.compiled.threads import using_threads
from mwuflow.concurrent.oracle import Attempt, PathOracle
from mwuflow.errors import InputError
from mwuflow.learn import Reply, boost, hedge
from mwuflow.limits import check_limits
from mwuflow.network.convert import as_network
from mwuflow.network.demands import as_demands
from mwuflow.network.lanes import lanes
from mwuflow.network.numbers import relative_gap

PATIENCE = 3000  # rounds in which the gap must close by a hundredth


def concurrent_flow(
    graph: Any,
    demands: Any,
    eps: float = 0.01,
    time_limit: float | None = None,
    *,
    capacity: str | None = None,
    default_capacity: float | None = None,
    unit: bool = False,
    directed: bool | None = None,
    duplex: bool = False,
    callback: Callable[[Progress], object] | None = None,
    threads: int | None = None,
) -> ConcurrentResult:
    """The largest multiple of all demands that can be routed at once, to within `eps`.

    `demands` are (origin, destination, amount) triples, a table of them, or a square matrix. Both
    directions share an undirected edge's capacity, unless `duplex` gives each its own. The other
    options are those of `max_flow`.
    """
    started = time.perf_counter()
    check_limits(eps, time_limit, threads)
    if eps == 0:
        raise InputError("concurrent flow has no exact mode: eps must be above 0")
    network = as_network(graph, directed).using(
        capacity, default_capacity=default_capacity, unit=unit
    )
    roads, wanted = lanes(network, duplex), as_demands(network.nodes, demands)
    if not len(wanted.amount):
        raise InputError("there is no demand between two different nodes, so growth is unbounded")

    # In units that make the largest capacity and the largest demand 1, so that nothing overflows.
    widest = float(roads.capacity[roads.capacity < math.inf].max(initial=0)) or 1.0
    largest = float(wanted.amount.max())
    zones = np.zeros(network.node_count, bool) if network.zones is None else network.zones
    oracle = PathOracle(
        roads._replace(capacity=roads.capacity / widest),
        zones,
        wanted._replace(amount=wanted.amount / largest),
    )
    run = _Run(widest / largest)
    with using_threads(threads):
        run.solve(oracle, eps, started, time_limit, callback)

    routed, priced = run.routed, run.priced
    lost = np.flatnonzero(priced.distance == math.inf)
    cost = (wanted.amount * priced.distance).sum()
    share = 0.0 if len(lost) else widest / routed.congestion
    result = ConcurrentResult(
        network,
        wanted,
        duplex,
        value=run.lower,
        upper_bound=max(run.lower, run.upper),
        routing=_joined(routed.routings, share),
        lane_load=frozen(routed.load * share),
        lane_price=frozen(priced.length / cost),
        unreachable=list(zip(*(network.nodes.named(end[lost]) for end in wanted[:2]), strict=True)),
        eps=eps,
        rounds=run.rounds,
        stopped=run.stopped,
        history=tuple(run.history),
    )
    if run.stopped == "interrupted":
        raise Interrupted(result)
    return result


class _Run:
    """The attempts with the best routing and with the best prices."""

    routed: Attempt
    priced: Attempt

    def __init__(self, unit: float) -> None:
        self._unit, self.rounds = unit, 0
        self.stopped: Any = None
        self.history: list[Progress] = []

    @property
    def lower(self) -> float:
        return self._unit / self.routed.congestion if self.priced.upper else 0.0

    @property
    def upper(self) -> float:
        return self._unit * self.priced.upper

    def solve(
        self,
        oracle: PathOracle,
        eps: float,
        started: float,
        time_limit: float | None,
        callback: Callable[[Progress], object] | None,
    ) -> None:
        experts, record, record_round = len(oracle.limited), math.inf, 0
        if not experts:  # the answer is 0 or unbounded, and one search tells which
            return self._consider(oracle(np.empty(0)))
        try:
            for step in boost(hedge(experts, 1.0), oracle):
                self._consider(step.reply)
                gap, seconds = relative_gap(self.lower, self.upper), time.perf_counter() - started
                self.history.append(Progress(self.rounds, self.lower, self.upper, seconds))
                if callback:
                    callback(self.history[-1])
                if gap < 0.99 * record:
                    record, record_round = gap, self.rounds
                if gap <= eps:
                    return
                late = time_limit is not None and seconds >= time_limit
                if late or self.rounds - record_round > PATIENCE:
                    self.stopped = "time limit" if late else "stalled"
                    return
        except KeyboardInterrupt:
            if not self.rounds:
                raise
            self.stopped = "interrupted"

    def _consider(self, reply: Reply) -> None:
        attempt = reply.answer
        if attempt.upper == math.inf:
            raise InputError("growth is unbounded: every demand has a path of infinite edges")
        if not self.rounds or attempt.congestion < self.routed.congestion:
            self.routed = attempt
        if not self.rounds or attempt.upper < self.priced.upper:
            self.priced = attempt
        self.rounds += 1


def _joined(parts: list[Routing], share: float) -> Routing:
    def offsets(columns: list[Any]) -> Any:
        return np.cumsum(np.concatenate([[0], *map(np.diff, columns)]), dtype=np.int64)

    first_path, amount, first_dart, darts = map(list, zip(*parts, strict=True))
    arrays = (
        offsets(first_path),
        np.concatenate(amount) * share,
        offsets(first_dart),
        np.concatenate(darts),
    )
    return Routing(*map(frozen, arrays))
