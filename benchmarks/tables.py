"""One function for each table of docs/performance.md: from a problem to its row."""

import subprocess
import sys
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

import mwuflow
from benchmarks.families import Problem, as_network
from benchmarks.measure import MOST_RATIO, best_time, time_ours, time_rival
from benchmarks.rivals import RIVALS


def speed(problem: Problem, runs: int, rivals=RIVALS) -> dict:
    """Default settings beside the fastest rival. One that takes ten times as long is stopped."""
    seconds, result = time_ours(problem, runs)
    flow_seconds, _ = best_time(lambda: result.flow, 1)
    mwuflow.verify(result)
    fastest, theirs = "none in time", MOST_RATIO * seconds
    for name, rival in rivals.items():
        if solve := rival(problem):
            taken, value = time_rival(solve, runs, theirs)
            if value is not None:
                assert result.value <= value <= result.upper_bound, (name, value, result)
                fastest, theirs = name, taken
    return {
        "Fastest peer": fastest,
        "Peer, s": theirs,
        "mwuflow, s": seconds,
        "Speed-up": theirs / seconds,
        "Flow, s": flow_seconds,
        "Finished by": result.solved_by + ("" if result.exact else f", gap {result.gap:.1%}"),
    }


def ortools(problem: Problem, runs: int) -> dict:
    return speed(problem, runs, {"OR-Tools": RIVALS["OR-Tools"]})


def modes(problem: Problem, runs: int) -> dict:
    """Other settings, as multiples of the default's time."""
    floats = problem._replace(cap=problem.cap * 0.37, back=problem.back * 0.37)
    seconds = time_ours(problem, runs)[0]
    return {
        "Default, s": seconds,
        "eps=0": time_ours(problem, runs, eps=0)[0] / seconds,
        "Floats": time_ours(floats, runs)[0] / seconds,
        "One thread": time_ours(problem, runs, threads=1)[0] / seconds,
    }


def boosting(problem: Problem, runs: int) -> dict:
    seconds, result = time_ours(problem, runs, presolve=False, crossover=False)
    assert result.converged
    return {"Boosting alone, s": seconds, "Rounds": result.rounds}


def ablation(problem: Problem, runs: int) -> dict:
    """Rounds with Hedge, and with its weights left as they start."""
    methods = {"Rounds": mwuflow.Feedback(), "Without Hedge": mwuflow.Feedback(eta=0)}
    return {
        name: time_ours(problem, 1, method=method, crossover=False)[1].rounds
        for name, method in methods.items()
    }


def interfaces(problem: Problem, runs: int) -> dict:
    """Seconds for the same graph in each form. The command's include starting and verifying."""
    ends = np.r_[problem.tail, problem.head], np.r_[problem.head, problem.tail]
    matrix = csr_array((np.r_[problem.cap, problem.back], ends), shape=(problem.nodes,) * 2)
    matrix.eliminate_zeros()
    arcs = matrix.tocoo()
    frame = pd.DataFrame({"source": arcs.row, "target": arcs.col, "capacity": arcs.data})
    graph = nx.from_scipy_sparse_array(matrix, create_using=nx.DiGraph, edge_attribute="capacity")
    question = problem.source, problem.sink
    calls = {
        "Arrays": lambda: mwuflow.max_flow(as_network(problem), *question),
        "Sparse matrix": lambda: mwuflow.max_flow(matrix, *question),
        "Data frame": lambda: mwuflow.max_flow(frame, *question, directed=True),
        "networkx": lambda: mwuflow.max_flow(graph, *question),
    }
    row = {name: best_time(call, runs)[0] for name, call in calls.items()}
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(file := Path(folder, "graph.csv"), index=False)
        options = f"--directed --source {problem.source} --sink {problem.sink}".split()
        command = [sys.executable, "-m", "mwuflow", "solve", file, *options]
        row["Command"], _ = best_time(lambda: subprocess.check_output(command), runs)
    return row


TABLES = {t.__name__: t for t in (speed, ortools, modes, boosting, ablation, interfaces)}
