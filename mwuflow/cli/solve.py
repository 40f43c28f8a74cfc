"""`mwuflow solve`: a flow, its bound and the bottleneck, checked against networkx."""

from typing import Annotated, Any

from typer import Option

from mwuflow.cli import figures, summary
from mwuflow.cli.exits import exit_if_stopped
from mwuflow.cli.options import Algorithm, AsJson, Ends, Reading, Stopping
from mwuflow.cli.output import Row, aligned, say, say_json
from mwuflow.cli.progress import status
from mwuflow.cli.run import Run, read_and_solve

COMPARE_UP_TO = 5_000  # edges

Compare = Annotated[
    bool | None,
    Option(
        "--compare/--no-compare",
        help=f"Check the answer against networkx. Default: up to {COMPARE_UP_TO:,} edges.",
        show_default=False,
    ),
]


def solve(
    reading: Reading,
    ends: Ends,
    stopping: Stopping,
    algorithm: Algorithm,
    compare: Compare = None,
    as_json: AsJson = False,
) -> None:
    """Find the maximum flow and the bottleneck that limits it."""
    run = read_and_solve(reading, ends, stopping, algorithm)
    stopped, exact = run.result.stopped, None
    if compare is None:
        compare = run.result.network.edge_count <= COMPARE_UP_TO
    if compare and stopped != "interrupted":
        try:
            exact = _confirmed_by_networkx(run)
        except KeyboardInterrupt:  # our own answer is ready, and worth printing
            stopped = "interrupted"
    if as_json:
        say_json(_record(run, exact))
    else:
        say(_report(run, exact))
    exit_if_stopped(stopped)


def _confirmed_by_networkx(run: Run) -> int | float:
    from mwuflow.interop.agreement import require_agreement
    from mwuflow.interop.peers import NETWORKX

    with status("Checking against networkx (Ctrl-C skips this)"):
        exact = NETWORKX(*run.question)
    require_agreement(run.result, exact, NETWORKX.name)
    return exact


def _report(run: Run, exact: int | float | None) -> list[str]:
    from mwuflow.network.numbers import relative_gap

    result = run.result
    rows: list[Row] = [*summary.question_rows(run), ("", ""), *summary.bound_rows(result)]
    if exact is None:
        rows.append(("networkx", "not compared (--compare runs it)"))
    else:
        error = figures.percent(relative_gap(result.value, exact))
        rows.append(("networkx", f"{figures.in_full(exact)} (exact), so the true error is {error}"))
    rounds = figures.counted(result.rounds, "round")
    rows.append(("Time", f"{figures.duration(run.seconds)}, {rounds}"))
    return [*aligned(rows), "", *summary.bottleneck_lines(result)]


def _record(run: Run, exact: int | float | None) -> dict[str, Any]:
    result = run.result
    return {
        "value": result.value,
        "upper_bound": result.upper_bound,
        "gap": result.gap,
        "converged": result.converged,
        "exact": result.exact,
        "networkx_value": exact,
        "sources": [str(name) for name in result.sources],
        "sinks": [str(name) for name in result.sinks],
        "cut": [
            {"tail": str(edge.tail), "head": str(edge.head), "capacity": edge.capacity}
            for edge in result.cut
        ],
        "rounds": result.rounds,
        "seconds": run.seconds,
    }
