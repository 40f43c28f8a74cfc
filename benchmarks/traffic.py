"""A generated city with a whole traffic matrix, and concurrent flow on it beside HiGHS."""

import argparse
import resource
from pathlib import Path

import numpy as np
from scipy import sparse, spatial

import mwuflow
from benchmarks.measure import best_time, print_table
from mwuflow.peers.linear_program import concurrent_optimum

TNTP = Path(__file__).parents[2] / "shared" / "data" / "tntp"


def city(nodes: int, zones: int, seed: int):
    """Two-way planar streets, and gravity-model trips between all zones (nodes 0..zones-1)."""
    rng = np.random.default_rng(seed)
    points = rng.random((nodes, 2))
    starts, head = spatial.Delaunay(points).vertex_neighbor_vertices
    tail = np.repeat(np.arange(nodes), np.diff(starts))
    cap = rng.choice([600.0, 1200.0, 1800.0, 3600.0], len(tail), p=[0.4, 0.3, 0.2, 0.1])
    cap[np.minimum(tail, head) < zones] *= 10  # the streets bind, not a zone's own connectors
    origin, destination = np.nonzero(~np.eye(zones, dtype=bool))
    size = rng.uniform(5, 15, zones)
    distance = np.linalg.norm(points[origin] - points[destination], axis=1)
    amount = size[origin] * size[destination] * np.exp(-2 * distance)
    trips = sparse.coo_array((amount, (origin, destination)), shape=(nodes, nodes))
    return mwuflow.Network.from_arrays(tail, head, cap), trips


def _beside_highs(network, demands) -> dict[str, float]:
    ours, result = best_time(lambda: mwuflow.concurrent_flow(network, demands))
    theirs, exact = best_time(lambda: concurrent_optimum(network, result.demands), 1)
    if not result.value * (1 - 1e-6) <= exact <= result.upper_bound * (1 + 1e-6):
        raise SystemExit(f"HiGHS finds {exact}, against {result}")
    return {
        "HiGHS, s": theirs,
        "eps 0.01, s": ours,
        "Speed-up": theirs / ours,
        "Rounds": result.rounds,
    }


def _problems():
    for trips in sorted(TNTP.glob("*_trips.tntp")):
        network = mwuflow.read(trips.with_name(trips.name.replace("trips", "net")))
        yield trips.name.split("_")[0], network, mwuflow.read_demands(trips, network)
    yield "city(600, 40)", *city(600, 40, 1)


def _large() -> None:
    network, trips = city(10_000, 500, 1)
    streets = sparse.csr_array((1 / network.capacity, (network.tail, network.head)))
    searches, _ = best_time(lambda: sparse.csgraph.dijkstra(streets, indices=np.arange(500)), 1)
    ours, result = best_time(lambda: mwuflow.concurrent_flow(network, trips), 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{result}: {ours:.1f} s, {ours / searches:.0f} times scipy's Dijkstra, {peak:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.traffic", description=__doc__)
    parser.add_argument("--large", action="store_true", help="city(10000, 500), beside Dijkstra")
    mwuflow.concurrent_flow(*city(2000, 5, 0))  # load the compiled kernels
    if parser.parse_args().large:
        _large()
    else:
        print_table((name, _beside_highs(*problem)) for name, *problem in _problems())
