"""From options to a verified answer: the steps that maximum-flow commands share."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

import mwuflow
from mwuflow.cli.options import Algorithm, Ends, Reading, Stopping
from mwuflow.cli.progress import closing_gap, status

if TYPE_CHECKING:
    from mwuflow.network.terminals import Terminal


@dataclass(frozen=True)
class Run:
    source: "Terminal"
    sink: "Terminal"
    result: "mwuflow.FlowResult"
    seconds: float  # of solving, without reading or checking

    @property
    def question(self) -> "tuple[mwuflow.Network, list[int], list[int]]":
        """The same problem, as a peer takes it."""
        return self.result.network, [self.source.node], [self.sink.node]


def read_and_solve(reading: Reading, ends: Ends, stopping: Stopping, algorithm: Algorithm) -> Run:
    with status("Reading"):
        network = reading.network().checked()
        source, sink = ends.terminals(network)
    return timed_solve(network, source, sink, stopping, algorithm)


def timed_solve(
    network: "mwuflow.Network",
    source: "Terminal",
    sink: "Terminal",
    stopping: Stopping,
    algorithm: Algorithm,
) -> Run:
    """Ctrl-C while solving gives the best answer so far, marked as interrupted."""
    with closing_gap() as callback:
        max_flow = mwuflow.max_flow  # loaded before the clock starts
        method, solver = algorithm.objects()
        start = time.perf_counter()
        try:
            result = max_flow(
                network,
                network.nodes[source.node],
                network.nodes[sink.node],
                eps=stopping.eps,
                time_limit=stopping.time_limit,
                method=method,
                solver=solver,
                callback=callback,
            )
        except mwuflow.Interrupted as interruption:
            result = interruption.result
        seconds = time.perf_counter() - start
        mwuflow.verify(result)
    return Run(source, sink, result, seconds)
