"""`mwuflow compare`: our answer and time beside those of the exact solvers."""

from dataclasses import replace
from typing import TYPE_CHECKING

from mwuflow.cli import figures, summary
from mwuflow.cli.exits import exit_if_stopped
from mwuflow.cli.options import Algorithm, Ends, Reading, Stopping, Terms, without_terms
from mwuflow.cli.output import Row, aligned, say
from mwuflow.cli.progress import status
from mwuflow.cli.run import Question, Run, read_question, timed_solve

if TYPE_CHECKING:
    from mwuflow.peers.timing import Timing

PEER_SECONDS = 60.0  # for each peer, unless --time-limit is given


def compare(
    reading: Reading, ends: Ends, terms: Terms, stopping: Stopping, algorithm: Algorithm
) -> None:
    """Compare value and time with boosting alone, networkx, scipy and OR-Tools.

    --time-limit applies to each solver. Without it, each of the others gets a minute.
    """
    from mwuflow.peers.agreement import require_agreement
    from mwuflow.peers.question import plain_question
    from mwuflow.peers.solvers import PEERS
    from mwuflow.peers.timing import time_peer

    question = read_question(reading, ends, terms)
    without_terms(question.network, "compare")
    run = timed_solve(question, stopping, algorithm)
    if run.result.converged:  # time it without loading the kernels, as the peers are timed
        run = timed_solve(question, stopping, algorithm)
    stopped, ours = run.result.stopped, {"mwuflow": run}
    time_limit = PEER_SECONDS if stopping.time_limit is None else stopping.time_limit
    timings: dict[str, Timing] = {}
    try:
        if stopped != "interrupted":
            ours["boosting alone"] = _boosting_alone(question, run, stopping, algorithm, time_limit)
        plain = plain_question(run.result)
        for peer in () if stopped == "interrupted" else PEERS:
            with status(f"Running {peer.name}"):
                timings[peer.name] = time_peer(peer, *plain, time_limit)
    except KeyboardInterrupt:  # the rows so far are worth printing
        stopped = "interrupted"
    say(
        [*aligned(summary.question_rows(run.result, *question.reasons)), "", *_table(ours, timings)]
    )
    for name, timing in timings.items():
        if timing.value is not None:
            require_agreement(run.result, timing.value, name)
    exit_if_stopped(stopped)


def _boosting_alone(
    question: Question, run: Run, stopping: Stopping, algorithm: Algorithm, seconds: float
) -> Run:
    limits = Stopping(stopping.allowed_gap or None, time_limit=seconds)
    for _ in range(1 if run.result.boosted else 2):  # the first run loads the kernels
        run = timed_solve(question, limits, replace(algorithm, presolve=False, crossover=False))
        if run.result.stopped == "interrupted":
            raise KeyboardInterrupt
        if run.result.stopped:
            break
    return run


def _table(ours: dict[str, Run], timings: "dict[str, Timing]") -> list[str]:
    exact = next((timing.value for timing in timings.values() if timing.value is not None), None)
    rows: list[Row] = [("Solver", "Value", "Error", "Time", "")]
    rows += [(name, *_our_cells(run, exact)) for name, run in ours.items()]
    for name, (value, seconds, failure) in timings.items():
        if value is None or seconds is None or exact is None:
            rows.append((name, "-", "-", "-", str(failure)))
        else:
            time = figures.duration(seconds)
            rows.append((name, figures.in_full(value), _error(value, exact), time, ""))
    return aligned(rows, right=[1, 2, 3])


def _our_cells(run: Run, exact: int | float | None) -> Row:
    result = run.result
    lower, upper = figures.bounds(result.value, result.upper_bound, result.gap)
    error = f"<= {figures.percent(result.gap)}" if exact is None else _error(result.value, exact)
    note = f"by {result.solved_by}, upper bound {upper}"
    note += f"; stopped short: {result.stopped}" if result.stopped else ""
    return lower, error, figures.duration(run.seconds), note


def _error(value: int | float, exact: int | float) -> str:
    from mwuflow.network.numbers import relative_gap

    return figures.percent(relative_gap(*sorted([value, exact])))
