"""What Hedge played in a round, and what came of it, on the user's own edges and nodes."""

from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Floats, frozen
from mwuflow.errors import InputError
from mwuflow.network.network import Network
from mwuflow.network.problem import Reduction
from mwuflow.watch import Progress

MOST_NUMBERS = 200_000_000  # in all rounds


class Seen(NamedTuple):
    """On a problem's edges and nodes."""

    weights: Floats
    flow: Floats
    potentials: Floats


class TracedRound(Progress):
    """With `trace=True`, a round also shows the method at work."""

    weights: Floats  # for each edge: its share of the weight that Hedge played
    flow: Floats  # the oracle's last answer to those weights, which may overload edges
    potentials: Floats  # for each node: 1 at the sources, and 0 at the sinks
    congestion: Floats  # for each edge: the flow over the capacity, so above 1 is an overload


def traced(network: Network, reduction: Reduction, progress: Progress, seen: Seen) -> TracedRound:
    if progress.rounds * (3 * network.edge_count + network.node_count) > MOST_NUMBERS:
        cause = f"the trace would hold over {MOST_NUMBERS:,} numbers"
        raise InputError(f"{cause}: use a smaller graph or a larger eps, or leave it out")
    flow = reduction.edge_flow(seen.flow)
    cap, back = (
        np.minimum(x, 1e308).astype(float) for x in (network.capacity, network.reverse_capacity)
    )
    # Flow against an arc is all overload, and is measured by the arc's own capacity.
    limit = np.where(flow < 0, back, cap)
    width = np.where(limit > 0, limit, np.maximum(cap, back))
    arrays: dict[str, Any] = {
        "weights": reduction.edge_weights(seen.weights / seen.weights.sum(), seen.flow),
        "flow": flow,
        "potentials": seen.potentials[: network.node_count],
        "congestion": np.abs(flow) / np.where(width > 0, width, np.inf)
        + ((limit == 0) & (flow != 0)),
    }
    entry = TracedRound(*progress)
    vars(entry).update({name: frozen(array) for name, array in arrays.items()})
    return entry
