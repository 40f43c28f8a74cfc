"""What an answer says about each edge, as columns in input order."""

import math
from fractions import Fraction

import numpy as np

from mwuflow.arrays import Bools, Floats, Numbers
from mwuflow.maxflow.result import FlowResult, crossing
from mwuflow.multicommodity.result import ConcurrentResult
from mwuflow.network.network import Network

LOAD_COLUMNS = "load", "utilisation", "price"


def node_names(network: Network) -> Numbers:
    """Every node's name as text, in an array that node indices can index."""
    return np.array(list(map(str, network.nodes.names)), object)


def cut_sides(result: FlowResult) -> tuple[Bools, Bools]:
    """The nodes on the source side and on the sink side. A node of the cut is on neither."""
    outside = True if result.node_in_cut is None else ~result.node_in_cut
    return result.side & outside, ~result.side & outside


def forced_back(result: FlowResult) -> Bools:
    """The arcs whose lower bound comes back across the cut, and so counts against it."""
    network, (near, far) = result.network, cut_sides(result)
    return (network.least_flow > 0) & ~near[network.tail] & ~far[network.head]


def edge_terms(network: Network) -> dict[str, Numbers]:
    terms = {"lower": network.lower, "cost": network.cost}
    return {name: column for name, column in terms.items() if column is not None}


def edge_table(result: FlowResult) -> dict[str, Numbers]:
    network = result.network
    names = node_names(network)
    in_cut = np.zeros(network.edge_count, np.int8)
    in_cut[crossing(network, result.side, result.node_in_cut)[0]] = 1
    if network.lower is not None:
        in_cut[forced_back(result)] = -1
    capacity = np.where(result.flow < 0, network.reverse_capacity, network.capacity)
    return {
        "tail": names[network.tail],
        "head": names[network.head],
        "capacity": capacity,
        "flow": result.flow,
        "utilisation": _utilisation(result.flow, capacity),
        "in_cut": in_cut,
        **edge_terms(network),
    }


def load_table(result: ConcurrentResult) -> dict[str, Numbers]:
    """Where each direction has a capacity of its own, the reverse one has columns of its own."""
    network, names = result.network, node_names(result.network)
    per_lane = {"capacity": result.lanes.capacity}
    per_lane |= {name: getattr(result, f"lane_{name}") for name in LOAD_COLUMNS}
    columns = {"tail": names[network.tail], "head": names[network.head]}
    columns |= {name: lanes[::2] for name, lanes in per_lane.items()}
    if result.lanes.capacity[1::2].any():
        columns |= {f"reverse_{name}": lanes[1::2] for name, lanes in per_lane.items()}
    return columns


def _utilisation(flow: Numbers, capacity: Numbers) -> Floats:
    share = np.zeros(len(flow))
    used = (flow != 0) & (capacity != math.inf)
    amounts, limits = np.abs(flow[used]), capacity[used]
    if limits.dtype == object and amounts.dtype.kind == "f":  # such a limit may not fit a float
        amounts = np.array(list(map(Fraction, amounts.tolist())))
    share[used] = amounts / limits
    return share
