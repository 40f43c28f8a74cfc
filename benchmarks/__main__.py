"""Run generated problems beside the peers, and print the tables of docs/performance.md."""

import argparse

from benchmarks.families import FAMILIES
from benchmarks.measure import print_table, time_ours
from benchmarks.more_families import ORDINARY
from benchmarks.roads import ROADS
from benchmarks.tables import TABLES

PROBLEMS = FAMILIES | ORDINARY | ROADS

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("table", nargs="?", choices=TABLES, default="modes")
parser.add_argument("--edges", type=float, default=1e6)
parser.add_argument("--seed", type=int, default=202)
parser.add_argument("--families", nargs="+", choices=PROBLEMS, default=list(FAMILIES))
args = parser.parse_args()
for family in ("mesh", "frames_long", "pair", "digrid"):  # load the compiled kernels
    for eps in (0, 0.001):
        time_ours(FAMILIES[family](50_000, 0), eps=eps)
problems = ((name, PROBLEMS[name](int(args.edges), args.seed)) for name in args.families)
print_table((name, TABLES[args.table](problem)) for name, problem in problems)
