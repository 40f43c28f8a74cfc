"""A saved solution and its graph as a result again, checked without solving."""

import math
import os
from typing import Any

import numpy as np

from mwuflow.answer.result import FlowResult
from mwuflow.answer.verify import verify
from mwuflow.arrays import Bools, frozen
from mwuflow.errors import CertificateError, InputError
from mwuflow.formats.answers.answer_record import answer_record
from mwuflow.formats.answers.edge_table import node_names
from mwuflow.formats.answers.solution_syntax import parse_solution
from mwuflow.formats.digits import unlimited_digits
from mwuflow.formats.registry import read
from mwuflow.network.convert import as_network
from mwuflow.network.network import Network
from mwuflow.network.numbers import pack


def load_solution(path: str | os.PathLike[str], graph: Any) -> FlowResult:
    """The solution in a JSON file, verified against `graph`: a graph, or the path of its file.

    The graph is read with the options that the solution records. A malformed file or another
    graph raises `InputError`, and the first claim that does not hold raises `CertificateError`.
    """
    file = os.fspath(path)
    with unlimited_digits():
        record = parse_solution(file)
    network = _network(graph, **record["reading"]).checked()
    try:
        with unlimited_digits(), np.errstate(all="ignore"):
            result = _result(record, network, file)
            verify(result)
            _check_derived_fields(record, result)
    except OverflowError:
        cause = "the solution is malformed: it mixes fractions with integers past 1e308"
        raise InputError(cause, file) from None
    return result


def _network(graph: Any, format: str | None, by_id: bool, columns: Any, **options: Any) -> Network:
    if isinstance(graph, str | os.PathLike):
        return read(graph, format=format, columns=columns, by_id=by_id, **options)
    del options["encoding"], options["sheet"]
    return as_network(graph, options.pop("directed", None)).using(**options)


def _result(record: dict[str, Any], network: Network, file: str) -> FlowResult:
    names = node_names(network)
    if difference := _difference(record, network, names):
        raise InputError(f"this is the solution of another graph: {difference}", file)
    index = {name: node for node, name in enumerate(names)}

    def nodes(field: str) -> list[int]:
        try:
            return [index[name] for name in record[field]]
        except KeyError as name:
            raise InputError(f"{field} has the node {name}, which the graph lacks", file) from None

    def marked(field: str) -> Bools:
        marks = np.zeros(network.node_count, bool)
        marks[nodes(field)] = True
        return frozen(marks)

    may_cut_nodes = network.node_capacity is not None or record["cut_nodes"]
    sources, sinks = np.array(nodes("sources")), np.array(nodes("sinks"))
    return FlowResult(
        network.between(sources, sinks),
        sources=network.nodes.named(sources),
        sinks=network.nodes.named(sinks),
        flow=frozen(pack([edge["flow"] for edge in record["edges"]])),
        source_side=marked("source_side"),
        value=record["value"],
        upper_bound=math.inf if record["upper_bound"] is None else record["upper_bound"],
        eps=record["eps"],
        rounds=record["rounds"],
        stopped=record["stopped"],
        finished_exactly=record["finished_exactly"],
        node_in_cut=marked("cut_nodes") if may_cut_nodes else None,
    )


def _difference(record: dict[str, Any], network: Network, names: Any) -> str | None:
    edges = record["edges"]
    if (record["node_count"], len(edges)) != (network.node_count, network.edge_count):
        return (
            f"it has {record['node_count']:,} nodes and {len(edges):,} edges, "
            f"and the graph has {network.node_count:,} and {network.edge_count:,}"
        )
    for edge, tail, head in zip(edges, names[network.tail], names[network.head], strict=True):
        if edge["tail"] != tail or edge["head"] != head:
            return (
                f"it has an edge from {edge['tail']!r} to {edge['head']!r} "
                f"where the graph has one from {tail!r} to {head!r}"
            )
    return None


def _check_derived_fields(record: dict[str, Any], result: FlowResult) -> None:
    """The file repeats what follows from the flow and the sides, and its readers trust that too."""
    derived = answer_record(result)
    if record["cut"] != derived["cut"]:
        raise CertificateError("the listed cut is not the edges that leave the source side")
    for field in ("gap", "exact", "converged"):
        if record[field] != derived[field]:
            raise CertificateError(f"{field} is given as {record[field]}, but is {derived[field]}")
