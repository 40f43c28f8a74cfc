"""A saved solution and its graph as a result again, checked without solving."""

import math
import os
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from mwuflow.arrays import Bools, Numbers, frozen
from mwuflow.checking import verify
from mwuflow.errors import CertificateError, InputError
from mwuflow.formats.digits import unlimited_digits
from mwuflow.formats.registry import read
from mwuflow.formats.solution.concurrent import check_derived_routing, routing_result
from mwuflow.formats.solution.record import answer_record
from mwuflow.formats.solution.syntax import parse_solution
from mwuflow.formats.solution.writer import NODE_NUMBERS, ROUTING_KIND
from mwuflow.maxflow.result import Boosted, FlowResult
from mwuflow.network.convert import as_network
from mwuflow.network.ends import Ends
from mwuflow.network.network import Network
from mwuflow.network.numbers import pack

Index = Callable[[str], int | None]
_PATH = str, os.PathLike
_FOR_FILES = {"format", "columns", "by_id", "encoding", "sheet"}


def load_solution(path: str | os.PathLike[str], graph: Any) -> Any:
    """The result saved in a JSON file, verified against `graph`: a graph, or the path of its file.

    The graph is read with the options that the solution records. A malformed file or another
    graph raises `InputError`, and the first claim that does not hold raises `CertificateError`.
    """
    file = os.fspath(path)
    with unlimited_digits():
        record = parse_solution(file)
    try:
        network = _network(graph, **record["reading"]).checked()
        with unlimited_digits(), np.errstate(all="ignore"):
            index = _index(record, network, file)
            if record["format"] == ROUTING_KIND:
                return _routing(record, network, index, file)
            result = _result(record, network, index, file)
            verify(result)
            _check_derived_fields(record, result, index)
    except OverflowError:
        cause = "the solution is malformed: it mixes fractions with integers past 1e308"
        raise InputError(cause, file) from None
    except InputError as error:
        raise InputError(error.cause + _doubt(record, graph), error.file, error.line) from None
    except CertificateError as error:
        raise CertificateError(f"{error}{_doubt(record, graph)}") from None
    return result


def _routing(record: dict[str, Any], network: Network, index: Index, file: str) -> Any:
    def node(name: str) -> int:
        if (found := index(name)) is None:
            raise InputError(f"a demand has the node {name!r}, which the graph lacks", file)
        return found

    verify(result := routing_result(record, network, node))
    check_derived_routing(record, result)
    return result


def _doubt(record: dict[str, Any], graph: Any) -> str:
    if "written_by" in record or (isinstance(graph, _PATH) and not os.path.isfile(graph)):
        return ""
    return ". This solution is from mwuflow 0.1, which may have misread the graph"


def _network(graph: Any, **options: Any) -> Network:
    chosen = {name: value for name, value in options.items() if value is not None}
    if isinstance(graph, _PATH):
        return read(graph, **chosen)
    modelling = {name: value for name, value in chosen.items() if name not in _FOR_FILES}
    return as_network(graph, modelling.pop("directed", None)).using(**modelling)


def _result(record: dict[str, Any], network: Network, index: Index, file: str) -> FlowResult:
    def nodes(field: str) -> list[Any]:
        if None in (found := list(map(index, record[field]))):
            name = list(record[field])[found.index(None)]
            raise InputError(f"{field} has the node {name!r}, which the graph lacks", file)
        return found

    def marked(field: str) -> Bools:
        marks = np.zeros(network.node_count, bool)
        marks[nodes(field)] = True
        return frozen(marks)

    def numbers(field: str) -> Numbers | None:
        if record[field] is None:
            return None
        given = pack(list(record[field].values()) or [0])
        spread = np.zeros(network.node_count, given.dtype)
        spread[nodes(field)] = given
        return frozen(spread)

    saved = [edge["flow"] for edge in record["edges"]]
    if (flow := pack(saved)).tolist() != saved:
        cause = "its flows hold NaN, or mix fractions with huge integers"
        raise InputError(f"the solution is malformed: {cause}", file)
    hedge = record.get("boosted")
    may_cut_nodes = network.node_capacity is not None or record["cut_nodes"]
    sources, sinks = np.array(nodes("sources"), np.intp), np.array(nodes("sinks"), np.intp)
    terms: dict[str, Any] = {field: numbers(field) for field in NODE_NUMBERS}
    ends = Ends(sources, sinks, terms["supply"], terms["demand"])
    if ends.supply is not None or ends.demand is not None:
        taken = (
            numbers("delivered")
            if record["delivered"]
            else np.zeros(network.node_count, flow.dtype)
        )
        terms["delivery"] = taken
    return FlowResult(
        ends.seen_in(network),
        sources=network.nodes.named(sources),
        sinks=network.nodes.named(sinks),
        flow=frozen(flow),
        source_side=marked("source_side").reshape(network.shape or -1),
        value=record["value"],
        upper_bound=_bound(record),
        eps=record["eps"],
        rounds=record["rounds"],
        stopped=record["stopped"],
        finished_exactly=record["finished_exactly"],
        node_in_cut=marked("cut_nodes") if may_cut_nodes else None,
        solved_by=record.get("solved_by"),
        boosted=Boosted(hedge["value"], _bound(hedge), hedge["rounds"]) if hedge else None,
        cost=record["cost"],
        **terms,
    )


def _bound(record: dict[str, Any]) -> Any:
    return math.inf if record["upper_bound"] is None else record["upper_bound"]


def _index(record: dict[str, Any], network: Network, file: str) -> Index:
    """From a saved name to its node. A saved file may spell names another way, or use the ids."""
    names = network.nodes.boxed(as_text=True)
    if not (difference := _difference(record, network, names, str)):
        return {name: node for node, name in enumerate(names)}.get
    for known in names, getattr(network.nodes, "ids", ()):
        index = {_respelt(str(name)): node for node, name in enumerate(known)}
        distinct = np.array(list(index), object)
        if len(index) == len(names) and not _difference(record, network, distinct, _respelt):
            return lambda name: index.get(_respelt(name))
    raise InputError(f"this is the solution of another graph: {difference}", file)


def _respelt(name: str) -> str:
    with suppress(ValueError):
        return name if name.isdecimal() and name[0] != "0" else f"{float(name):.17g}"
    return unicodedata.normalize("NFC", name)


def _difference(
    record: dict[str, Any], network: Network, names: Any, spelt: Callable[[str], str]
) -> str | None:
    edges = record["edges"]
    if (record["node_count"], len(edges)) != (network.node_count, network.edge_count):
        return (
            f"it has {record['node_count']:,} nodes and {len(edges):,} edges, "
            f"and the graph has {network.node_count:,} and {network.edge_count:,}"
        )
    for edge, tail, head in zip(edges, names[network.tail], names[network.head], strict=True):
        if spelt(edge["tail"]) != tail or spelt(edge["head"]) != head:
            return (
                f"it has an edge from {edge['tail']!r} to {edge['head']!r} "
                f"where the graph has one from {tail!r} to {head!r}"
            )
    return None


def _check_derived_fields(record: dict[str, Any], result: FlowResult, index: Index) -> None:
    """The file repeats what follows from the flow and the sides, and its readers trust that too."""
    derived = answer_record(result)
    listed = [
        (index(edge["tail"]), index(edge["head"]), edge["capacity"]) for edge in record["cut"]
    ]
    find = result.network.nodes.find
    cut = zip(result.cut, derived["cut"], strict=True)
    if listed != [(find(edge.tail), find(edge.head), row["capacity"]) for edge, row in cut]:
        raise CertificateError("the listed cut is not the edges that leave the source side")
    for field in ("supplied", "delivered") if record["version"] == 2 else ():
        given = {index(name): amount for name, amount in record[field].items()}
        if given != {find(name): amount for name, amount in getattr(result, field).items()}:
            raise CertificateError(f"the amounts listed as {field} are not those of the flow")
    for saved, edge in zip(record["cut"], result.cut, strict=True):
        if "helps_alone" in saved and saved["helps_alone"] != edge.helps_alone:
            raise CertificateError(f"helps_alone is wrong for {edge.tail!r} to {edge.head!r}")
    for field in ("gap", "exact", "converged", "other_cuts_tie"):
        if record.get(field, derived[field]) != derived[field]:
            raise CertificateError(f"{field} is given as {record[field]}, but is {derived[field]}")
