"""Timing and tables. Machines are noisy, so every figure is a ratio taken in one run."""

import multiprocessing
import time
from collections.abc import Callable, Iterable
from statistics import geometric_mean

import mwuflow
from benchmarks.families import Problem, as_network

MOST_RATIO = 10  # no ratio counts for more


def best_time(run: Callable[[], object], runs: int = 3) -> tuple[float, object]:
    """The shortest of several runs, and the last answer."""
    times = []
    for _ in range(runs):
        answer, start = None, time.perf_counter()
        answer = run()
        times.append(time.perf_counter() - start)
    return min(times), answer


def time_ours(problem: Problem, runs: int, **options) -> tuple[float, mwuflow.FlowResult]:
    """From arrays to the value and the cut."""
    return best_time(
        lambda: mwuflow.max_flow(as_network(problem), problem.source, problem.sink, **options), runs
    )


def time_rival(solve: Callable[[], int], runs: int, limit: float) -> tuple[float, int | None]:
    """In a forked child, since nothing else can stop compiled code. It counts `limit` at most."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: [theirs.send(best_time(solve, 1)) for _ in range(runs)])
    child.start()
    timings = []
    while len(timings) < runs and ours.poll(1.5 * limit):
        timings.append(ours.recv())
    child.kill()
    child.join()
    return min([(limit, None), *timings], key=lambda timing: timing[0])


def print_table(rows: Iterable[tuple[str, dict[str, float | str]]]) -> None:
    """Markdown, printed as the rows arrive, with geometric means below."""
    seen: list[dict] = []

    def line(*cells: str) -> None:
        print("|", " | ".join(cells), "|", flush=True)

    for name, row in rows:
        if not seen:
            line("Graph", *row)
            line("---", *("---" if isinstance(cell, str) else "---:" for cell in row.values()))
        seen.append(row)
        line(name, *map(_figure, row.values()))
    columns = ([row[key] for row in seen] for key in seen[0])
    means = (
        "" if isinstance(c[0], str) else geometric_mean(max(x, 1e-9) for x in c) for c in columns
    )
    line("**Geometric mean**", *map(_figure, means))


def _figure(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.0f}" if value >= 100 else f"{value:.3g}"
