"""Run the generated families beside the peers, and print the tables of docs/performance.md."""

import argparse

import networkx as nx

import mwuflow
from benchmarks.families import FAMILIES, Problem
from benchmarks.measure import best_time, print_table, time_ours, time_theirs
from mwuflow.interop.peers import NETWORKX


def arrays(problem: Problem) -> dict[str, float]:
    seconds, result = time_ours(problem)
    theirs = time_theirs(problem, result)
    return {
        "OR-Tools, s": theirs,
        "eps 0.01, s": seconds,
        "Rounds": result.rounds,
        "Speed-up": theirs / seconds,
        "eps 0.001, s": time_ours(problem, eps=0.001)[0],
    }


def networkx(problem: Problem) -> dict[str, float]:
    graph = nx.DiGraph()
    graph.add_nodes_from(range(problem.nodes))
    for u, v, cap, back in zip(*(column.tolist() for column in problem[1:5]), strict=True):
        for ends, amount in (((u, v), cap), ((v, u), back)):
            if amount:
                parallel = graph.get_edge_data(*ends, {"capacity": 0})["capacity"]
                graph.add_edge(*ends, capacity=amount + parallel)
    if (problem.cap == problem.back).all():
        graph = nx.Graph(graph)
    seconds, result = best_time(lambda: mwuflow.max_flow(graph, problem.source, problem.sink))
    theirs = time_theirs(problem, result, NETWORKX)
    return {"networkx, s": theirs, "eps 0.01, s": seconds, "Speed-up": theirs / seconds}


def main() -> None:
    tables = {table.__name__: table for table in (arrays, networkx)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("table", nargs="?", choices=tables, default="arrays")
    parser.add_argument("--edges", type=float, default=1e6)
    parser.add_argument("--seed", type=int, default=101)
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=list(FAMILIES))
    args = parser.parse_args()
    time_ours(FAMILIES["mesh"](900_000, 0))  # load the compiled kernels
    problems = ((name, FAMILIES[name](int(args.edges), args.seed)) for name in args.families)
    print_table((name, tables[args.table](problem)) for name, problem in problems)


main()
