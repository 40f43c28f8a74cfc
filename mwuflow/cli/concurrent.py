"""`mwuflow concurrent`: how far a whole traffic matrix can grow, and what stops it."""

import math
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

import mwuflow
from mwuflow.cli import figures, summary
from mwuflow.cli.exits import exit_if_stopped
from mwuflow.cli.options import DEFAULT_EPS, AsJson, Eps, Reading, Sheet, Threads, TimeLimit
from mwuflow.cli.output import Row, aligned, say, say_json
from mwuflow.cli.progress import closing_gap, status
from mwuflow.cli.solve import Output, Plot
from mwuflow.errors import CertificateError, InputError

if TYPE_CHECKING:
    from mwuflow import ConcurrentResult

_SHOWN = 10
_LP_TOLERANCE = 1e-6


def concurrent(
    reading: Reading,
    demands: Annotated[
        str, Option(metavar="FILE", help="TNTP trips, a CSV of triples, or a matrix of demands.")
    ],
    demands_sheet: Sheet = None,
    duplex: Annotated[
        bool, Option("--duplex", help="Give each direction of an undirected edge its own capacity.")
    ] = False,
    eps: Eps = None,
    time_limit: TimeLimit = None,
    threads: Threads = None,
    compare: Annotated[bool, Option("--compare", help="Check against HiGHS's optimum.")] = False,
    output: Output = None,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Find how far all demands can grow at once, and the links that limit them."""
    from mwuflow.formats.solution.concurrent import concurrent_record

    _check_destinations(output, plot, [reading.file, demands])
    with status("Reading"):
        network = reading.plain_network("concurrent")
        wanted = mwuflow.read_demands(
            demands, network, encoding=reading.encoding, sheet=demands_sheet
        )
    with closing_gap() as callback:
        solve, gap = mwuflow.concurrent_flow, DEFAULT_EPS if eps is None else eps
        start = time.perf_counter()
        try:
            result = solve(
                network, wanted, gap, time_limit, duplex=duplex, callback=callback, threads=threads
            )
        except mwuflow.Interrupted as interruption:
            result = interruption.result
        seconds = time.perf_counter() - start
        mwuflow.verify(result)
    compare = compare and result.stopped != "interrupted"
    exact = _confirmed_by_highs(result, time_limit) if compare else None
    with status("Saving"):
        if output is not None:
            mwuflow.save(result, output)
        if plot is not None:
            mwuflow.plot.concurrent(result, plot)
    if as_json:
        say_json({**concurrent_record(result), "highs_value": exact, "seconds": seconds})
    else:
        rows = [*summary.network_rows(network), *_rows(result, demands)]
        if compare:
            rows.append(("HiGHS", "did not finish" if exact is None else figures.rounded(exact)))
        rows.append(
            ("Time", f"{figures.duration(seconds)}, {figures.counted(result.rounds, 'round')}")
        )
        rows += [("Saved", file) for file in (output, plot) if file is not None]
        say([*aligned(rows), "", *(_stranded(result) if result.unreachable else _verdict(result))])
    exit_if_stopped(result.stopped)


def _check_destinations(output: str | None, plot: str | None, inputs: list[str]) -> None:
    from mwuflow.formats.saving import check_savable
    from mwuflow.plot.files import check_plottable

    if inputs == ["-", "-"]:
        raise InputError("only one of the graph and the demands can come from standard input")
    for file in inputs:
        if output is not None:
            check_savable(output, file)
        if plot is not None:
            check_plottable(plot, file)


def _confirmed_by_highs(result: "ConcurrentResult", time_limit: float | None) -> float | None:
    from mwuflow.peers.linear_program import concurrent_optimum

    with status("Solving the linear program"):
        exact = concurrent_optimum(result.network, result.demands, result.duplex, time_limit)
    low, high = result.value * (1 - _LP_TOLERANCE), result.upper_bound * (1 + _LP_TOLERANCE)
    if exact is not None and not low <= exact <= high:
        bounds = f"{result.value} and {result.upper_bound}"
        raise CertificateError(f"HiGHS finds {exact}, outside our bounds {bounds}")
    return exact


def _rows(result: "ConcurrentResult", file: str) -> Iterator[Row]:
    pairs, total = len(result.demands.amount), float(result.demands.amount.sum())
    yield "Demands", f"{file}: {figures.counted(pairs, 'pair')}, {figures.rounded(total)} in all"
    yield "", ""
    lower, upper = figures.bounds(result.value, result.upper_bound, result.gap)
    yield "Multiple", f"{lower} times every demand fits at once"
    yield "Upper bound", upper
    yield "Gap", figures.percent(result.gap)
    if result.stopped:
        yield "Stopped", f"{result.stopped}, short of eps {result.eps:g}; both bounds still hold"


def _stranded(result: "ConcurrentResult") -> Iterator[str]:
    count = len(result.unreachable)
    yield f"No multiple of the demands fits: no path serves {figures.counted(count, 'pair')}."
    yield from (
        f"  {origin} -> {destination}" for origin, destination in result.unreachable[:_SHOWN]
    )
    if count > _SHOWN:
        yield f"  and {count - _SHOWN:,} more; --json lists them all"


def _verdict(result: "ConcurrentResult") -> Iterator[str]:
    low, high = result.value, result.upper_bound
    if not low:
        yield "Nothing was routed yet."
        return
    if low >= 1:
        least, most = _share(low - 1, False), _share(high - 1, True)
        yield f"All traffic can grow by {least}, and by no more than {most}."
    elif high < 1:
        least, most = _share(low, False), _share(high, True)
        yield f"Today's traffic does not fit: {least} of it does, and no more than {most}."
    else:
        yield "Today's traffic is at the limit, to within the gap: try a smaller --eps."
    yield (
        f"At today's demand the best routing fills its fullest link to between "
        f"{_share(1 / high, False)} and {_share(1 / low, True)}."
    )
    links, limit = result.bottleneck
    yield ""
    ceiling = figures.bounds(0, limit, 1)[1]
    yield f"Binding links: {len(links):,}. Together they hold the multiple to {ceiling},"
    yield "whatever is done to other links. Upgrading only one of them may buy nothing."
    rows: list[Row] = [("", "From", "To", "Capacity", "Price")]
    rows += [
        ("", str(link.tail), str(link.head), figures.rounded(link.capacity), f"{link.price:.3g}")
        for link in links[:_SHOWN]
    ]
    yield from aligned(rows, right=[3, 4])
    if len(links) > _SHOWN:
        yield f"  and {len(links) - _SHOWN:,} more, none dearer; --json lists them all"
    yield "A price is the most that one more unit of capacity adds to the upper bound."


def _share(share: float, upwards: bool) -> str:
    """In per cent, rounded away from the claim."""
    if not 0.001 <= share < 1e6:
        return f"{figures.bounds(100 * share, 100 * share, 1)[upwards]}%"
    return f"{(math.ceil if upwards else math.floor)(round(1000 * share, 9)) / 10:,.1f}%"
