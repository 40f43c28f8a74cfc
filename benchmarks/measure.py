"""Timing and tables. Machines are noisy, so every figure is a ratio taken in one run."""

import time
from collections.abc import Callable, Iterable
from statistics import geometric_mean

import mwuflow
from benchmarks.families import Problem, as_network
from mwuflow.peers.integer_problem import IntegerProblem
from mwuflow.peers.solvers import ORTOOLS, Peer
from mwuflow.peers.timing import time_peer

PEER_LIMIT = 60  # seconds; a peer that needs longer is counted at this


def best_time(run: Callable[[], object], budget: float = 0.7) -> tuple[float, object]:
    """The shortest of up to five runs, stopping once `budget` seconds are spent."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < budget:
        start = time.perf_counter()
        answer = run()
        times.append(time.perf_counter() - start)
    return min(times), answer


def time_ours(problem: Problem, **options) -> tuple[float, mwuflow.FlowResult]:
    """From arrays to the finished result, which is then verified."""
    seconds, result = best_time(
        lambda: mwuflow.max_flow(as_network(problem), problem.source, problem.sink, **options)
    )
    mwuflow.verify(result)
    return seconds, result


def time_theirs(problem: Problem, result: mwuflow.FlowResult, peer: Peer = ORTOOLS) -> float:
    """The peer's solve alone. Its value must lie within the bounds of `result`."""
    network = as_network(problem)
    if len(problem.tail) < 20_000:  # too quick to be worth a process
        whole = IntegerProblem.of(network, [problem.source], [problem.sink])
        seconds, value = best_time(peer.prepare(whole), 0.1)
    else:
        value, seconds, failure = time_peer(
            peer, network, [problem.source], [problem.sink], PEER_LIMIT
        )
        if failure and "time limit" in failure:
            return PEER_LIMIT
        if failure:
            raise SystemExit(f"{peer.name}: {failure}")
    if not result.value <= value <= result.upper_bound:
        raise SystemExit(f"{peer.name} finds {value}, against {result}")
    return seconds


def print_table(rows: Iterable[tuple[str, dict[str, float]]]) -> None:
    """Markdown, printed as the rows arrive, with geometric means below."""
    seen: list[dict[str, float]] = []

    def line(*cells: str) -> None:
        print("|", " | ".join(cells), "|", flush=True)

    for name, row in rows:
        if not seen:
            line("Graph", *row)
            line("---", *["---:"] * len(row))
        seen.append(row)
        line(name, *map(_figure, row.values()))
    means = (geometric_mean(max(row[key], 1e-9) for row in seen) for key in seen[0])
    line("**Geometric mean**", *map(_figure, means))


def _figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"
