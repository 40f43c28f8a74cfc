"""`mwuflow info`: what a file holds, and the command that solves it."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mwuflow.cli import figures, summary
from mwuflow.cli.options import Reading
from mwuflow.cli.output import Row, aligned, say
from mwuflow.cli.progress import status
from mwuflow.errors import InputError, UnknownEnds

if TYPE_CHECKING:
    from mwuflow import Network
    from mwuflow.arrays import Ints
    from mwuflow.network.survey import AttributeRange

_SAMPLE_NAMES, _SHOWN_ATTRIBUTES = 8, 40


def info(reading: Reading) -> None:
    """Show what a file holds, and suggest the command that solves it."""
    from mwuflow.network.survey import attribute_ranges, components

    with status("Reading"):
        try:
            network = reading.network()
        except UnknownEnds as table:
            return say(_without_ends(reading, table))
        component = components(network)
        on_edges = list(attribute_ranges(network.edge_attributes))
        on_nodes = list(attribute_ranges(network.node_attributes))
    command, notes = _suggestion(reading, network, on_edges, component)
    lines = aligned(list(_overview(network, component)))
    lines += _attribute_lines("edge", on_edges) + _attribute_lines("node", on_nodes)
    say([*lines, "", *(["To solve it:", f"  {shlex.join(command)}"] if command else []), *notes])


def _without_ends(reading: Reading, table: UnknownEnds) -> list[str]:
    rows = [("File", f"{table.file}: a table"), ("Columns", ", ".join(table.columns))]
    command = shlex.join(["mwuflow", "info", *reading.arguments(), "--columns", "TAIL", "HEAD"])
    return [*aligned(rows), "", "Name the two columns that hold an edge's ends:", f"  {command}"]


def _overview(network: "Network", component: "Ints") -> Iterator[Row]:
    import numpy as np

    yield "File", f"{network.file} ({network.reading['format']})"
    yield "Nodes", f"{network.node_count:,}"
    loops = int(np.count_nonzero(network.tail == network.head))
    yield (
        "Edges",
        f"{network.edge_count:,}" + f", with {figures.counted(loops, 'loop')}" * (loops > 0),
    )
    yield "Direction", summary.direction(network)
    sizes = np.bincount(component)
    largest = f"; the largest has {figures.counted(sizes.max(), 'node')}" if len(sizes) > 1 else ""
    yield "Components", f"{len(sizes):,}{largest}"
    if network.zones is not None and network.zones.any():
        yield "Zones", f"{network.zones.sum():,}, which flow does not pass through"
    names = [str(network.nodes[i]) for i in range(min(network.node_count, _SAMPLE_NAMES))]
    yield "Node names", ", ".join(names + ["..."] * (network.node_count > len(names)))


def _attribute_lines(kind: str, ranges: "list[AttributeRange]") -> list[str]:
    if not ranges:
        return ["", f"No numeric {kind} attributes."]
    rows: list[Row] = [(f"Numeric {kind} attributes", "Least", "Most", "Missing", "")]
    for name, least, most, missing, fault in ranges[:_SHOWN_ATTRIBUTES]:
        cells = figures.rounded(least), figures.rounded(most), f"{missing:,}"
        rows.append((f"  {name}", *(["?"] * 3 if fault else cells), fault or ""))
    more = len(ranges) - _SHOWN_ATTRIBUTES
    return ["", *aligned(rows, right=[1, 2, 3]), *[f"  and {more:,} more"] * (more > 0)]


def _suggestion(
    reading: Reading, network: "Network", ranges: "list[AttributeRange]", component: "Ints"
) -> tuple[list[str], list[str]]:
    """A command that runs as it stands, and notes on the choices in it that are the user's."""
    from mwuflow.network.survey import busiest_pair
    from mwuflow.network.terminals import choose_terminals

    if network.node_count < 2:
        return [], ["There is nothing to solve: a flow needs two nodes."]
    command, notes = ["mwuflow", "solve", *reading.arguments()], []
    if network.directed is None:
        network = network.using(directed=False)
        command.append("--undirected")
        notes.append("If each edge is one-way as written, say --directed instead.")
    try:
        name = network.capacity_attribute
    except InputError:
        name = next((each.name for each in ranges if each.could_be_capacity), None)
        command += ["--capacity", name] if name else ["--unit"]
        notes.append("No attribute is called capacity: choose the right one, or --unit to count 1.")
    if reading.default_capacity is None and any(r.name == name and r.missing for r in ranges):
        command += ["--default-capacity", "0"]
        notes.append("That closes the edges with no capacity; give a number, or inf, to use them.")
    try:
        choose_terminals(network)
    except InputError:
        source, sink = (str(network.nodes[node]) for node in busiest_pair(network, component))
        command += [f"--source={source}", f"--sink={sink}"]
        notes.append("The source and the sink are only examples.")
    return command, notes
