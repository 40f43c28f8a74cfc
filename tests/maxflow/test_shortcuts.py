import numpy as np

import mwuflow
from benchmarks.families import FAMILIES, as_network


def test_roomy_edges_are_contracted():
    made = FAMILIES["frames_wide"](100_000, 4)
    result = mwuflow.max_flow(as_network(made), made.source, made.sink, eps=1e-4)
    mwuflow.verify(result)
    assert result.converged and result.rounds <= 3


def test_two_single_nodes_are_served_by_a_corridor():
    made = FAMILIES["pair"](300_000, 4)
    result = mwuflow.max_flow(as_network(made), made.source, made.sink)
    mwuflow.verify(result)
    assert result.converged and np.count_nonzero(result.flow) < 0.4 * len(result.flow)


def test_a_bottleneck_outside_every_corridor_is_still_found():
    """Roomy terminals, so that the minimum cut runs across the whole grid."""
    made = FAMILIES["pair"](60_000, 4)
    side = round(made.nodes**0.5)
    cap = np.where(np.abs(made.tail // side - side // 2) < 2, 1, made.cap)
    network = mwuflow.Network.from_arrays(made.tail, made.head, cap, cap)
    result = mwuflow.max_flow(network, made.source, made.sink)
    mwuflow.verify(result)
    assert result.value <= mwuflow.max_flow(network, made.source, made.sink, eps=0).value
    assert result.converged and not result.finished_exactly
