"""Run problems beside the peers, and print the tables of docs/performance.md."""

import argparse

from benchmarks.families import FAMILIES
from benchmarks.measure import print_table, time_ours
from benchmarks.problems import GROUPS, PROBLEMS
from benchmarks.tables import TABLES

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("table", choices=TABLES)
parser.add_argument("problems", nargs="+", choices=GROUPS | PROBLEMS)
parser.add_argument("--edges", type=float, default=2e6)
parser.add_argument("--seed", type=int, default=202)
parser.add_argument("--runs", type=int, default=2, help="for each side; the best counts")
args = parser.parse_args()
for family in ("mesh", "frames_long", "denoise2d", "digrid"):  # load the compiled kernels
    for presolve in (True, False):
        _ = time_ours(FAMILIES[family](50_000, 0), 1, presolve=presolve)[1].flow
names = [name for chosen in args.problems for name in GROUPS.get(chosen, [chosen])]
made = ((name, PROBLEMS[name](int(args.edges), args.seed)) for name in names)
print_table((name, TABLES[args.table](problem, args.runs)) for name, problem in made)
