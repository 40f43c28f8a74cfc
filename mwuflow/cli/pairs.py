"""`mwuflow pairs`: the maximum flow between many pairs of nodes."""

import heapq
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

import mwuflow
from mwuflow.cli import figures
from mwuflow.cli.batch import Solving, Top, counting_solves, listing
from mwuflow.cli.handover import Handover
from mwuflow.cli.options import Reading, Sheet
from mwuflow.cli.output import Row, aligned
from mwuflow.cli.progress import status
from mwuflow.errors import InputError

if TYPE_CHECKING:
    from mwuflow.planning.pairs import PairFlow

PairsFile = Annotated[
    str | None, Option("--pairs", metavar="FILE", help="A table of sources and sinks.")
]
Chosen = Annotated[
    list[str] | None,
    Option("--node", metavar="NODE", help="Pair up these nodes; repeat it. Default: all nodes."),
]


def pairs(
    reading: Reading,
    solving: Solving,
    handover: Handover,
    top: Top = 20,
    pairs_file: PairsFile = None,
    pairs_sheet: Sheet = None,
    nodes: Chosen = None,
) -> None:
    """Find the maximum flow between many pairs of nodes."""
    from mwuflow.formats.tables.pairs import read_pairs

    if pairs_file is not None and nodes:
        raise InputError("give either --pairs or --node, but not both")
    handover.check(reading.file, pairs_file, table=True)
    with status("Reading"):
        network = reading.plain_network("pairs")
        listed = None
        if pairs_file is not None:
            listed = read_pairs(pairs_file, network.nodes, reading.encoding, pairs_sheet)
    with counting_solves() as callback:
        flows = mwuflow.max_flows(
            network, listed, nodes=nodes or None, callback=callback, **asdict(solving)
        )
    handover.save(flows)
    weakest = heapq.nsmallest(top, flows, key=lambda flow: flow.value)
    amounts = ["At least", "At most"] if solving.eps else ["Maximum flow"]
    heading = ["Source", "Sink", *(figures.heading(name, handover.unit) for name in amounts)]
    counts = figures.counted(len(flows), "pair"), figures.counted(flows.solves, "solve")
    table = listing(heading, [_row(flow, solving.eps) for flow in weakest], len(flows))
    handover.say([f"{counts[0]} from {counts[1]}, weakest first", *aligned(handover.saved), *table])


def _row(flow: "PairFlow", eps: float) -> Row:
    amounts = figures.bounds(flow.value, flow.upper_bound, eps) if eps else None
    return [str(flow.source), str(flow.sink), *(amounts or [figures.rounded(flow.value)])]
