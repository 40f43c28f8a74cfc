"""Many more random instances than the test suite tries: `python -m tests.soak COUNT [FIRST]`."""

import math
import random
import sys
from collections import Counter
from unittest.mock import patch

import mwuflow
from mwuflow.tuning import TUNING
from tests.graphs import ALONE, AS_IF_LARGE, BUDGETS, check

AMOUNTS = [
    lambda rng: rng.randint(0, 3),
    lambda rng: rng.randint(0, 1000),
    lambda rng: rng.randint(0, 40) / 10,
    lambda rng: 10 ** rng.uniform(-6, 6),
    lambda rng: 10 ** rng.uniform(-300, 300),
    lambda rng: max(0, 2 ** rng.choice([0, 31, 53, 62, 63, 64, 200]) + rng.randint(-2, 2)),
]


def check_seed(seed):
    rng = random.Random(seed)
    finite, infinite_share = rng.choice(AMOUNTS), rng.choice([0, 0, 0.25])

    def amounts(count, infinite=infinite_share):
        return [math.inf if rng.random() < infinite else finite(rng) for _ in range(count)]

    limited, undirected = rng.random() < 0.2, rng.random() < 0.4
    n = rng.randint(2, 5 if limited else 7)
    m = rng.randint(n, 3 * n)
    tail, head, cap = rng.choices(range(n), k=m), rng.choices(range(n), k=m), amounts(m)
    back = (
        cap
        if undirected
        else [rng.choice(ways) for ways in zip([0] * m, cap, amounts(m), strict=True)]
    )
    network = mwuflow.Network.from_arrays(
        tail, head, cap, back, node_count=n, node_capacity=amounts(n, 0.4) if limited else None
    )
    sources = [0, 2] if n > 4 and rng.random() < 0.3 else [0]
    sinks = [1, 3] if n > 4 and rng.random() < 0.3 else [1]
    eps = rng.choice([0.01, 0.001])
    runs = [{"eps": 0}, {"eps": eps}, {"eps": eps, **ALONE}]
    runs.append(rng.choice([{"eps": 0, "presolve": False}, {"eps": eps, "crossover": False}]))
    if undirected and not limited and rng.random() < 0.1:
        runs.append({"eps": 0.05, "method": mwuflow.Classic()})
    tuning = {}
    if seed % 2:
        tuning = AS_IF_LARGE | {name: rng.choice([0, 0.3, 1, 20]) for name in BUDGETS}
        tuning |= {"thin_tree_passes": tuning["tree_passes"]}
        tuning |= {"tied_share": rng.choice([0, 9]), "busy_share": rng.choice([0, 1])}
        tuning |= {"most_rounds": rng.choice([1, 10]), "patience": rng.choice([1, 40])}
    with patch.dict(vars(TUNING), tuning):
        return check(network, sources, sinks, *(options | {"threads": 1} for options in runs))


def main(count, first=0):
    failed, endings = 0, Counter()
    for seed in range(first, first + count):
        try:
            for result in check_seed(seed):
                stalled = result.finished_exactly or result.stopped
                tuning = "shrunk" if seed % 2 else "default"
                endings[f"{tuning} tuning, by {result.solved_by}{', stalled' * bool(stalled)}"] += 1
        except Exception as error:
            failed += 1
            print(f"seed {seed}: {error!r}", flush=True)
    print(f"{count} instances, {failed} failed", *sorted(endings.items()), sep="\n")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
