"""Time and peak memory of one solve, in a process that has freed nothing large before it."""

import argparse
import pickle
import subprocess
import sys
import time
from pathlib import Path

import mwuflow
from benchmarks.families import FAMILIES, as_network


def _memory(field: str) -> int:
    status = Path("/proc/self/status").read_text()  # Linux only
    return 1024 * int(status.partition(f"{field}:")[2].split()[0])


def measure() -> None:
    small, problem = FAMILIES["mesh"](50_000, 0), pickle.load(sys.stdin.buffer)
    mwuflow.max_flow(as_network(small), small.source, small.sink)
    Path("/proc/self/clear_refs").write_text("5")
    before, start = _memory("VmRSS"), time.perf_counter()
    result = mwuflow.max_flow(as_network(problem), problem.source, problem.sink)
    seconds, peak = time.perf_counter() - start, _memory("VmHWM") - before
    edges = len(problem.tail)
    print(f"{edges:,} edges: {seconds:.1f} s, {peak / edges:.0f} bytes an edge, {result}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.size", description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("edges", type=float)
    args = parser.parse_args()
    made = pickle.dumps(FAMILIES[args.family](int(args.edges), 202))
    subprocess.run([sys.executable, "-c", "import benchmarks.size as s; s.measure()"], input=made)
