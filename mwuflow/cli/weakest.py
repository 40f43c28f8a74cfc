"""`mwuflow weakest`: the least cut of the whole network."""

from itertools import compress

import mwuflow
from mwuflow.cli import figures, summary
from mwuflow.cli.handover import Showing
from mwuflow.cli.options import Reading
from mwuflow.cli.output import aligned, say_json
from mwuflow.cli.progress import status


def weakest(reading: Reading, showing: Showing) -> None:
    """Find the least capacity whose loss splits the network."""
    from mwuflow.formats.solution.record import answer_record

    showing.check(reading.file)
    with status("Reading"):
        network = showing.placed(reading.plain_network("weakest"), reading)
    with status("Solving"):
        mwuflow.verify(result := mwuflow.weakest_cut(network))
    showing.write(result, "weakest")
    is_far = 2 * result.side.sum() >= network.node_count
    smaller = list(compress(network.nodes.boxed(as_text=True), result.side != is_far))
    if showing.as_json:
        return say_json(answer_record(result) | {"smaller_side": smaller})
    rows = [*summary.network_rows(result.network), ("", "")]
    rows.append(("Weakest cut", figures.of(figures.in_full(result.value), showing.unit)))
    rest = f"the other {figures.counted(network.node_count - len(smaller), 'node')}"
    verb, way = "Keeps", "from being reached by" if is_far else "from reaching"
    verb, way = ("Separates", "from") if network.directed is False else (verb, way)
    rows += [(verb, f"{summary.listed(smaller)} {way} {rest}"), *showing.saved]
    lines = summary.cut_lines(result, showing.unit) if result.cut else ["It is split already."]
    showing.say([*aligned(rows), "", *lines])
