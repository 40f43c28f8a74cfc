"""`mwuflow concurrent`: how far a whole traffic matrix can grow, and what stops it."""

import time
from typing import TYPE_CHECKING, Annotated

from typer import Option

import mwuflow
from mwuflow.cli import figures, summary
from mwuflow.cli.exits import exit_if_stopped
from mwuflow.cli.handover import Showing
from mwuflow.cli.options import Crossover, Ends, Reading, Stopping, Threads
from mwuflow.cli.output import aligned, say_json
from mwuflow.cli.progress import closing_gap, status
from mwuflow.cli.traffic import Traffic, bound_rows, question_rows, verdict_lines
from mwuflow.errors import CertificateError, InputError

if TYPE_CHECKING:
    from mwuflow import ConcurrentResult

_LP_TOLERANCE = 1e-6


def concurrent(
    reading: Reading,
    traffic: Traffic,
    stopping: Stopping,
    showing: Showing,
    crossover: Crossover = True,
    threads: Threads = None,
    compare: Annotated[bool, Option("--compare", help="Check against HiGHS's optimum.")] = False,
) -> None:
    """Find how far all demands can grow at once, and the links that limit them."""
    from mwuflow.formats.solution.concurrent import concurrent_record

    if traffic.demands is None:
        raise InputError("name the traffic matrix with --demands FILE")
    showing.check(reading.file, traffic.demands)
    with status("Reading"):
        network = showing.placed(reading.plain_network("concurrent"), reading)
        question = traffic.question(network, reading, Ends())[0]
    question |= {"eps": stopping.allowed_gap, "time_limit": stopping.time_limit}
    with closing_gap() as callback:
        solve, start = mwuflow.concurrent_flow, time.perf_counter()
        try:
            result = solve(
                network, **question, crossover=crossover, callback=callback, threads=threads
            )
        except mwuflow.Interrupted as interruption:
            result = interruption.result
        seconds = time.perf_counter() - start
        mwuflow.verify(result)
    shown = result.rest or result
    compare = compare and shown.stopped != "interrupted"
    exact = _confirmed_by_highs(shown, stopping.time_limit) if compare else None
    is_proof = (showing.output or "").lower().endswith(".json")
    showing.write(result if is_proof else shown, "flow")
    if showing.as_json:
        say_json({**concurrent_record(result), "highs_value": exact, "seconds": seconds})
    else:
        rows = [*question_rows(result, network, showing.unit), ("", ""), *bound_rows(result)]
        if compare:
            rows.append(("HiGHS", "did not finish" if exact is None else figures.rounded(exact)))
        if shown.boosted and not shown.unreachable:
            rows.append(summary.hedge_row(shown, shown.value if shown.exact else None))
        rows += [("Time", figures.duration(seconds)), *showing.saved]
        showing.say([*aligned(rows), "", *verdict_lines(result, showing.unit)])
    exit_if_stopped(shown.stopped)


def _confirmed_by_highs(result: "ConcurrentResult", time_limit: float | None) -> float | None:
    from mwuflow.peers.linear_program import concurrent_optimum

    with status("Solving the linear program"):
        exact = concurrent_optimum(result.network, result.demands, result.duplex, time_limit)
    low, high = result.value * (1 - _LP_TOLERANCE), result.upper_bound * (1 + _LP_TOLERANCE)
    if exact is not None and not low <= exact <= high:
        bounds = f"{result.value} and {result.upper_bound}"
        raise CertificateError(f"HiGHS finds {exact}, outside our bounds {bounds}")
    return exact
