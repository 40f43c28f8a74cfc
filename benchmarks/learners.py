"""The rounds that each learner needs in the textbook method, beside one that never learns."""

import argparse
from functools import partial
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np

import mwuflow
from benchmarks.families import FAMILIES, as_network
from benchmarks.measure import print_table
from mwuflow.learn.contest import LEARNERS, with_hedges_step


class NeverLearns:
    def __init__(self, experts: int, eta: float) -> None:
        self.point = np.full(experts, 1 / experts)

    def update(self, loss) -> None:
        """The control keeps its even weights."""


def shortcut(k: int = 6):
    """k paths of k edges beside one direct edge, which an electrical flow overloads."""
    graph = nx.Graph([("s", "t")])
    for path in range(k):
        graph.add_edges_from(pairwise(["s", *((path, i) for i in range(k - 1)), "t"]))
    return graph, "s", "t"


def _questions():
    yield (
        "`graph.gml`",
        (mwuflow.read(Path(__file__).parents[1] / "data/graph.gml"), "Westhaven", "Eastport"),
    )
    yield "Shortcut", shortcut()
    for family in ("grid2d", "mesh"):
        made = FAMILIES[family](200, 202)
        yield f"`{family}`", (as_network(made), made.source, made.sink)


def rounds(learner, eps: float, seconds: float) -> dict[str, str]:
    """Or, if it stops short, the gap that is left."""
    method, row = mwuflow.Classic(learner), {}
    for name, question in _questions():
        result = mwuflow.max_flow(*question, None, eps, seconds, method=method, crossover=False)
        mwuflow.verify(result)
        short = f"{result.gap:.0%} after {result.rounds:,}"
        row[name] = f"{result.rounds:,}" if result.converged else short
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learners", description=__doc__)
    parser.add_argument("--eps", type=float, default=0.02)
    parser.add_argument("--seconds", type=float, default=10, help="for each run")
    args = parser.parse_args()
    learners = {f"`{name}`": partial(with_hedges_step, name) for name in LEARNERS}
    learners["One that never learns"] = NeverLearns
    print_table((name, rounds(make, args.eps, args.seconds)) for name, make in learners.items())
