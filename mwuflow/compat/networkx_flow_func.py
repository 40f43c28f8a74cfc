"""`flow_func`: the exact solver behind networkx's interface of residual networks."""

import gc
import math
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import networkx as nx
import numpy as np

from mwuflow.compat.arcs import Pairs
from mwuflow.compat.networkx_question import Question, check_question

TINY = 64  # arcs, up to which networkx is done before our solver is set up


def flow_func(
    G: Any,
    s: Hashable,
    t: Hashable,
    capacity: Any = "capacity",
    residual: Any = None,
    value_only: bool = False,
    cutoff: Any = None,
) -> Any:
    """An exact maximum flow as a residual network, for any `flow_func=` of networkx.

    A given `residual` supplies the capacities, gets the flow, and is returned. With `cutoff` the
    value is the lesser of it and the maximum. `value_only` changes nothing: networkx passes it
    and then reads the flow all the same.
    """
    check_question(G, s, t)
    if is_tiny(G, capacity) if residual is None else is_tiny(residual, "capacity"):
        found = nx.flow.edmonds_karp(G, s, t, capacity, residual, cutoff=cutoff, backend="networkx")
        if cutoff is None or found.graph["flow_value"] <= cutoff:  # it may overshoot
            return found
    if residual is None:
        with _collector_paused():
            residual, value = _solve_anew(Question(G, s, t, capacity, cutoff))
    else:
        value = _solve_in_place(Question(residual, s, t, "capacity", cutoff, residual.graph["inf"]))
    residual.graph.update(flow_value=value, algorithm="mwuflow")
    return residual


def is_tiny(graph: Any, capacity: Any) -> bool:
    """Whether it has a few edges, all with finite integer capacities: there networkx is exact."""
    rows, unlimited = graph._adj.values(), graph.graph.get("inf")
    if callable(capacity) or len(graph) > TINY or sum(map(len, rows)) > TINY:
        return False
    values = (attributes.get(capacity) for row in rows for attributes in row.values())
    return all(type(value) is int and value != unlimited for value in values)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Each of the new dictionaries survives, so searching them for garbage only costs time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _solve_in_place(question: Question) -> Any:
    pairs, capacities = (
        Pairs.of(len(question.names), question.tail, question.head),
        question.capacities,
    )
    limits = pairs.both_ways(capacities.amounts)
    answer = question.solve_on(pairs.tail, pairs.head, *limits)
    flows = capacities.numbers(pairs.on_arcs(answer.flow))
    for attributes, flow in zip(question.attributes, flows, strict=True):
        attributes["flow"] = flow
    return capacities.number(answer.value)


def _solve_anew(question: Question) -> tuple[Any, Any]:
    capacities = question.capacities
    used = (capacities.amounts > 0) & (question.tail != question.head)
    tail, head, amounts = question.tail[used], question.head[used], capacities.amounts[used]
    # The caller's very numbers go into the residual network: `minimum_cut` compares them with ==.
    stated, infinite = np.array(capacities.values, object)[used], amounts == math.inf
    stated[infinite] = unlimited = 3 * sum(stated[~infinite].tolist()) or 1
    limits, shown = (amounts, amounts), (stated, stated)
    if question.directed:
        pairs = Pairs.of(len(question.names), tail, head)
        tail, head = pairs.tail, pairs.head
        limits, shown = pairs.both_ways(amounts), pairs.both_ways(stated)
    answer = question.solve_on(tail, head, *limits)

    residual = nx.DiGraph(inf=unlimited)
    residual.__networkx_cache__ = None  # its attributes are changed in place
    names = question.names
    leaving: list[dict[Hashable, Any]] = [{} for _ in names]
    entering: list[dict[Hashable, Any]] = [{} for _ in names]
    columns = (column.tolist() for column in (tail, head, *shown))
    for u, v, cap, back, flow in zip(*columns, capacities.numbers(answer.flow), strict=True):
        first, second = names[u], names[v]
        leaving[u][second] = entering[v][first] = {"capacity": cap, "flow": flow}
        leaving[v][first] = entering[u][second] = {"capacity": back, "flow": 0 - flow}
    # `add_edges_from` would take several times as long as the solve.
    residual._node.update({name: {} for name in names})
    residual._succ.update(zip(names, leaving, strict=True))
    residual._pred.update(zip(names, entering, strict=True))
    return residual, capacities.number(answer.value)
