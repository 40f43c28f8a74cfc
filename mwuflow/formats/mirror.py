"""A matrix as an undirected graph, in which (u, v) and (v, u) are one edge."""

import numpy as np

from mwuflow.arrays import Bools, Numbers
from mwuflow.formats.node_ids import pair_codes
from mwuflow.network.network import Network


def mirror_images(network: Network, capacity: Numbers) -> Bools:
    """The entries that only repeat another. The matrix is symmetric, or holds each pair once."""
    tail, head = network.tail, network.head
    pairs, pair = np.unique(pair_codes(tail, head), return_inverse=True)
    sums, below = np.zeros((2, len(pairs)), np.result_type(capacity, np.int64)), tail > head
    np.add.at(sums, (below.astype(int), pair), np.where(tail == head, 0, capacity))
    if not (differs := sums[0] != sums[1]).any():
        return below
    if not (twice := (sums != 0).all(axis=0)).any():
        return np.zeros_like(below)
    edge = int((differs & twice if (differs & twice).any() else differs)[pair].argmax())
    here, back = sums[:: -1 if below[edge] else 1, pair[edge]]
    raise network.edge_error(
        edge,
        f"has {here} but the way back has {back}, so the matrix is not undirected: "
        "correct it, keep one triangle, or use --directed",
    )
