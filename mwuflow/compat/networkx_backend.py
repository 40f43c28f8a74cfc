"""The module that networkx dispatches to for `backend="mwuflow"`."""

from collections.abc import Callable, Hashable
from itertools import compress
from typing import Any

import networkx as nx
import numpy as np
from networkx.algorithms import flow as builtin

from mwuflow.compat.networkx_flow_func import flow_func as exact_flow_func
from mwuflow.compat.networkx_flow_func import is_tiny
from mwuflow.compat.networkx_question import Question
from mwuflow.limits import check_limits

_REPLACEABLE = (
    builtin.boykov_kolmogorov,
    builtin.dinitz,
    builtin.edmonds_karp,
    builtin.preflow_push,
    builtin.shortest_augmenting_path,
    exact_flow_func,
)
_TUNING = {"two_phase", "global_relabel_freq"}  # of networkx's algorithms; no answer depends on it


class LiveGraph:
    """The caller's own graph. A copy would go stale: networkx misses `G[u][v]["capacity"] = x`."""

    __networkx_backend__ = "mwuflow"

    def __init__(self, graph: Any) -> None:
        self.graph = graph

    def is_directed(self) -> bool:
        return self.graph.is_directed()

    def is_multigraph(self) -> bool:
        return self.graph.is_multigraph()


def convert_from_nx(graph: Any, *args: Any, **kwargs: Any) -> LiveGraph:
    return LiveGraph(graph)


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    return result.graph if isinstance(result, LiveGraph) else result


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    place = 2 if name == "gomory_hu_tree" else 4
    flow_func = args[place] if len(args) > place else kwargs.get("flow_func")
    if callable(flow_func) and flow_func not in _REPLACEABLE:
        return "a flow_func of your own has to be called, which networkx does"
    return True


def _original(live: Any) -> Any:
    """Also takes it out of networkx's cache, whose warning of stale data would be untrue."""
    graph = convert_to_nx(live)
    (getattr(graph, "__networkx_cache__", None) or {}).get("backends", {}).pop("mwuflow", None)
    return graph


def _served(answer: Callable[[Question, float], Any]) -> Callable[..., Any]:
    """Give `answer` the signature and the refusals of networkx's function of the same name."""
    name = answer.__name__

    def serve(
        flowG: Any,
        _s: Hashable,
        _t: Hashable,
        capacity: Any = "capacity",
        flow_func: Any = None,
        *,
        eps: float = 0,
        **options: Any,
    ) -> Any:
        graph = _original(flowG)
        check_limits(eps)
        _check_options(flow_func, options)
        cutoff, residual = options.get("cutoff"), options.get("residual")
        if name.startswith("minimum_cut"):
            cutoff = None  # a flow held to a cutoff shows no cut
        if residual is None and not is_tiny(graph, capacity):
            return answer(Question(graph, _s, _t, capacity, cutoff), eps if cutoff is None else 0)
        # Through a residual network: the caller may read its own afterwards.
        extras = {"cutoff": cutoff, "residual": residual, "backend": "networkx"}
        return getattr(nx, name)(graph, _s, _t, capacity, exact_flow_func, **extras)

    return serve


def _check_options(flow_func: Any, options: dict[str, Any]) -> None:
    if flow_func is None and options:
        raise nx.NetworkXError(f"set a flow_func explicitly to pass {', '.join(options)}")
    if not (flow_func is None or callable(flow_func)):
        raise nx.NetworkXError("flow_func has to be callable.")
    if flow_func is builtin.preflow_push and options.get("cutoff") is not None:
        raise nx.NetworkXError("cutoff should not be specified.")
    if unknown := options.keys() - {"cutoff", "residual", *_TUNING}:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


@_served
def maximum_flow_value(question: Question, eps: float) -> Any:
    return question.capacities.number(question.solve(eps).value)


@_served
def minimum_cut_value(question: Question, eps: float) -> Any:
    return question.capacities.number(question.solve(eps).upper_bound)


@_served
def maximum_flow(question: Question, eps: float) -> tuple[Any, dict[Hashable, Any]]:
    answer, names = question.solve(eps), question.names
    rows: list[dict[Hashable, Any]] = [{} for _ in names]
    tails, heads = question.tail.tolist(), question.head.tolist()
    ways = [(tails, heads, answer.flow)]
    if not question.directed:
        ways.append((heads, tails, 0 - answer.flow))
    for starts, ends, flow in ways:
        amounts = question.capacities.numbers(np.maximum(flow, 0))
        for u, v, amount in zip(starts, ends, amounts, strict=True):
            rows[u][names[v]] = amount
    return question.capacities.number(answer.value), dict(zip(names, rows, strict=True))


@_served
def minimum_cut(question: Question, eps: float) -> tuple[Any, tuple[set[Hashable], ...]]:
    answer = question.solve(eps)
    marks = answer.source_side, ~answer.source_side
    sides = tuple(set(compress(question.names, side.tolist())) for side in marks)
    return question.capacities.number(answer.upper_bound), sides


def gomory_hu_tree(G: Any, capacity: Any = "capacity", flow_func: Any = None) -> Any:
    _check_options(flow_func, {})
    return nx.gomory_hu_tree(_original(G), capacity, exact_flow_func, backend="networkx")
