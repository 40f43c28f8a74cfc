"""Costs beside OR-Tools; grids and solving again beside PyMaxflow; cuts beside networkx."""

import argparse
from itertools import combinations

import numpy as np

import mwuflow
from benchmarks.families import FAMILIES, Problem
from benchmarks.measure import MOST_RATIO, best_time, print_table, time_rival
from benchmarks.roads import FOLDER
from benchmarks.size import peak_bytes


def _roads(edges: int, rng) -> Problem:
    """The first streets of a real road graph, with a depot or a shop at one node in a hundred."""
    roads = mwuflow.read(FOLDER / "road-FLA.gr.xz")
    last = np.maximum(roads.tail, roads.head)
    n = int(np.sort(last)[edges])
    tail, head = roads.tail[last < n], roads.head[last < n]
    cap, ends = rng.integers(10, 100, len(tail)), rng.choice(n, (2, n // 200), replace=False)
    amounts = rng.integers(1, 50, ends.size)
    tail = np.r_[tail, np.full(ends.shape[1], n), ends[1]]
    head = np.r_[head, ends[0], np.full(ends.shape[1], n + 1)]
    return Problem(n + 2, tail, head, np.r_[cap, amounts], np.r_[cap, 0 * amounts], n, n + 1)


def _assignment(edges: int, rng) -> Problem:
    n = edges // 10
    node = np.arange(n)
    tail = np.r_[np.repeat(node, 8), np.full(n, 2 * n), n + node]
    head = np.r_[n + rng.integers(0, n, 8 * n), node, np.full(n, 2 * n + 1)]
    return Problem(2 * n + 2, tail, head, 1 + 0 * tail, 0 * tail, 2 * n, 2 * n + 1)


COSTED = {
    "roads": _roads,
    "grid": lambda edges, _: FAMILIES["grid2d"](edges, 1),
    "assignment": _assignment,
}


def cost_row(problem: Problem, cost: np.ndarray, runs: int) -> dict:
    from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

    n, tail, head, cap, back, source, sink = problem
    both = back > 0
    arcs = [np.r_[a, b[both]] for a, b in [(tail, head), (head, tail), (cap, back), (cost, cost)]]

    def theirs():
        solver = SimpleMinCostFlow()
        solver.add_arcs_with_capacity_and_unit_cost(*arcs)
        solver.set_node_supply(source, int(cap.sum()))
        solver.set_node_supply(sink, -int(cap.sum()))
        solver.solve_max_flow_with_min_cost()
        return solver.optimal_cost()

    def ours():
        network = mwuflow.Network.from_arrays(tail, head, cap, back, node_count=n)
        return mwuflow.max_flow(network, source, sink, cost=cost)

    seconds, result = best_time(ours, runs)
    mwuflow.verify(result)
    taken, least = time_rival(theirs, runs, min(MOST_RATIO * seconds, max(30, 1.5 * seconds)))
    assert least in (None, result.cost)
    return {
        "OR-Tools, s": taken,
        "Stopped": "yes" * (least is None),
        "mwuflow, s": seconds,
        "Speed-up": taken / seconds,
    }


def costs(sizes: list[int]):
    cost_row(_assignment(50_000, np.random.default_rng(0)), np.ones(50_000, int), 1)
    for edges in sizes:
        for name, make in COSTED.items():
            problem = make(edges, rng := np.random.default_rng(202))
            cost = rng.integers(1, 1000, len(problem.tail))
            yield f"{name}, {edges:,}", cost_row(problem, cost, 2 if edges < 300_000 else 1)


def photograph():
    import maxflow
    from skimage import color, data

    image = color.rgb2gray(data.coffee()) * 255
    scribble = np.zeros(image.shape, bool)
    scribble[330:334, 500:560] = True

    def likeness(a, b):
        return np.ceil(40 * np.exp(-((a - b) ** 2) / 200)).astype(int)

    def terms(strength):
        return (np.rint(strength * np.abs(image - mean)).astype(int) for mean in (60, 150))

    def theirs(supply, demand):
        graph = maxflow.Graph[int]()
        nodes = graph.add_grid_nodes(image.shape)
        for axis, (row, column) in enumerate([(2, 1), (1, 2)]):
            structure = np.zeros((3, 3))
            structure[row, column] = 1
            weights = likeness(image, np.roll(image, -1, axis))
            graph.add_grid_edges(nodes, weights, structure, symmetric=True)
        graph.add_grid_tedges(nodes, supply, demand)
        value = graph.maxflow()
        return value, graph.get_grid_segments(nodes)

    def start(make, supply, demand):
        grid = mwuflow.Network.from_grid(image.shape, likeness, values=image)
        return make(grid, supply=supply, demand=demand)

    sweep = [tuple(terms(strength)) for strength in np.linspace(0.05, 0.3, 20)]
    peer, (value, _) = best_time(lambda: theirs(*sweep[5]), 5)
    cold, result = best_time(lambda: start(mwuflow.max_flow, *sweep[5]), 5)
    assert result.value == value
    yield (
        "Image to mask, beside PyMaxflow",
        {"Other": peer, "mwuflow": cold, "Ratio": peer / cold},
    )

    runs = lambda: theirs(*sweep[5]), lambda: start(mwuflow.max_flow, *sweep[5])
    other, ours = (peak_bytes(run) / image.size for run in runs)
    yield "Its bytes for each pixel", {"Other": other, "mwuflow": ours, "Ratio": other / ours}

    flow, times = start(mwuflow.IncrementalFlow, *sweep[5]), []
    flow.solve()
    for shift in range(0, 400, 40):
        mark = np.roll(scribble, -shift, axis=1)
        times.append(best_time(lambda m=mark: flow.update(sink=m) or flow.solve(), 1)[0])
    again = float(np.median(times))
    yield (
        "One more scribble, beside our cold solve",
        {"Other": cold, "mwuflow": again, "Ratio": cold / again},
    )

    def our_sweep():
        flow = start(mwuflow.IncrementalFlow, *sweep[0])
        return [flow.update(supply=s, demand=d) or flow.solve().value for s, d in sweep]

    peer, values = best_time(lambda: [theirs(*amounts)[0] for amounts in sweep], 2)
    ours, found = best_time(our_sweep, 2)
    assert found == values
    yield (
        "Twenty strengths, beside PyMaxflow",
        {"Other": peer, "mwuflow": ours, "Ratio": peer / ours},
    )


def weakest():
    """Every node of a mesh on a sphere has at least three edges, and one belt of them is weak."""
    import networkx as nx
    from scipy import spatial

    points = np.random.default_rng(202).standard_normal((3335, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    faces = spatial.ConvexHull(points).simplices.tolist()
    graph = nx.Graph(pair for face in faces for pair in combinations(face, 2))
    weights = np.random.default_rng(202).integers(500, 1000, graph.size()).tolist()
    for (u, v, data), weight in zip(graph.edges(data=True), weights, strict=True):
        data["weight"] = weight // 200 if points[u, 0] * points[v, 0] < 0 else weight
    mwuflow.weakest_cut(graph, "weight")  # load the compiled kernels
    ours, result = best_time(lambda: mwuflow.weakest_cut(graph, "weight"), 1)
    peer, (value, _) = best_time(lambda: nx.stoer_wagner(graph), 1)
    assert result.value == value
    yield "Mesh of 10,000 edges", {"networkx, s": peer, "mwuflow, s": ours, "Speed-up": peer / ours}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.terms", description=__doc__)
    parser.add_argument("table", choices=["costs", "photograph", "weakest"])
    parser.add_argument("--edges", type=int, nargs="+", default=[100_000, 1_000_000])
    args = parser.parse_args()
    tables = {"costs": lambda: costs(args.edges), "photograph": photograph, "weakest": weakest}
    print_table(tables[args.table]())
