"""What an answer says about each edge, as columns in input order."""

import math
from fractions import Fraction

import numpy as np

from mwuflow.arrays import Bools, Floats, Numbers
from mwuflow.maxflow.result import FlowResult, crossing, cut_sides
from mwuflow.network.network import Network
from mwuflow.tabular import directed_amounts, edge_ends


def forced_back(result: FlowResult) -> Bools:
    """The arcs whose lower bound comes back across the cut, and so counts against it."""
    network, (near, far) = result.network, cut_sides(result.side, result.node_in_cut)
    return (network.least_flow > 0) & ~near[network.tail] & ~far[network.head]


def edge_terms(network: Network) -> dict[str, Numbers]:
    terms = {"lower": network.lower, "cost": network.cost}
    return {name: column for name, column in terms.items() if column is not None}


def whole_table(result: FlowResult) -> dict[str, Numbers]:
    table, helps = edge_table(result), np.full(result.network.edge_count, None)
    if result.ties:
        helps = result.ties.helping_edges.astype(np.int8)
    return (
        edge_ends(result.network)
        | table
        | directed_amounts(result.network, result.flow)
        | {"helps_alone": helps}
    )


def edge_table(result: FlowResult) -> dict[str, Numbers]:
    network = result.network
    in_cut = np.zeros(network.edge_count, np.int8)
    in_cut[crossing(network, result.side, result.node_in_cut)[0]] = 1
    if network.lower is not None:
        in_cut[forced_back(result)] = -1
    capacity = np.where(result.flow < 0, network.reverse_capacity, network.capacity)
    return {
        "capacity": capacity,
        "flow": result.flow,
        "utilisation": _utilisation(result.flow, capacity),
        "in_cut": in_cut,
        **edge_terms(network),
    }


def _utilisation(flow: Numbers, capacity: Numbers) -> Floats:
    share = np.zeros(len(flow))
    used = (flow != 0) & (capacity != math.inf)
    amounts, limits = np.abs(flow[used]), capacity[used]
    if limits.dtype == object and amounts.dtype.kind == "f":  # such a limit may not fit a float
        amounts = np.array(list(map(Fraction, amounts.tolist())))
    share[used] = amounts / limits
    return share
