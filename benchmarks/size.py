"""Peak memory beyond the input arrays, ours and PyMaxflow's, each in a process of its own."""

import argparse
import ctypes
import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.families import FAMILIES, Problem
from benchmarks.measure import print_table, time_ours
from benchmarks.rivals import pymaxflow


def _memory(field: str) -> int:
    status = Path("/proc/self/status").read_text()  # Linux only
    return 1024 * int(status.partition(f"{field}:")[2].split()[0])


def peak_bytes(run) -> int:
    """Beyond what the process holds now."""
    ctypes.CDLL(None).malloc_trim(0)  # or freed memory would be used again unseen
    Path("/proc/self/clear_refs").write_text("5")
    before = _memory("VmRSS")
    run()
    return _memory("VmHWM") - before


def measure(solver: str) -> None:
    problem = Problem(*pickle.load(sys.stdin.buffer))
    for family in ("mesh", "denoise2d"):
        for presolve in (True, False):
            time_ours(FAMILIES[family](50_000, 0), 1, presolve=presolve)
    solve = partial(time_ours, problem, 1)
    if solver == "PyMaxflow":  # it allocates while it builds, so it need not find any flow
        solve = pymaxflow(problem._replace(cap=0 * problem.cap, back=0 * problem.back))
    print(peak_bytes(solve) / len(problem.tail))


def bytes_an_edge(problem: Problem) -> dict[str, float]:
    program, data = "import benchmarks.size as s; s.measure({!r})", pickle.dumps(tuple(problem))
    return {
        name: float(
            subprocess.check_output([sys.executable, "-c", program.format(name)], input=data)
        )
        for name in ("mwuflow", "PyMaxflow")
    }


if __name__ == "__main__":
    from benchmarks.problems import PROBLEMS

    parser = argparse.ArgumentParser(prog="python -m benchmarks.size", description=__doc__)
    parser.add_argument("problems", nargs="+", choices=PROBLEMS)
    parser.add_argument("--edges", type=float, default=2e6)
    args = parser.parse_args()
    print_table(
        (name, bytes_an_edge(PROBLEMS[name](int(args.edges), 202))) for name in args.problems
    )
