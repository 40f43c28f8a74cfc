"""Recheck an answer from the network alone. Imports no solver and trusts nothing in the result."""

import math
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from mwuflow.arrays import Bools, Ints, Number, Numbers
from mwuflow.claims import TOLERANCE, check_array, check_bounds, fit
from mwuflow.errors import CertificateError
from mwuflow.maxflow.result import FlowResult, Stage
from mwuflow.maxflow.verify_cost import verify_cost
from mwuflow.network.ends import Ends
from mwuflow.network.network import Network
from mwuflow.network.numbers import EXACT_IN_FLOAT, join, less, net_sums, total

_WHOLE_FROM = 2**50  # from this value up, floats cannot show that not one unit is missing


def verify_flow(result: FlowResult) -> None:
    network = result.network
    flow = _amounts(check_array(result.flow, "flow", "iufO", network.edge_count, "edges"))
    side = result.source_side
    side = side.ravel() if type(side) is np.ndarray and side.shape == network.shape else side
    check_array(side, "source_side", "b", network.node_count, "nodes")
    sources = _marked(network, result.sources, result.supply, "supply")
    sinks = _marked(network, result.sinks, result.demand, "demand")
    ends = Ends(np.flatnonzero(sources), np.flatnonzero(sinks), result.supply, result.demand)
    network, rounded = ends.seen_in(network), flow.dtype.kind == "f"
    bounds = check_bounds(result, rounded, may_be_negative=network.lower is not None)
    with bounds as (value, upper), np.errstate(all="ignore"):
        result = replace(
            result, network=network, flow=flow, source_side=side, value=value, upper_bound=upper
        )
        _check_capacities(network, flow)
        integral = network.integral and ends.integral
        slack = _slack(result, integral) if rounded else 0
        supplied, delivered = _check_conservation(result, sources, sinks, slack)
        passed = _check_node_capacities(network, flow, supplied, delivered, slack)
        _check_cut(result, sources, sinks, integral)
        verify_cost(result, (sources, sinks), (supplied, delivered, passed), slack)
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


def _slack(result: FlowResult, integral: bool) -> float:
    """What rounding may leave unbalanced in all. In a network of integers, never a whole unit."""
    size = abs(result.value)
    if not integral:
        return TOLERANCE * min(size, 1e308)
    if (result.eps == 0 and result.converged) or size >= _WHOLE_FROM:
        raise CertificateError("so exact a flow in a network of integers must be in integers")
    return min(TOLERANCE * size, 0.1)


def _marked(network: Network, names: Any, amounts: Any, role: str) -> Bools:
    marks = np.zeros(network.node_count, bool)
    for name in names:
        index = network.nodes.find(name)
        if index is None:
            raise CertificateError(f"the terminal {name!r} is not in the graph")
        marks[index] = True
    if amounts is None:
        if not marks.any():
            raise CertificateError("an answer needs a source and a sink")
    elif not (
        (check_array(amounts, role, "ifO", len(marks), "nodes") >= 0) & (amounts < math.inf)
    ).all():
        raise CertificateError(f"a {role} is negative or not finite")
    return marks


def _comparable(amounts: Numbers, limits: Numbers) -> Numbers:
    """numpy would compare integers with floats as floats."""
    mixed = amounts.dtype.kind != limits.dtype.kind
    return (
        amounts.astype(object) if mixed and (np.abs(amounts) >= EXACT_IN_FLOAT).any() else amounts
    )


def _check_capacities(network: Network, flow: Numbers) -> None:
    cap, back, least = network.capacity, network.reverse_capacity, network.least_flow
    within = (
        (_comparable(flow, cap) <= cap)
        & (_comparable(flow, least) >= least)
        & (np.abs(flow) < math.inf)
    )
    if not within.all():
        edge = int(np.argmin(within))
        tail, head = network.edge_ends(edge)
        raise CertificateError(
            f"the edge from {tail!r} to {head!r} carries {flow[edge]}, "
            f"outside its capacity of {cap[edge]} forwards and {back[edge]} backwards"
            + (f", or below its lower bound of {least[edge]}" if least[edge] > 0 else "")
        )


def _check_conservation(
    result: FlowResult, sources: Bools, sinks: Bools, slack: Number
) -> tuple[Numbers, Numbers]:
    """Returns what each node supplies, and what it takes."""
    network, n, used = result.network, result.network.node_count, np.flatnonzero(result.flow)
    flow, head, tail = result.flow[used], network.head[used], network.tail[used]
    inflow = net_sums(flow, n, head, tail)
    none = np.zeros_like(inflow)
    supply, demand = (none if x is None else x for x in (result.supply, result.demand))
    if result.delivery is None:
        delivered = np.where(sinks, inflow, none)
        # The sinks as one node, so that their sum is exact too.
        arrived = net_sums(flow, 2, sinks[head].view(np.int8), sinks[tail].view(np.int8)).item(1)
    else:
        delivered = _amounts(check_array(result.delivery, "delivery", "iufO", n, "nodes"))
        if (delivered.dtype.kind == "f") != (flow.dtype.kind == "f") or np.abs(
            delivered
        ).max() == math.inf:
            raise CertificateError("what is delivered is not of the flow's kind of number")
        if not (
            fine := sinks | ((delivered >= 0) & (_comparable(delivered, demand) <= demand))
        ).all():
            node = int(fine.argmin())
            raise CertificateError(
                f"{network.nodes[node]!r} takes {delivered[node]}, outside its demand"
            )
        arrived = total(delivered)
    supplied = delivered - inflow
    imbalance = np.where(sources, 0, np.maximum(np.maximum(-supplied, 0), -less(supply, supplied)))
    local = _rounding_in_cycles(network, flow, head, tail)
    imbalance = np.maximum(imbalance - local, 0) if local.any() else imbalance
    if not total(imbalance) <= slack:
        node = int(np.argmax(imbalance))
        raise CertificateError(
            f"flow is not conserved at {network.nodes[node]!r}: its net inflow is {inflow[node]}"
        )
    value, slack = result.value, slack + float(local[sinks].sum()) if local.any() else slack
    if not (arrived == value or (slack and arrived - slack <= value <= arrived + slack)):
        raise CertificateError(f"the value is {value}, but {arrived} reaches the sink")
    return np.where(sources | (supply > 0), supplied, none), delivered


def _rounding_in_cycles(network: Network, flow: Numbers, head: Ints, tail: Ints) -> Numbers:
    """For each node. Bounds and gains drive flow round cycles, however small the value is."""
    driven = network.lower is not None or (network.cost is not None and (network.cost < 0).any())
    if not driven or flow.dtype.kind != "f":
        return np.zeros(1)
    return np.bincount(np.r_[head, tail], np.tile(1e-13 * np.abs(flow), 2), network.node_count)


def _check_node_capacities(
    network: Network, flow: Numbers, supplied: Numbers, delivered: Numbers, slack: Number
) -> Numbers:
    """Returns what passes each node."""
    if (limits := network.node_capacity) is None:
        return supplied
    for way, forwards, backwards, own in (
        ("enters", network.head, network.tail, supplied),
        ("leaves", network.tail, network.head, delivered),
    ):
        through = net_sums(np.abs(flow), len(limits), np.where(flow > 0, forwards, backwards))
        through = through + (own if network.lower is not None else np.maximum(own, 0))
        over = np.flatnonzero(_comparable(through, limits) > limits)
        for node, amount, limit in zip(over, through[over].tolist(), limits[over].tolist()):  # noqa: B905
            if through.dtype.kind != "f" or amount - limit > max(
                1e-13 * limit, min(TOLERANCE * limit, slack / len(over))
            ):
                raise CertificateError(
                    f"{amount} {way} the node {network.nodes[node]!r}, whose capacity is {limit}"
                )
    return through


def _check_cut(result: FlowResult, sources: Bools, sinks: Bools, integral: bool) -> None:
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
    if network.lower is not None:
        amounts.append(-network.lower[~near[network.tail] & ~far[network.head]])
    amounts += [
        x[lost] for x, lost in ((result.supply, far), (result.demand, near)) if x is not None
    ]
    capacity = total(join(amounts), integral)
    if capacity != result.upper_bound:
        raise CertificateError(
            f"the upper bound is {result.upper_bound}, but the cut's capacity is {capacity}"
        )
