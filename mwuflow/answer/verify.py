"""Recheck an answer from the network alone. Imports no solver and trusts nothing in the result."""

import math
from dataclasses import replace

import numpy as np

from mwuflow.answer.concurrent import ConcurrentResult
from mwuflow.answer.result import FlowResult
from mwuflow.answer.verify_concurrent import verify_concurrent
from mwuflow.arrays import Bools, Number, Numbers
from mwuflow.errors import CertificateError
from mwuflow.network.network import Network
from mwuflow.network.numbers import EXACT_IN_FLOAT, join, total

TOLERANCE = 1e-9  # of the value, for flows in floating point; integer flows get none


def verify(result: FlowResult | ConcurrentResult) -> None:
    """Raise CertificateError at the first claim of `result` that does not hold."""
    if isinstance(result, ConcurrentResult):
        return verify_concurrent(result)
    network, flow, side = result.network, result.flow, result.source_side
    if flow.shape != (network.edge_count,) or side.shape != (network.node_count,):
        raise CertificateError("the answer has another number of edges or nodes than the graph")
    sources, sinks = (_marked(network, names) for names in (result.sources, result.sinks))
    network = network.between(np.flatnonzero(sources), np.flatnonzero(sinks))
    result = replace(result, network=network)
    if not 0 <= result.value < math.inf:
        raise CertificateError(f"the value {result.value} is not an amount")
    exact_integers = network.integral and result.eps == 0
    if exact_integers and flow.dtype.kind == "f":
        raise CertificateError("an exact flow in a network of integers must be in integers")
    slack = TOLERANCE * result.value if flow.dtype.kind == "f" else 0
    _check_capacities(network, flow)
    _check_conservation(result, sources, sinks, slack)
    _check_node_capacities(network, flow)
    _check_cut(result, sources, sinks)
    if result.converged and result.gap > result.eps + (TOLERANCE if slack else 0):
        raise CertificateError(f"the gap is {result.gap:.3g}, not within eps = {result.eps}")


def _marked(network: Network, names: tuple[object, ...]) -> Bools:
    marks = np.zeros(network.node_count, bool)
    for name in names:
        index = network.nodes.find(name)
        if index is None:
            raise CertificateError(f"the terminal {name!r} is not in the graph")
        marks[index] = True
    return marks


def _check_capacities(network: Network, flow: Numbers) -> None:
    cap, back = network.capacity, network.reverse_capacity
    size = np.abs(flow)
    if cap.dtype.kind != flow.dtype.kind and size.max(initial=0) >= EXACT_IN_FLOAT:
        flow = flow.astype(object)  # numpy would compare them as floats
    within = (flow <= cap) & (flow >= -back) & (size < math.inf)
    if not within.all():
        edge = int(np.argmin(within))
        tail, head = network.edge_ends(edge)
        raise CertificateError(
            f"the edge from {tail!r} to {head!r} carries {flow[edge]}, "
            f"outside its capacity of {cap[edge]} forwards and {back[edge]} backwards"
        )


def _check_conservation(result: FlowResult, sources: Bools, sinks: Bools, slack: Number) -> None:
    network = result.network
    inflow = net_inflow(network, result.flow)
    imbalance = np.where(sources | sinks, 0, np.abs(inflow))
    if not total(imbalance) <= slack:
        node = int(np.argmax(imbalance))
        raise CertificateError(
            f"flow is not conserved at {network.nodes[node]!r}: its net inflow is {inflow[node]}"
        )
    if not abs((arrived := total(inflow[sinks])) - result.value) <= slack:
        raise CertificateError(f"the value is {result.value}, but {arrived} reaches the sink")


def net_inflow(network: Network, flow: Numbers) -> Numbers:
    if flow.dtype.kind == "i" and total(np.abs(flow)) >= 2**63:
        flow = flow.astype(object)
    inflow = np.zeros(network.node_count, flow.dtype)
    np.add.at(inflow, network.head, flow)
    np.subtract.at(inflow, network.tail, flow)
    return inflow


def _check_node_capacities(network: Network, flow: Numbers) -> None:
    if network.node_capacity is None:
        return
    rounded = flow.dtype.kind == "f"
    amounts = np.abs(flow).astype(float if rounded else object)
    for way, forwards, backwards in (
        ("enters", network.head, network.tail),
        ("leaves", network.tail, network.head),
    ):
        through = np.zeros(network.node_count, amounts.dtype)
        np.add.at(through, np.where(flow > 0, forwards, backwards), amounts)
        over = (through * (1 - TOLERANCE) if rounded else through) > network.node_capacity
        if over.any():
            node = int(over.argmax())
            raise CertificateError(
                f"{through[node]} {way} the node {network.nodes[node]!r}, "
                f"whose capacity is {network.node_capacity[node]}"
            )


def _check_cut(result: FlowResult, sources: Bools, sinks: Bools) -> None:
    network, side, in_cut = result.network, result.source_side, result.node_in_cut
    if in_cut is not None and (network.node_capacity is None or in_cut.shape != side.shape):
        raise CertificateError("the cut has nodes in it that have no capacity in the graph")
    misplaced = (sources & ~side) | (sinks & side)
    if misplaced.any():
        name = network.nodes[int(np.argmax(misplaced))]
        raise CertificateError(f"the cut does not separate the terminals: {name!r} is misplaced")
    removed = np.zeros_like(side) if in_cut is None else in_cut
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
