"""From options to a verified answer: the steps that maximum-flow commands share."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

import mwuflow
from mwuflow.cli.options import Algorithm, Ends, Reading, Stopping
from mwuflow.cli.progress import closing_gap, status

if TYPE_CHECKING:
    from mwuflow.network.terminals import Terminals


@dataclass(frozen=True)
class Run:
    sources: "Terminals"
    sinks: "Terminals"
    result: "mwuflow.FlowResult"
    seconds: float  # of solving, without reading or checking

    @property
    def reasons(self) -> tuple[str | None, str | None]:
        """Why the sources, and the sinks, were taken from the file."""
        return self.sources.reason, self.sinks.reason

    @property
    def question(self) -> "tuple[mwuflow.Network, list[int], list[int]]":
        """The same problem, as a peer takes it."""
        return self.result.network, self.sources.nodes, self.sinks.nodes


def read_and_solve(reading: Reading, ends: Ends, stopping: Stopping, algorithm: Algorithm) -> Run:
    with status("Reading"):
        network = reading.network().checked()
        sources, sinks = ends.terminals(network)
    return timed_solve(network, sources, sinks, stopping, algorithm)


def timed_solve(
    network: "mwuflow.Network",
    sources: "Terminals",
    sinks: "Terminals",
    stopping: Stopping,
    algorithm: Algorithm,
) -> Run:
    """Ctrl-C while solving gives the best answer so far, marked as interrupted."""
    with closing_gap() as callback:
        max_flow = mwuflow.max_flow  # loaded before the clock starts
        options = algorithm.options()
        start = time.perf_counter()
        try:
            result = max_flow(
                network,
                [network.nodes[node] for node in sources.nodes],
                [network.nodes[node] for node in sinks.nodes],
                eps=stopping.allowed_gap,
                time_limit=stopping.time_limit,
                callback=callback,
                **options,
            )
        except mwuflow.Interrupted as interruption:
            result = interruption.result
        seconds = time.perf_counter() - start
        mwuflow.verify(result)
    return Run(sources, sinks, result, seconds)
