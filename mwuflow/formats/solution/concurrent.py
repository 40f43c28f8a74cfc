"""A concurrent flow as a table of edges, and as a JSON record."""

from collections.abc import Iterator
from typing import Any, TextIO

from mwuflow.answer.concurrent import ConcurrentResult
from mwuflow.formats.edge_table import node_names
from mwuflow.formats.json_writer import finite, write_json
from mwuflow.formats.tables.writer import write_csv


def edge_columns(result: ConcurrentResult) -> dict[str, list[Any]]:
    """Where each direction has a capacity of its own, the reverse one has columns of its own."""
    network, names = result.network, node_names(result.network)
    per_lane = {
        "capacity": result.lanes.capacity,
        "load": result.lane_load,
        "utilisation": result.lane_utilisation,
        "price": result.lane_price,
    }
    columns = {"tail": names[network.tail], "head": names[network.head]}
    columns |= {name: lanes[::2] for name, lanes in per_lane.items()}
    if result.lanes.capacity[1::2].any():
        columns |= {f"reverse_{name}": lanes[1::2] for name, lanes in per_lane.items()}
    return {name: column.tolist() for name, column in columns.items()}


def concurrent_record(result: ConcurrentResult) -> dict[str, Any]:
    links, limit = result.bottleneck
    return {
        "value": result.value,
        "upper_bound": finite(result.upper_bound),
        "gap": result.gap,
        "converged": result.converged,
        "worst_utilisation": 1 / result.value if result.value else None,
        "binding_links": [
            {
                "tail": str(link.tail),
                "head": str(link.head),
                "capacity": link.capacity,
                "price": link.price,
            }
            for link in links
        ],
        "binding_limit": finite(limit),
        "unreachable": [
            [str(origin), str(destination)] for origin, destination in result.unreachable
        ],
        "rounds": result.rounds,
    }


def write_edges(stream: TextIO, result: ConcurrentResult) -> None:
    write_csv(stream, edge_columns(result))


def write_routing(stream: TextIO, result: ConcurrentResult) -> None:
    columns = edge_columns(result)
    edges = (
        {name: finite(cell) for name, cell in zip(columns, row, strict=True)}
        for row in zip(*columns.values(), strict=True)
    )
    opening = {"format": "mwuflow-concurrent-flow", "version": 1, "duplex": result.duplex}
    write_json(
        stream,
        {**opening, **concurrent_record(result), "edges": edges, "demands": _demands(result)},
    )


def _demands(result: ConcurrentResult) -> Iterator[dict[str, Any]]:
    origins, destinations = map(result.network.nodes.named, result.demands[:2])
    for origin, destination, amount in zip(
        origins, destinations, result.demands.amount.tolist(), strict=True
    ):
        paths = [
            {"amount": path.amount, "edges": path.edges}
            for path in result.paths(origin, destination)
        ]
        yield {
            "origin": str(origin),
            "destination": str(destination),
            "amount": amount,
            "paths": paths,
        }
