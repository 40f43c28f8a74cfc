"""A concurrent flow as a JSON record, and back."""

import math
from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np

import mwuflow
from mwuflow.arrays import Floats, frozen
from mwuflow.errors import CertificateError, InputError
from mwuflow.formats.json_text import finite, write_json
from mwuflow.formats.solution.writer import ROUTING_KIND, distinct_names, reading_options
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.lanes import lanes
from mwuflow.multicommodity.result import ConcurrentResult, Routing
from mwuflow.network.network import Network


def concurrent_record(result: ConcurrentResult) -> dict[str, Any]:
    links, limit = result.bottleneck
    return {
        "value": result.value,
        "upper_bound": finite(result.upper_bound),
        "gap": result.gap,
        "converged": result.converged,
        "exact": result.exact,
        "solved_by": result.solved_by,
        "duplex": result.duplex,
        "worst_utilisation": 1 / result.value if result.value else None,
        "binding_links": [
            {"tail": str(k.tail), "head": str(k.head), "capacity": k.capacity, "price": k.price}
            | {"edge": k.edge}
            for k in links
        ],
        "binding_limit": finite(limit),
        "minimal": result.minimal,
        "unreachable": [list(map(str, pair)) for pair in result.unreachable],
        "rounds": result.rounds,
        "rest": result.rest and concurrent_record(result.rest),
    }


def write_routing(stream: TextIO, result: ConcurrentResult) -> None:
    distinct_names(network := result.network)
    opening = {"format": ROUTING_KIND, "version": 2, "written_by": mwuflow.__version__}
    opening |= {"reading": reading_options(network), "node_count": network.node_count}
    write_json(stream, opening | _proved(result))


def _proved(result: ConcurrentResult) -> dict[str, Any]:
    columns = {name: column.tolist() for name, column in result.lane_columns().items()}
    columns |= {end: list(map(str, columns[end])) for end in ("tail", "head")}
    edges = (
        {name: finite(cell) for name, cell in zip(columns, row, strict=True)}
        for row in zip(*columns.values(), strict=True)
    )
    at_nodes = slice(2 * result.network.edge_count, None, 2)
    names = result.network.nodes.named(result.lanes.node[result.lanes.tail[at_nodes]])
    rows = zip(names, result.lane_load[at_nodes], result.lane_price[at_nodes], strict=True)
    record = concurrent_record(result) | {"eps": float(result.eps), "stopped": result.stopped}
    record["nodes"] = [{"node": str(name), "load": load, "price": p} for name, load, p in rows]
    if result.rest is not None:
        rest = _proved(result.rest)
        record["rest"] = rest | {key: list(rest[key]) for key in ("edges", "demands")}
    return record | {"edges": edges, "demands": _demands(result)}


def _demands(result: ConcurrentResult) -> Iterator[dict[str, Any]]:
    origins, destinations = map(result.network.nodes.named, result.demands[:2])
    for u, v, amount in zip(origins, destinations, result.demands.amount.tolist(), strict=True):
        paths = [{"amount": path.amount, "edges": path.edges} for path in result.paths(u, v)]
        yield {"origin": str(u), "destination": str(v), "amount": amount, "paths": paths}


def routing_result(record: dict[str, Any], network: Network, index: Any) -> ConcurrentResult:
    """Not yet verified. `index` finds a node by its saved name, or raises."""
    pairs = [(index(row["origin"]), index(row["destination"])) for row in record["demands"]]
    if not pairs or pairs != sorted(set(pairs)):
        raise InputError("the solution is malformed: its demands are none, or not in order")
    amounts = np.array([row["amount"] for row in record["demands"]], float)

    def per_lane(name: str) -> Floats:
        rows = *record["edges"], *record["nodes"]
        return frozen(
            np.array([(x[name], x.get(f"reverse_{name}", 0)) for x in rows], float).ravel()
        )

    return ConcurrentResult(
        network,
        Demands._make([*np.array(pairs).T, amounts]),
        record["duplex"],
        value=record["value"],
        upper_bound=math.inf if record["upper_bound"] is None else record["upper_bound"],
        routing=_routing(record, network, pairs),
        lane_load=per_lane("load"),
        lane_price=per_lane("price"),
        unreachable=[
            tuple(network.nodes[index(name)] for name in pair)  # type: ignore[misc]
            for pair in record["unreachable"]
        ],
        rest=record["rest"] and routing_result(record["rest"], network, index),
        **{key: record[key] for key in ("eps", "rounds", "stopped", "solved_by", "minimal")},
    )


def _routing(record: dict[str, Any], network: Network, pairs: list[tuple[int, int]]) -> Routing:
    roads, count = lanes(network, record["duplex"]), network.edge_count
    tails, heads = network.tail.tolist(), network.head.tolist()
    held = roads.node[roads.tail[2 * count :: 2]].tolist()
    through = {node: 2 * (count + place) for place, node in enumerate(held)}
    first_path, amounts, first_dart, darts = [0], [], [0], []
    for (origin, _), row in zip(pairs, record["demands"], strict=True):
        for path in row["paths"]:
            darts += [through[origin] + 1] if (node := origin) in through else []
            for edge in path["edges"]:
                if not 0 <= edge < count:
                    raise CertificateError(f"a path uses the edge {edge}, which the graph lacks")
                darts.append(2 * edge + (tails[edge] != node))
                node = heads[edge] if tails[edge] == node else tails[edge]
                darts += [through[node]] if node in through else []
            amounts.append(path["amount"])
            first_dart.append(len(darts))
        first_path.append(len(amounts))
    columns = (first_path, int), (amounts, float), (first_dart, int), (darts, np.uint32)
    return Routing(*(frozen(np.array(*column)) for column in columns))


def check_derived_routing(record: dict[str, Any], result: ConcurrentResult) -> None:
    """The file repeats what follows from the routing and the prices."""
    derived = concurrent_record(result)
    for field in ("gap", "converged", "exact", "worst_utilisation"):
        if record[field] != derived[field]:
            raise CertificateError(f"{field} is given as {record[field]}, but is {derived[field]}")
    saved, found = (
        [(link["edge"], link["capacity"], link["price"]) for link in x["binding_links"]]
        for x in (record, derived)
    )
    limits = record["binding_limit"] or 0, derived["binding_limit"] or 0
    if saved != found or not math.isclose(*limits):
        raise CertificateError("the binding links are not those that the prices show")
    if result.rest is not None:
        check_derived_routing(record["rest"], result.rest)
