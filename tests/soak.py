"""Many more random instances than the test suite tries: `python -m tests.soak COUNT [FIRST]`."""

import math
import random
import sys

import mwuflow
from tests.graphs import check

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
    runs = [{"eps": 0}, {"eps": rng.choice([0.01, 0.001])}]
    if undirected and not limited and rng.random() < 0.1:
        runs.append({"eps": 0.05, "method": mwuflow.Classic()})
    return check(network, sources, sinks, *runs)


def main(count, first=0):
    failed = handed_over = 0
    for seed in range(first, first + count):
        try:
            handed_over += any(result.finished_exactly for result in check_seed(seed))
        except Exception as error:
            failed += 1
            print(f"seed {seed}: {error!r}", flush=True)
    print(f"{count} instances, {failed} failed, {handed_over} finished by the exact solver")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
