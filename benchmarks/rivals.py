"""The other solvers as their experts use them, from arrays to the value and the cut.

Each takes a problem and returns the function to time, or None if the problem is not of its kind.
Edges at the terminals become node capacities where a solver has those; that step is not timed.
"""

import numpy as np

from benchmarks.families import Problem


def _node_terms(problem: Problem):
    """The inner edges, and what each inner node gets from the source and gives to the sink."""
    _, tail, head, cap, back, source, sink = problem
    assert (source, sink) == (problem.nodes - 2, problem.nodes - 1)

    def sums(ends, amounts, chosen):
        return np.bincount(ends[chosen], amounts[chosen], problem.nodes).astype(np.int64)

    fed = sums(head, cap, tail == source) + sums(tail, back, head == source)
    drained = sums(tail, cap, head == sink) + sums(head, back, tail == sink)
    inner = np.maximum(tail, head) < source
    edges = [column[inner] for column in (tail, head, cap, back)]
    return edges, fed[:source], drained[:source], int(fed[sink])


def ortools(problem: Problem):
    from ortools.graph.python.max_flow import SimpleMaxFlow

    _, tail, head, cap, back, source, sink = problem
    both = back > 0
    arcs = np.r_[tail, head[both]], np.r_[head, tail[both]], np.r_[cap, back[both]].astype(np.int64)

    def solve():
        solver = SimpleMaxFlow()
        solver.add_arcs_with_capacity(*arcs)
        solver.solve(source, sink)
        solver.get_source_side_min_cut()
        return solver.optimal_flow()

    return solve


def pymaxflow(problem: Problem):
    import maxflow

    edges, fed, drained, direct = _node_terms(problem)
    nodes = np.arange(len(fed))

    def solve():
        graph = maxflow.Graph[int](len(nodes), len(edges[0]))
        graph.add_nodes(len(nodes))
        graph.add_edges(*edges)
        graph.add_grid_tedges(nodes, fed, drained)
        value = graph.maxflow()
        graph.get_grid_segments(nodes)
        return value + direct

    return solve


def mineflow(problem: Problem):
    from pymineflow._mineflow import _solve_explicit_precedence

    (tail, head, cap, back), fed, drained, direct = _node_terms(problem)
    if back.any() or not len(cap) or cap.min() <= fed.sum():
        return None
    arrays = tail.astype(np.int64), head.astype(np.int64), fed - drained
    return lambda: int(fed.sum()) - _solve_explicit_precedence(len(fed), *arrays)[1] + direct


def scipy_matching(problem: Problem):
    from scipy.sparse import csgraph, csr_array

    (tail, head, cap, back), fed, drained, direct = _node_terms(problem)
    if back.any() or (fed + drained).max() > 1 or not (fed[tail].all() and drained[head].all()):
        return None

    def solve():
        matrix = csr_array((cap, (tail, head)), shape=(len(fed),) * 2)
        return int((csgraph.maximum_bipartite_matching(matrix) >= 0).sum()) + direct

    return solve


RIVALS = {
    "MineFlow": mineflow,
    "scipy's matching": scipy_matching,
    "PyMaxflow": pymaxflow,
    "OR-Tools": ortools,
}
