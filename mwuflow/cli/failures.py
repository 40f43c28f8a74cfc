"""`mwuflow failures`: the edges or nodes whose failure costs the most."""

from dataclasses import asdict
from typing import Annotated, Any

from typer import Option

import mwuflow
from mwuflow.cli import figures, summary, traffic
from mwuflow.cli.batch import Solving, Top, counting_solves, listing
from mwuflow.cli.handover import Showing
from mwuflow.cli.options import Ends, Reading
from mwuflow.cli.output import Row, aligned, say_json
from mwuflow.cli.progress import status

Nodes = Annotated[bool, Option("--nodes", help="Let nodes fail, instead of edges.")]
Together = Annotated[int, Option(metavar="N", help="2 finds the worst --top pairs of failures.")]


def failures(
    reading: Reading,
    ends: Ends,
    matrix: traffic.Traffic,
    solving: Solving,
    showing: Showing,
    nodes: Nodes = False,
    together: Together = 1,
    top: Top = 20,
) -> None:
    """Rank the edges or the nodes by what is lost when they fail."""
    from mwuflow.formats.solution.planning import failures_record

    showing.check(reading.file, matrix.demands, table=True)
    with status("Reading"):
        network = showing.placed(reading.plain_network("failures"), reading)
        question, reasons = matrix.question(network, reading, ends)
    question |= {"nodes": nodes, "together": together, "top": top or 20, **asdict(solving)}
    with counting_solves() as callback:
        found = mwuflow.failures(network, callback=callback, **question)
    mwuflow.verify(intact := found.intact)
    showing.write(found, "failures")
    if showing.as_json:
        return say_json(failures_record(found))

    unit, count = showing.unit, len(found.ranking)
    if isinstance(intact, mwuflow.FlowResult):
        facts = [*summary.question_rows(intact, *reasons), ("", "")]
        facts += summary.bound_rows(intact, unit)
        harm, outcome = "cost flow", [figures.heading(x, unit) for x in ("Lost", "Remaining")]
    else:
        facts = [*traffic.question_rows(intact, network, unit), ("", "")]
        facts += traffic.bound_rows(intact)
        harm, outcome = "cut traffic off or lower the multiple", ["Multiple left", "Cut off"]
    parts = (network.node_count, "node") if nodes else (network.edge_count, "edge")
    verdict = f"{count:,} of {figures.counted(*parts)} {harm}"
    if together == 2:
        verdict = f"the {count:,} worst pairs of {parts[1]}s"
    facts += [("Failures", f"{verdict} ({found.solves:,} needed a solve)"), *showing.saved]
    names = ["Node", "And node"] if nodes else ["From", "To", "And from", "To"]
    names = names[: len(names) // 2 * together]
    table = listing([*names, *outcome], list(map(_row, found.ranking[:top])), count, len(names))
    showing.say([*aligned(facts), *table])


def _row(failure: Any) -> Row:
    from mwuflow.tabular import names_nodes

    cells = failure._asdict()
    names = [str(cell) for field, cell in cells.items() if names_nodes(field)]
    if "lost" in cells:
        return [*names, figures.rounded(failure.lost), figures.rounded(failure.remaining)]
    return [*names, figures.rounded(failure.multiple), f"{100 * failure.cut_off:.3g}%"]
