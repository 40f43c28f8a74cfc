"""A traffic matrix on the command line: its options, and its answer in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import mwuflow
from mwuflow.cli import figures, summary
from mwuflow.cli.options import Ends, Reading, Sheet
from mwuflow.cli.output import Row, aligned
from mwuflow.errors import InputError

if TYPE_CHECKING:
    from mwuflow import ConcurrentResult

_SHOWN = 10


@dataclass(frozen=True)
class Traffic:
    demands: Annotated[
        str | None, Option(metavar="FILE", help="TNTP trips, a table of triples, or a matrix.")
    ] = None
    demands_sheet: Sheet = None
    duplex: Annotated[
        bool, Option("--duplex", help="Give each direction of an undirected edge its own capacity.")
    ] = False

    def question(
        self, network: "mwuflow.Network", reading: Reading, ends: Ends
    ) -> tuple[dict[str, Any], list[str | None]]:
        """The demands or else the terminals, as arguments, and why those were chosen."""
        if self.demands is None:
            if self.duplex or self.demands_sheet:
                raise InputError("--duplex and --demands-sheet need --demands FILE")
            chosen = ends.terminals(network)
            source, sink = ([network.nodes[node] for node in end.nodes] for end in chosen)
            return {"source": source, "sink": sink}, [end.reason for end in chosen]
        if ends.source or ends.sink:
            raise InputError("give either --demands, or --source and --sink")
        options: dict[str, Any] = {"encoding": reading.encoding, "sheet": self.demands_sheet}
        wanted = mwuflow.read_demands(self.demands, network, **options)
        return {"demands": wanted, "duplex": self.duplex}, []


def question_rows(
    result: "ConcurrentResult", network: "mwuflow.Network", unit: str = ""
) -> list[Row]:
    rows, demands = summary.network_rows(network), result.demands
    if network.reverse_capacity.any():
        shared = "not duplex: both directions share a link's capacity (--duplex separates them)"
        rows.append(
            ("Links", "duplex: each direction has the capacity" if result.duplex else shared)
        )
    total = figures.of(figures.rounded(float(demands.amount.sum())), unit)
    text = f"{figures.counted(len(demands.amount), 'pair')}, {total} in all"
    return [*rows, ("Demands", f"{demands.file}: {text}" if demands.file else text)]


def bound_rows(result: "ConcurrentResult") -> Iterator[Row]:
    heading, which = "Multiple", "every demand"
    if result.rest is not None:
        yield "Multiple", "0 for all pairs, as some have no path"
        result, heading, which = result.rest, "The rest", "every other demand"
    lower, upper = figures.bounds(result.value, result.upper_bound, result.gap or 1)
    lower, upper = [figures.rounded(result.value)] * 2 if result.exact else (lower, upper)
    yield heading, f"{lower} times {which} fits at once"
    yield "Upper bound", upper
    yield "Gap", "0% (this is the maximum)" if result.exact else figures.percent(result.gap)
    if result.stopped:
        aim = "the fewest binding links" if result.exact else f"eps {result.eps:g}"
        yield "Stopped", f"{result.stopped}, short of {aim}; both bounds still hold"
    yield "Solved by", result.solved_by


def verdict_lines(result: "ConcurrentResult", unit: str = "") -> Iterator[str]:
    if count := len(result.unreachable):
        yield f"No multiple of the demands fits: no path serves {figures.counted(count, 'pair')}."
        yield from (f"  {origin} -> {end}" for origin, end in result.unreachable[:_SHOWN])
        if count > _SHOWN:
            yield f"  and {count - _SHOWN:,} more; --json lists them all"
        if result.rest is not None:
            yield from ("", "Without those pairs:", *verdict_lines(result.rest, unit))
    elif not result.value:
        yield "Nothing was routed yet."
    else:
        yield from (*_growth(result.value, result.upper_bound), "", *_binding(result, unit))


def _growth(low: float, high: float) -> Iterator[str]:
    if low >= 1:
        more = f", and by no more than {_share(high - 1, True)}" * (low < high)
        yield f"All traffic can grow by {_share(low - 1, False)}{more}."
    elif high < 1:
        more = f", and no more than {_share(high, True)}" * (low < high)
        yield f"Today's traffic does not fit: {_share(low, False)} of it does{more}."
    else:
        yield "Today's traffic is at the limit, to within the gap: try a smaller --eps."
    fullest = f"between {_share(1 / high, False)} and " * (low < high) + _share(1 / low, True)
    yield f"At today's demand the best routing fills its fullest link to {fullest}."


def _binding(result: "ConcurrentResult", unit: str) -> Iterator[str]:
    links, limit = result.bottleneck
    ceiling = figures.rounded(limit) if result.exact else figures.bounds(0, limit, 1)[1]
    holds = "It holds" if len(links) == 1 else "Together they hold"
    yield f"Binding links: {len(links):,}. {holds} the multiple to {ceiling},"
    needed = "Each is needed for that, but upgrading" if result.minimal else "Upgrading"
    caveat = f" {needed} one alone may buy nothing." * (len(links) > 1)
    yield f"whatever is done to other links.{caveat}"
    rows: list[Row] = [("", "From", "To", figures.heading("Capacity", unit), "Price")]
    for link in links[:_SHOWN]:
        ends = str(link.tail), "(the node itself)" if link.edge is None else str(link.head)
        rows.append(("", *ends, figures.rounded(link.capacity), f"{link.price:.3g}"))
    yield from aligned(rows, right=[3, 4])
    if len(links) > _SHOWN:
        yield f"  and {len(links) - _SHOWN:,} more, none dearer; --json lists them all"
    yield "A price is the most that one more unit of capacity adds to the upper bound."


def _share(share: float, upwards: bool) -> str:
    """In per cent, rounded away from the claim."""
    if not 0.001 <= share < 1e6:
        return f"{figures.bounds(100 * share, 100 * share, 1)[upwards]}%"
    return f"{(math.ceil if upwards else math.floor)(round(1000 * share, 9)) / 10:,.1f}%"
