"""An answer as JSON values, the same on standard output and in a saved solution."""

from collections.abc import Iterator
from typing import Any

from mwuflow.formats.json_text import finite
from mwuflow.maxflow.result import FlowResult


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
            for edge in result.cut
        ],
        "cut_nodes": list(map(str, result.cut_nodes)),
        "rounds": result.rounds,
    }


def path_records(result: FlowResult) -> Iterator[dict[str, Any]]:
    for path in result.paths():
        yield {"amount": path.amount, "nodes": list(map(str, path.nodes)), "edges": path.edges}
