"""`mwuflow solve`: a flow, its bound and the bottleneck, checked against networkx."""

from dataclasses import replace
from itertools import chain
from typing import Annotated, Any

from typer import Option

from mwuflow.cli import amounts, figures, summary
from mwuflow.cli.exits import exit_if_stopped
from mwuflow.cli.handover import Showing
from mwuflow.cli.options import Algorithm, Ends, Reading, Stopping, Terms
from mwuflow.cli.output import Row, aligned, say, say_json
from mwuflow.cli.progress import status
from mwuflow.cli.run import Question, Run, read_question, timed_solve
from mwuflow.cli.watching import Watching, round_lines, round_records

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


def solve(
    reading: Reading,
    ends: Ends,
    terms: Terms,
    stopping: Stopping,
    algorithm: Algorithm,
    showing: Showing,
    watching: Watching,
    compare: Compare = None,
    paths: Paths = False,
) -> None:
    """Find the maximum flow and the bottleneck that limits it."""
    showing.check(reading.file, terms.terminals)
    watching.check(reading.file, terms.terminals, showing.coordinates)
    question = read_question(reading, ends, terms)
    question = replace(question, network=showing.placed(question.network, reading))
    run = timed_solve(question, stopping, algorithm, bool(watching.trace or watching.animate))
    stopped, exact = run.result.stopped, None
    if compare is None:
        compare = run.result.network.edge_count <= COMPARE_UP_TO
    if compare and stopped != "interrupted" and not run.result.network.forces_flow:
        try:
            exact = _confirmed_by_networkx(run)
        except KeyboardInterrupt:  # our own answer is ready, and worth printing
            stopped = "interrupted"
    showing.write(run.result, "flow")
    saved = showing.saved + watching.write(run.result, showing)
    if showing.as_json:
        trace = {"trace": round_records(run.result)} if watching.trace else {}
        say_json(_record(run, exact, paths) | trace)
    else:
        rounds = [*round_lines(run.result), ""] if watching.trace else []
        showing.say(
            [*rounds, *_report(question, run, exact, showing.unit, saved, algorithm.learner)]
        )
        if paths:
            say(chain([""], summary.path_lines(run.result)))
    exit_if_stopped(stopped)


def _confirmed_by_networkx(run: Run) -> int | float:
    from mwuflow.peers.agreement import require_agreement
    from mwuflow.peers.question import plain_question
    from mwuflow.peers.solvers import NETWORKX

    with status("Checking against networkx (Ctrl-C skips this)"):
        exact = NETWORKX(*plain_question(run.result))
    require_agreement(run.result, exact, NETWORKX.name)
    return exact


def _report(
    question: Question,
    run: Run,
    exact: int | float | None,
    unit: str,
    saved: list[Row],
    learner: str | None,
) -> list[str]:
    from mwuflow.network.numbers import relative_gap

    result = run.result
    rows: list[Row] = [*summary.question_rows(result, *question.reasons), ("", "")]
    rows += summary.bound_rows(result, unit)
    if run.result.network.forces_flow:
        rows.append(("networkx", "not compared, as it takes no lower bounds"))
    elif exact is None:
        rows.append(("networkx", "not compared (--compare runs it)"))
    else:
        error = figures.percent(relative_gap(result.value, exact))
        text = f"{figures.in_full(exact)} (exact), so the true error is {error}"
        rows.append(("networkx", text + "; the cost is not compared" * (result.cost is not None)))
    if result.network.lower is None:  # with them, Hedge's bounds are those of other problems
        known = result.value if exact is None and result.exact else exact
        heading, text = summary.hedge_row(result, known)
        rows.append((learner or heading, text))
    rows.append(("Time", figures.duration(run.seconds)))
    bottleneck = summary.bottleneck_lines(result, unit)
    return [*aligned(rows + saved), *amounts.plan_lines(result), "", *bottleneck]


def _record(run: Run, exact: int | float | None, paths: bool) -> dict[str, Any]:
    from mwuflow.formats.solution.record import (
        amounts_record,
        answer_record,
        cut_terms_record,
        path_records,
    )

    record = answer_record(run.result) | amounts_record(run.result) | cut_terms_record(run.result)
    record |= {"fits": amounts.fits(run.result), "networkx_value": exact, "seconds": run.seconds}
    return record | {"paths": path_records(run.result)} if paths else record
