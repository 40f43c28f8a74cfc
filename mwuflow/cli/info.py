"""`mwuflow info`: what a file holds, and the command that solves it."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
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
        on_edges = list(attribute_ranges(network.edge_attributes, network.edge_count))
        on_nodes = list(attribute_ranges(network.node_attributes, network.node_count))
    lines = aligned(list(_overview(network, component)))
    lines += _attribute_lines("edge", on_edges) + _attribute_lines("node", on_nodes)
    say([*lines, "", *_advice(reading, network, on_edges, component)])


def _without_ends(reading: Reading, table: UnknownEnds) -> list[str]:
    rows = [("File", f"{table.file}: a table"), ("Columns", ", ".join(table.columns))]
    command = shlex.join(["mwuflow", "info", *reading.arguments(), "--columns", "TAIL", "HEAD"])
    return [*aligned(rows), "", "Name the two columns that hold an edge's ends:", f"  {command}"]


def _overview(network: "Network", component: "Ints") -> Iterator[Row]:
    import numpy as np

    yield "File", f"{network.file} ({network.reading['format']})"
    yield "Nodes", f"{network.node_count:,}"
    loops = int(np.count_nonzero(network.tail == network.head))
    with_loops = f", with {figures.counted(loops, 'loop')}" if loops else ""
    yield "Edges", f"{network.edge_count:,}{with_loops}"
    yield "Direction", summary.direction(network)
    sizes = np.bincount(component)
    largest = f"; the largest has {figures.counted(sizes.max(), 'node')}" if len(sizes) > 1 else ""
    yield "Components", f"{len(sizes):,}{largest}"
    if network.zones is not None and network.zones.any():
        yield "Zones", f"{network.zones.sum():,}, which flow does not pass through"
    if (amounts := network.declared_amounts) is not None:
        yield (
            "Terminals",
            f"{(amounts > 0).sum():,} with a supply, {(amounts < 0).sum():,} with a demand",
        )
    yield from summary.term_rows(network)
    names = [str(network.nodes[i]) for i in range(min(network.node_count, _SAMPLE_NAMES))]
    yield "Node names", ", ".join(names + ["..."] * (network.node_count > len(names)))


def _attribute_lines(kind: str, ranges: "list[AttributeRange]") -> list[str]:
    if not ranges:
        return ["", f"No numeric {kind} attributes."]
    rows: list[Row] = [(f"Numeric {kind} attributes", "Least", "Most", "Missing", "")]
    for name, least, most, missing, fault in ranges[:_SHOWN_ATTRIBUTES]:
        cells = figures.rounded(least), figures.rounded(most), f"{missing:,}"
        rows.append((f"  {name}", *(["?"] * 3 if least != least else cells), fault or ""))
    more = len(ranges) - _SHOWN_ATTRIBUTES
    return ["", *aligned(rows, right=[1, 2, 3]), *[f"  and {more:,} more"] * (more > 0)]


def _advice(
    reading: Reading, network: "Network", ranges: "list[AttributeRange]", component: "Ints"
) -> Iterator[str]:
    """A command for each direction that the file allows, with no guess in it."""
    from mwuflow.network.survey import distant_pair
    from mwuflow.network.terminals import choose_terminals

    if network.node_count < 2:
        yield "There is nothing to solve: a flow needs two nodes."
        return
    options, notes = _capacity_options(network, ranges)
    for heading, direction in _directions(network):
        command = ["mwuflow", "solve", *replace(reading, directed=direction).arguments(), *options]
        try:
            if network.declared_amounts is None:
                choose_terminals(network.using(directed=direction))
        except InputError:
            source, sink = (network.nodes[node] for node in distant_pair(network, component))
            command += [f"--source={source}", f"--sink={sink}"]
            notes.append("The source and the sink are only examples.")
        yield from (heading, f"  {shlex.join(command)}")
    yield from dict.fromkeys(notes)


def _directions(network: "Network") -> list[tuple[str, bool | None]]:
    from mwuflow.network.survey import two_way_share

    if network.directed is not None:
        return [("To solve it:", network.reading.get("directed"))]
    if (share := two_way_share(network)) == 1:
        return [("To solve it, as every edge is listed in both directions:", True)]
    both = [("If each edge is two-way:", False), ("If each edge is one-way as written:", True)]
    return [*(reversed(both) if share else both)]


def _capacity_options(
    network: "Network", ranges: "list[AttributeRange]"
) -> tuple[list[str], list[str]]:
    """Options, with a word in capitals where only the user can choose, and notes on them."""
    from mwuflow.network.capacities import CAPACITY_NAME

    options, notes = [], []
    try:
        name = network.capacity_attribute
    except InputError:
        named = [each for each in ranges if CAPACITY_NAME.fullmatch(str(each.name))]
        if len(named) != 1 or named[0].fault:
            note = "The file does not settle the capacity: put an edge attribute for NAME"
            return ["--capacity", "NAME"], [f"{note}, or count each edge as 1 with --unit."]
        name = named[0].name
        options += ["--capacity", name]
    for used in (each for each in ranges if each.name == name):
        if used.fault:
            notes.append(f"First correct {name!r}: {used.fault}.")
        if used.missing and network.capacity_rule.default is None:
            options += ["--default-capacity", "N"]
            notes.append(f"For N, put the capacity of edges that lack {name!r}: 0 closes them.")
    return options, notes
