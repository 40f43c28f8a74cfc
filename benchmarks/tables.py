"""One function for each table of docs/performance.md: from a problem to its row."""

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

import mwuflow
from benchmarks.families import Problem, as_network
from benchmarks.measure import best_time, time_ours, time_theirs
from mwuflow.peers.solvers import NETWORKX, SCIPY


def arrays(problem: Problem) -> dict[str, float]:
    seconds, result = time_ours(problem)
    theirs = time_theirs(problem, result)
    row = {
        "OR-Tools, s": theirs,
        "eps 0.01, s": seconds,
        "Speed-up": theirs / seconds,
        "Rounds": result.rounds,
        "One thread, s": time_ours(problem, threads=1)[0],
    }
    return row


def modes(problem: Problem) -> dict[str, float]:
    """The same, with a finer gap and with exact mode."""
    row = arrays(problem)
    finer, exact = (time_ours(problem, eps=eps)[0] for eps in (0.001, 0))
    return row | {"eps 0.001, s": finer, "Exact, s": exact}


def ablation(problem: Problem) -> dict[str, float]:
    """Rounds with Hedge, and with its weights left as they start."""
    methods = {"Rounds": mwuflow.Feedback(), "Without Hedge": mwuflow.Feedback(eta=0)}
    question = as_network(problem), problem.source, problem.sink
    return {name: mwuflow.max_flow(*question, method=how).rounds for name, how in methods.items()}


def networkx(problem: Problem) -> dict[str, float]:
    kind = nx.Graph if (problem.cap == problem.back).all() else nx.DiGraph
    graph = nx.from_scipy_sparse_array(
        _matrix(problem), create_using=kind, edge_attribute="capacity"
    )
    return _beside(NETWORKX, graph, problem)


def sparse(problem: Problem) -> dict[str, float]:
    return _beside(SCIPY, _matrix(problem), problem)


def _beside(peer, graph, problem: Problem) -> dict[str, float]:
    seconds, result = best_time(lambda: mwuflow.max_flow(graph, problem.source, problem.sink), 0.3)
    theirs = time_theirs(problem, result, peer)
    return {f"{peer.name}, s": theirs, "eps 0.01, s": seconds, "Speed-up": theirs / seconds}


def _matrix(problem: Problem) -> csr_array:
    ends = np.r_[problem.tail, problem.head], np.r_[problem.head, problem.tail]
    matrix = csr_array((np.r_[problem.cap, problem.back], ends), shape=(problem.nodes,) * 2)
    matrix.eliminate_zeros()
    return matrix


TABLES = {table.__name__: table for table in (arrays, modes, ablation, networkx, sparse)}
