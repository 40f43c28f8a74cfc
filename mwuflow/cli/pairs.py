"""`mwuflow pairs`: the maximum flow between many pairs of nodes."""

import heapq
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

import mwuflow
from mwuflow.cli import figures
from mwuflow.cli.batch import Listing, Solving, counting_solves
from mwuflow.cli.options import Reading, Sheet
from mwuflow.cli.output import Row, say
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
    listing: Listing,
    pairs_file: PairsFile = None,
    pairs_sheet: Sheet = None,
    nodes: Chosen = None,
) -> None:
    """Find the maximum flow between many pairs of nodes."""
    from mwuflow.formats.tables.pairs import read_pairs

    if pairs_file is not None and nodes:
        raise InputError("give either --pairs or --node, but not both")
    if pairs_file == reading.file == "-":
        raise InputError("standard input can hold the graph or the pairs, but not both")
    inputs = [reading.file, pairs_file]
    listing.check(inputs)
    with status("Reading"):
        network = reading.plain_network("pairs")
        listed = None
        if pairs_file is not None:
            listed = read_pairs(pairs_file, network.nodes, reading.encoding, pairs_sheet)
    with counting_solves() as callback:
        flows = mwuflow.max_flows(
            network, listed, nodes=nodes or None, callback=callback, **asdict(solving)
        )
    listing.save(flows)
    weakest = heapq.nsmallest(listing.top, flows, key=lambda flow: flow.value)
    heading = ["Source", "Sink", *(["At least", "At most"] if solving.eps else ["Maximum flow"])]
    counts = figures.counted(len(flows), "pair"), figures.counted(flows.solves, "solve")
    table = listing.lines(heading, [_row(flow, solving.eps) for flow in weakest], len(flows))
    say([f"{counts[0]} from {counts[1]}, weakest first", *table])


def _row(flow: "PairFlow", eps: float) -> Row:
    amounts = figures.bounds(flow.value, flow.upper_bound, eps) if eps else None
    return [str(flow.source), str(flow.sink), *(amounts or [figures.rounded(flow.value)])]
