"""A network and an answer in words, as (heading, text) rows."""

import heapq
from typing import TYPE_CHECKING

from mwuflow.cli import figures
from mwuflow.cli.output import Row, aligned
from mwuflow.cli.run import Run

if TYPE_CHECKING:
    from mwuflow import FlowResult, Network
    from mwuflow.network.terminals import Terminal

_CUT_EDGES_SHOWN = 10
_STOPS = {
    "time limit": "the time limit passed",
    "interrupted": "interrupted",
    "stalled": "the gap stopped closing",
}


def network_rows(network: "Network") -> list[Row]:
    nodes = figures.counted(network.node_count, "node")
    edges = figures.counted(network.edge_count, "edge")
    return [
        ("Graph", f"{network.file}: {nodes}, {edges}, {_direction(network)}"),
        ("Capacity", _capacity_origin(network)),
    ]


def question_rows(run: Run) -> list[Row]:
    network = run.result.network
    return [
        *network_rows(network),
        ("Source", _terminal(network, run.source)),
        ("Sink", _terminal(network, run.sink)),
    ]


def bound_rows(result: "FlowResult") -> list[Row]:
    lower, upper = figures.bounds(result.value, result.upper_bound, result.gap)
    gap = "0% (this is the maximum)" if result.exact else figures.percent(result.gap)
    rows: list[Row] = [("Flow", lower), ("Upper bound", upper), ("Gap", gap)]
    if result.stopped:
        why = _STOPS[result.stopped]
        rows.append(("Stopped", f"{why}, short of eps {result.eps:g}; both bounds still hold"))
    return rows


def bottleneck_lines(result: "FlowResult") -> list[str]:
    """The cut's largest edges, each from its end on the source side."""
    if not result.cut:
        return ["No path with capacity leads from the source to the sink."]
    shown = heapq.nlargest(_CUT_EDGES_SHOWN, result.cut, key=lambda edge: edge.capacity)
    rows = [("", str(e.tail), "->", str(e.head), figures.in_full(e.capacity)) for e in shown]
    lines = [f"Bottleneck: {figures.counted(len(result.cut), 'edge')}", *aligned(rows, right=[4])]
    if hidden := len(result.cut) - len(shown):
        lines.append(f"  and {hidden:,} more, none larger; --json lists them all")
    return lines


def _direction(network: "Network") -> str:
    import numpy as np

    if np.all(network.directed):
        return "directed"
    return "partly directed" if np.any(network.directed) else "undirected"


def _capacity_origin(network: "Network") -> str:
    rule, name = network.capacity_rule, network.capacity_attribute
    if rule.unit:
        return "every edge counts 1 (--unit)"
    default = figures.in_full(1 if rule.default is None else rule.default)
    if name is None:
        return f"every edge counts {default} (the edges have no numeric attribute)"
    return f"attribute '{name}'" + ("" if rule.default is None else f", or {default} without it")


def _terminal(network: "Network", terminal: "Terminal") -> str:
    name = str(network.nodes[terminal.node])
    return f"{name} ({terminal.reason})" if terminal.reason else name
