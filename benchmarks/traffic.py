"""A generated city with a whole traffic matrix, and growth and upgrades beside HiGHS and PDLP."""

import argparse
import resource
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse, spatial

import mwuflow
from benchmarks.measure import best_time, print_table
from benchmarks.pdlp import by_pdlp
from mwuflow.peers.linear_program import concurrent_program, upgrade_program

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


def _beside_peers(network, demands, limit: float):
    """A peer counts at the loosest setting whose answer is as good as asked, or else at `limit`."""
    exact = mwuflow.concurrent_flow(network, demands, eps=0)
    ones, target = np.ones(network.edge_count), 1.5 * exact.value
    growth = concurrent_program(network, exact.demands)
    upgrade = upgrade_program(network, exact.demands, ones, target)
    highs = {id(p): best_time(partial(p.by_highs, limit), 1)[0] for p in (growth, upgrade)}
    for job, program, accuracy, solve in [
        ("1%", growth, 0.01, partial(mwuflow.concurrent_flow, crossover=False)),
        ("exact", growth, 1e-6, partial(mwuflow.concurrent_flow, eps=0)),
        ("upgrade", upgrade, 0.01, partial(mwuflow.upgrade, target=target)),
    ]:
        ours, result = best_time(partial(solve, network, demands=demands), 2)
        mwuflow.verify(result)
        truth, pdlp = getattr(result, "cost", exact.value), limit
        accuracy = 1e-6 if job == "upgrade" and result.exact else accuracy
        for setting in accuracy * 0.1 ** np.arange(4):
            taken, found = best_time(partial(by_pdlp, program, setting, limit), 1)
            if found is None or abs(found - truth) <= accuracy * truth:
                pdlp = limit if found is None else taken
                break
        times = {"HiGHS, s": highs[id(program)], "PDLP, s": pdlp}
        yield job, times | {"mwuflow, s": ours, "Speed-up": min(times.values()) / ours}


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
    parser.add_argument("--limit", type=float, default=120, help="seconds for each peer")
    args = parser.parse_args()
    mwuflow.concurrent_flow(*city(2000, 5, 0))  # load the compiled kernels
    if args.large:
        _large()
    else:
        print_table(
            (f"{name}, {job}", row)
            for name, *problem in _problems()
            for job, row in _beside_peers(*problem, args.limit)
        )
