"""An answer as JSON values, the same on standard output and in a saved solution."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers
from mwuflow.formats.json_text import finite
from mwuflow.maxflow.result import FlowResult, cut_sides
from mwuflow.maxflow.table import forced_back


def answer_record(result: FlowResult) -> dict[str, Any]:
    boosted = result.boosted
    return {
        "value": result.value,
        "upper_bound": finite(result.upper_bound),
        "gap": result.gap,
        "converged": result.converged,
        "exact": result.exact,
        "finished_exactly": result.finished_exactly,
        "solved_by": result.solved_by,
        "boosted": boosted and boosted._asdict() | {"upper_bound": finite(boosted.upper_bound)},
        "sources": list(map(str, result.sources)),
        "sinks": list(map(str, result.sinks)),
        "cut": [
            {"tail": str(edge.tail), "head": str(edge.head), "capacity": finite(edge.capacity)}
            | {"helps_alone": edge.helps_alone}
            for edge in result.cut
        ],
        "cut_nodes": list(map(str, result.cut_nodes)),
        "other_cuts_tie": result.other_cuts_tie,
        "rounds": result.rounds,
    }


def amounts_record(result: FlowResult) -> dict[str, Any]:
    return {
        "supplied": {str(name): amount for name, amount in result.supplied.items()},
        "delivered": {str(name): amount for name, amount in result.delivered.items()},
        "cost": result.cost,
    }


def cut_terms_record(result: FlowResult) -> dict[str, Any]:
    """What the cut counts besides edges and nodes."""
    network, (near, far) = result.network, cut_sides(result.side, result.node_in_cut)
    record: dict[str, Any] = {}
    for key, x, lost in ("cut_supplies", result.supply, far), ("cut_demands", result.demand, near):
        record[key] = {} if x is None else by_name(result, x, np.flatnonzero(lost & (x > 0)))
    record["cut_lower_bounds"] = []
    if network.lower is not None:
        for edge in np.flatnonzero(forced_back(result)).tolist():
            tail, head = map(str, network.edge_ends(edge))
            row = {"tail": tail, "head": head, "lower": network.lower.item(edge)}
            record["cut_lower_bounds"].append(row)
    return record


def by_name(result: FlowResult, numbers: Numbers, nodes: Ints) -> dict[str, Number]:
    names = map(str, result.network.nodes.named(nodes))
    return dict(zip(names, numbers[nodes].tolist(), strict=True))


def path_records(result: FlowResult) -> Iterator[dict[str, Any]]:
    for path in result.paths():
        yield {"amount": path.amount, "nodes": list(map(str, path.nodes)), "edges": path.edges}
