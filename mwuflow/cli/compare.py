"""`mwuflow compare`: our answer and time beside those of the exact solvers."""

from typing import TYPE_CHECKING

from mwuflow.cli import figures, summary
from mwuflow.cli.exits import exit_if_stopped
from mwuflow.cli.options import Algorithm, Ends, Reading, Stopping
from mwuflow.cli.output import Row, aligned, say
from mwuflow.cli.progress import status
from mwuflow.cli.run import Run, read_and_solve, timed_solve

if TYPE_CHECKING:
    from mwuflow.interop.timing import Timing

PEER_SECONDS = 60.0  # for each peer, unless --time-limit is given


def compare(reading: Reading, ends: Ends, stopping: Stopping, algorithm: Algorithm) -> None:
    """Compare value and time with networkx, scipy and OR-Tools.

    --time-limit applies to each solver. Without it, each of the others gets a minute.
    """
    from mwuflow.interop.agreement import require_agreement
    from mwuflow.interop.peers import PEERS
    from mwuflow.interop.timing import time_peer

    run = read_and_solve(reading, ends, stopping, algorithm)
    if run.result.converged:  # time it without loading the kernels, as the peers are timed
        run = timed_solve(run.result.network, run.sources, run.sinks, stopping, algorithm)
    stopped = run.result.stopped
    time_limit = PEER_SECONDS if stopping.time_limit is None else stopping.time_limit
    timings: dict[str, Timing] = {}
    try:
        for peer in () if stopped == "interrupted" else PEERS:
            with status(f"Running {peer.name}"):
                timings[peer.name] = time_peer(peer, *run.question, time_limit)
    except KeyboardInterrupt:  # the rows so far are worth printing
        stopped = "interrupted"
    say([*aligned(summary.question_rows(run.result, *run.reasons)), "", *_table(run, timings)])
    for name, timing in timings.items():
        if timing.value is not None:
            require_agreement(run.result, timing.value, name)
    exit_if_stopped(stopped)


def _table(run: Run, timings: "dict[str, Timing]") -> list[str]:
    exact = next((timing.value for timing in timings.values() if timing.value is not None), None)
    rows: list[Row] = [("Solver", "Value", "Error", "Time", ""), _our_row(run, exact)]
    for name, (value, seconds, failure) in timings.items():
        if value is None or seconds is None or exact is None:
            rows.append((name, "-", "-", "-", str(failure)))
        else:
            time = figures.duration(seconds)
            rows.append((name, figures.in_full(value), _error(value, exact), time, ""))
    return aligned(rows, right=[1, 2, 3])


def _our_row(run: Run, exact: int | float | None) -> Row:
    result = run.result
    lower, upper = figures.bounds(result.value, result.upper_bound, result.gap)
    error = f"<= {figures.percent(result.gap)}" if exact is None else _error(result.value, exact)
    note = f"upper bound {upper}" + (f"; stopped short: {result.stopped}" if result.stopped else "")
    return "mwuflow", lower, error, figures.duration(run.seconds), note


def _error(value: int | float, exact: int | float) -> str:
    from mwuflow.network.numbers import relative_gap

    return figures.percent(relative_gap(*sorted([value, exact])))
