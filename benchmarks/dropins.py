"""Time the drop-ins against networkx and scipy: python -m benchmarks.dropins [EDGES ...]"""

import gc
import math
import random
import sys
import timeit
from functools import partial

import networkx as nx
from scipy.sparse import csgraph

import mwuflow
from benchmarks.measure import best_time
from mwuflow.compiled.kernel import Interpreter

ROUTES = {"backend": {"backend": "mwuflow"}, "flow_func": {"flow_func": mwuflow.flow_func}}


def grid(edges):
    side = max(2, round(math.sqrt(edges / 2) + 0.5))
    return nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side))


def random_directed(edges):
    return nx.gnm_random_graph(max(6, edges // 5), edges, seed=1, directed=True)


def seconds(graph, repeat, **route):
    """The best of several calls, and the value."""
    solve, values = partial(nx.maximum_flow_value, graph, 0, len(graph) - 1, **route), []
    return min(
        timeit.repeat(lambda: values.append(solve()), gc.enable, number=1, repeat=repeat)
    ), values[0]


def csgraph_flow(*question):
    return mwuflow.csgraph.maximum_flow(*question).flow


def main(sizes):
    Interpreter.seconds_left = 0  # time the compiled code, which a long process ends up with
    rng = random.Random(1)
    for edges in sizes:
        for family in (grid, random_directed):
            graph = family(edges)
            for *_, attributes in graph.edges(data=True):
                attributes["capacity"] = rng.randint(1, 100)
            repeat = max(1, min(50, 10_000 // edges))
            theirs, expected = seconds(graph, repeat)
            line = f"{family.__name__:16}{graph.size():7} edges  networkx {theirs * 1e3:8.2f} ms"
            for name, route in ROUTES.items():
                ours, value = seconds(graph, repeat + 2, **route)
                assert value == expected
                line += f"  {name} {ours * 1e3:7.2f} ms ({theirs / ours:.2f}x)"
            matrix = nx.to_scipy_sparse_array(graph, weight="capacity", dtype="int32")
            theirs, ours, with_flow = (
                best_time(partial(solve, matrix, 0, len(graph) - 1), repeat + 2)[0]
                for solve in (csgraph.maximum_flow, mwuflow.csgraph.maximum_flow, csgraph_flow)
            )
            line += f"  scipy {theirs * 1e3:7.2f} ms, csgraph {theirs / ours:.2f}x"
            print(f"{line}, with its flow {theirs / with_flow:.2f}x", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [10, 100, 1000, 10_000, 100_000])
