"""`mwuflow verify`: recheck a saved solution against its graph, without solving."""

from typing import Annotated

from typer import Argument

import mwuflow
from mwuflow.cli import amounts, summary, traffic
from mwuflow.cli.exits import ExitCode, exit_with
from mwuflow.cli.output import aligned, say
from mwuflow.cli.progress import status
from mwuflow.errors import CertificateError


def verify(
    graph: Annotated[str, Argument(metavar="GRAPH", help="The file that was solved.")],
    solution: Annotated[
        str, Argument(metavar="SOLUTION", help="From solve or concurrent --output FILE.json.")
    ],
) -> None:
    """Recheck a saved solution without solving.

    The terminals and the options for reading the graph come from the solution.
    """
    try:
        with status("Checking"):
            result = mwuflow.load_solution(solution, graph)
    except CertificateError as violation:
        exit_with(ExitCode.FAILED, f"Not valid: {solution}: {violation}")
    if isinstance(result, mwuflow.ConcurrentResult):
        rows = [
            *traffic.question_rows(result, result.network),
            ("", ""),
            *traffic.bound_rows(result),
        ]
        proof = "Valid: the paths fit the capacities, and the prices prove the upper bound."
        return say([*aligned(rows), "", proof])
    rows = [*summary.question_rows(result), ("", ""), *summary.bound_rows(result)]
    proof = "Valid: the flow is feasible, and the cut proves the upper bound."
    if result.prices is not None:
        proof += " The prices prove that no such flow is cheaper."
    say([*aligned(rows), *amounts.plan_lines(result), "", proof])
