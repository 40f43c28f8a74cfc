"""`mwuflow solve`: a flow, its bound and the bottleneck, checked against networkx."""

from itertools import chain
from typing import Annotated, Any

from typer import Option

import mwuflow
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
Paths = Annotated[bool, Option("--paths", help="List the flow's paths, largest first.")]
Output = Annotated[
    str | None,
    Option(metavar="FILE", help="Save the answer as .csv, .json, .gml or .graphml."),
]
Plot = Annotated[
    str | None,
    Option(metavar="FILE", help="Draw the flow and its bottleneck as .png, .svg or .pdf."),
]


def solve(
    reading: Reading,
    ends: Ends,
    stopping: Stopping,
    algorithm: Algorithm,
    compare: Compare = None,
    paths: Paths = False,
    output: Output = None,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Find the maximum flow and the bottleneck that limits it."""
    from mwuflow.formats.saving import check_savable

    if output is not None:
        check_savable(output, reading.file)
    if plot is not None:
        from mwuflow.plot.files import check_plottable

        check_plottable(plot, reading.file)
    run = read_and_solve(reading, ends, stopping, algorithm)
    stopped, exact = run.result.stopped, None
    if compare is None:
        compare = run.result.network.edge_count <= COMPARE_UP_TO
    if compare and stopped != "interrupted":
        try:
            exact = _confirmed_by_networkx(run)
        except KeyboardInterrupt:  # our own answer is ready, and worth printing
            stopped = "interrupted"
    if output is not None:
        with status("Saving"):
            mwuflow.save(run.result, output)
    if plot is not None:
        with status("Drawing"):
            mwuflow.plot.flow(run.result, plot)
    if as_json:
        say_json(_record(run, exact, paths))
    else:
        say(_report(run, exact, [output, plot]))
        if paths:
            say(chain([""], summary.path_lines(run.result)))
    exit_if_stopped(stopped)


def _confirmed_by_networkx(run: Run) -> int | float:
    from mwuflow.peers.agreement import require_agreement
    from mwuflow.peers.solvers import NETWORKX

    with status("Checking against networkx (Ctrl-C skips this)"):
        exact = NETWORKX(*run.question)
    require_agreement(run.result, exact, NETWORKX.name)
    return exact


def _report(run: Run, exact: int | float | None, files: list[str | None]) -> list[str]:
    from mwuflow.network.numbers import relative_gap

    result = run.result
    rows: list[Row] = [*summary.question_rows(result, *run.reasons), ("", "")]
    rows += summary.bound_rows(result)
    if exact is None:
        rows.append(("networkx", "not compared (--compare runs it)"))
    else:
        error = figures.percent(relative_gap(result.value, exact))
        rows.append(("networkx", f"{figures.in_full(exact)} (exact), so the true error is {error}"))
    rows.append(
        summary.hedge_row(result, result.value if exact is None and result.exact else exact)
    )
    rows.append(("Time", figures.duration(run.seconds)))
    rows += [("Saved", file) for file in files if file is not None]
    return [*aligned(rows), "", *summary.bottleneck_lines(result)]


def _record(run: Run, exact: int | float | None, paths: bool) -> dict[str, Any]:
    from mwuflow.formats.solution.record import answer_record, path_records

    record = answer_record(run.result) | {"networkx_value": exact, "seconds": run.seconds}
    return record | {"paths": path_records(run.result)} if paths else record
