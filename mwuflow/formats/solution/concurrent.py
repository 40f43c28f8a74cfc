"""A concurrent flow as a JSON record."""

from collections.abc import Iterator
from typing import Any, TextIO

from mwuflow.formats.edge_table import load_table
from mwuflow.formats.json_text import finite, write_json
from mwuflow.multicommodity.result import ConcurrentResult


def concurrent_record(result: ConcurrentResult) -> dict[str, Any]:
    links, limit = result.bottleneck
    return {
        "value": result.value,
        "upper_bound": finite(result.upper_bound),
        "gap": result.gap,
        "converged": result.converged,
        "worst_utilisation": 1 / result.value if result.value else None,
        "binding_links": [
            {"tail": str(k.tail), "head": str(k.head), "capacity": k.capacity, "price": k.price}
            for k in links
        ],
        "binding_limit": finite(limit),
        "unreachable": [list(map(str, pair)) for pair in result.unreachable],
        "rounds": result.rounds,
    }


def write_routing(stream: TextIO, result: ConcurrentResult) -> None:
    columns = {name: column.tolist() for name, column in load_table(result).items()}
    edges = (
        {name: finite(cell) for name, cell in zip(columns, row, strict=True)}
        for row in zip(*columns.values(), strict=True)
    )
    opening = {"format": "mwuflow-concurrent-flow", "version": 1, "duplex": result.duplex}
    routing = {"edges": edges, "demands": _demands(result)}
    write_json(stream, opening | concurrent_record(result) | routing)


def _demands(result: ConcurrentResult) -> Iterator[dict[str, Any]]:
    origins, destinations = map(result.network.nodes.named, result.demands[:2])
    for u, v, amount in zip(origins, destinations, result.demands.amount.tolist(), strict=True):
        paths = [{"amount": path.amount, "edges": path.edges} for path in result.paths(u, v)]
        yield {"origin": str(u), "destination": str(v), "amount": amount, "paths": paths}
