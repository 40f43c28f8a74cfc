"""`mwuflow failures`: the edges whose failure costs the most flow."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import mwuflow
from mwuflow.cli import figures, summary
from mwuflow.cli.batch import Listing, Solving, counting_solves
from mwuflow.cli.options import Ends, Reading
from mwuflow.cli.output import Row, aligned, say
from mwuflow.cli.progress import status

if TYPE_CHECKING:
    from mwuflow.planning.outages import Failure


def failures(reading: Reading, ends: Ends, solving: Solving, listing: Listing) -> None:
    """Rank the edges by the flow lost when each one fails."""
    listing.check([reading.file])
    with status("Reading"):
        network = reading.plain_network("failures")
        sources, sinks = ends.terminals(network)
    source, sink = ([network.nodes[node] for node in end.nodes] for end in (sources, sinks))
    with counting_solves() as callback:
        found = mwuflow.failures(network, source, sink, callback=callback, **asdict(solving))
    mwuflow.verify(found.intact)
    listing.save(found)

    verb = "may cost" if solving.eps else "cost"
    count = f"{len(found.ranking):,} of {figures.counted(network.edge_count, 'edge')}"
    facts: list[Row] = [*summary.question_rows(found.intact, sources.reason, sinks.reason)]
    facts += [("", ""), *summary.bound_rows(found.intact)]
    facts.append(("Failures", f"{count} {verb} flow ({found.solves:,} needed a solve)"))
    losses = ["Lost at least", "At most"] if solving.eps else ["Lost"]
    shown = [_row(failure, solving.eps) for failure in found.ranking[: listing.top]]
    table = listing.lines(["From", "To", *losses, "Remaining"], shown, len(found.ranking))
    say([*aligned(facts), *table])


def _row(failure: "Failure", eps: float) -> Row:
    bounds = figures.bounds(failure.lost, failure.lost_at_most, eps) if eps else None
    losses = bounds or [figures.rounded(failure.lost)]
    return [str(failure.tail), str(failure.head), *losses, figures.rounded(failure.remaining)]
