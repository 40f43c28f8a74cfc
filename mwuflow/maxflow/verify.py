"""Recheck an answer from the network alone. Imports no solver and trusts nothing in the result."""

import math
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from mwuflow.arrays import Bools, Number, Numbers
from mwuflow.claims import TOLERANCE, check_array, check_bounds, fit
from mwuflow.errors import CertificateError
from mwuflow.maxflow.result import FlowResult, Stage
from mwuflow.network.network import Network
from mwuflow.network.numbers import EXACT_IN_FLOAT, join, net_sums, total

_WHOLE_FROM = 2**50  # from this value up, floats cannot show that not one unit is missing


def verify_flow(result: FlowResult) -> None:
    network = result.network
    flow = _amounts(check_array(result.flow, "flow", "iufO", network.edge_count, "edges"))
    check_array(result.source_side, "source_side", "b", network.node_count, "nodes")
    sources, sinks = (_marked(network, names) for names in (result.sources, result.sinks))
    network = network.between(np.flatnonzero(sources), np.flatnonzero(sinks))
    rounded = flow.dtype.kind == "f"
    with check_bounds(result, rounded) as (value, upper), np.errstate(all="ignore"):
        result = replace(result, network=network, flow=flow, value=value, upper_bound=upper)
        _check_capacities(network, flow)
        slack = _slack(result) if rounded else 0
        _check_conservation(result, sources, sinks, slack)
        _check_node_capacities(network, flow, slack)
        _check_cut(result, sources, sinks)
    if result.finished_exactly and result.converged and result.gap > TOLERANCE * rounded:
        raise CertificateError("it says that it finished exactly, but its bounds do not meet")
    if result.solved_by not in (None, *get_args(Stage)):
        raise CertificateError(f"there is no stage {result.solved_by!r}")
    if result.boosted and not (
        result.boosted.rounds == result.rounds and fit(result.boosted, value, upper)
    ):
        raise CertificateError("what it says of boosting contradicts the answer")


def _amounts(flow: Numbers) -> Numbers:
    """As float64, int64 that no sum can wrap, or Python integers."""
    if flow.dtype.kind == "f":
        return flow.astype(np.float64, copy=False)
    if flow.dtype.kind == "O" and not set(map(type, flow.tolist())) <= {int}:
        raise CertificateError("the flow holds something that is neither an integer nor a float")
    largest = max(int(flow.max(initial=0)), -int(flow.min(initial=0)))
    fits = largest < 2**62 and (largest * len(flow) < 2**62 or total(np.abs(flow)) < 2**62)
    return flow.astype(np.int64 if fits else object, copy=False)


def _slack(result: FlowResult) -> float:
    """What rounding may leave unbalanced in all. In a network of integers, never a whole unit."""
    if not result.network.integral:
        return TOLERANCE * min(result.value, 1e308)
    if (result.eps == 0 and result.converged) or result.value >= _WHOLE_FROM:
        raise CertificateError("so exact a flow in a network of integers must be in integers")
    return min(TOLERANCE * result.value, 0.1)


def _marked(network: Network, names: Any) -> Bools:
    marks = np.zeros(network.node_count, bool)
    for name in names:
        index = network.nodes.find(name)
        if index is None:
            raise CertificateError(f"the terminal {name!r} is not in the graph")
        marks[index] = True
    if not marks.any():
        raise CertificateError("an answer needs a source and a sink")
    return marks


def _comparable(amounts: Numbers, limits: Numbers) -> Numbers:
    """numpy would compare integers with floats as floats."""
    mixed = amounts.dtype.kind != limits.dtype.kind
    return (
        amounts.astype(object) if mixed and (np.abs(amounts) >= EXACT_IN_FLOAT).any() else amounts
    )


def _check_capacities(network: Network, flow: Numbers) -> None:
    cap, back = network.capacity, network.reverse_capacity
    flow = _comparable(flow, cap)
    within = (flow <= cap) & (flow >= -back) & (np.abs(flow) < math.inf)
    if not within.all():
        edge = int(np.argmin(within))
        tail, head = network.edge_ends(edge)
        raise CertificateError(
            f"the edge from {tail!r} to {head!r} carries {flow[edge]}, "
            f"outside its capacity of {cap[edge]} forwards and {back[edge]} backwards"
        )


def _check_conservation(result: FlowResult, sources: Bools, sinks: Bools, slack: Number) -> None:
    network, n = result.network, result.network.node_count
    used = np.flatnonzero(result.flow)
    place = np.where(sinks, n, np.arange(n))  # the sinks share one, so that their sum is exact too
    ends = place[network.head[used]], place[network.tail[used]]
    inflow = net_sums(result.flow[used], n + 1, *ends)
    imbalance = np.where(sources, 0, np.abs(inflow[:n]))
    if not total(imbalance) <= slack:
        node = int(np.argmax(imbalance))
        raise CertificateError(
            f"flow is not conserved at {network.nodes[node]!r}: its net inflow is {inflow[node]}"
        )
    arrived, value = inflow[n:].tolist()[0], result.value
    if not (arrived == value or (slack and arrived - slack <= value <= arrived + slack)):
        raise CertificateError(f"the value is {value}, but {arrived} reaches the sink")


def _check_node_capacities(network: Network, flow: Numbers, slack: Number) -> None:
    if (limits := network.node_capacity) is None:
        return
    for way, forwards, backwards in (
        ("enters", network.head, network.tail),
        ("leaves", network.tail, network.head),
    ):
        through = net_sums(np.abs(flow), len(limits), np.where(flow > 0, forwards, backwards))
        over = np.flatnonzero(_comparable(through, limits) > limits)
        for node, amount, limit in zip(over, through[over].tolist(), limits[over].tolist()):  # noqa: B905
            if not slack or amount - limit > min(TOLERANCE * limit, slack / len(over)):
                raise CertificateError(
                    f"{amount} {way} the node {network.nodes[node]!r}, whose capacity is {limit}"
                )


def _check_cut(result: FlowResult, sources: Bools, sinks: Bools) -> None:
    network, side, removed = result.network, result.source_side, result.node_in_cut
    if removed is None:
        removed = np.zeros_like(side)
    elif network.node_capacity is None:
        raise CertificateError("the cut has nodes in it that have no capacity in the graph")
    check_array(removed, "node_in_cut", "b", network.node_count, "nodes")
    misplaced = (sources & ~side) | (sinks & side)
    if misplaced.any():
        name = network.nodes[int(np.argmax(misplaced))]
        raise CertificateError(f"the cut does not separate the terminals: {name!r} is misplaced")
    near, far = side & ~removed, ~side & ~removed
    amounts = [
        network.capacity[near[network.tail] & far[network.head]],
        network.reverse_capacity[far[network.tail] & near[network.head]],
    ]
    if network.node_capacity is not None:
        amounts.append(network.node_capacity[removed])
    capacity = total(join(amounts), network.integral)
    if capacity != result.upper_bound:
        raise CertificateError(
            f"the upper bound is {result.upper_bound}, but the cut's capacity is {capacity}"
        )
