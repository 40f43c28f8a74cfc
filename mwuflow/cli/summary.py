"""A network and an answer in words, as (heading, text) rows."""

import heapq
from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from mwuflow.cli import figures
from mwuflow.cli.amounts import amount_rows
from mwuflow.cli.output import Row, aligned

if TYPE_CHECKING:
    from mwuflow import ConcurrentResult, FlowResult, Network

_SHOWN = 10  # of a long list of names, cut edges or cut nodes
_HELPS = {True: "helps alone", False: "gains nothing alone"}
_STOPS = {
    "time limit": "the time limit passed",
    "interrupted": "interrupted",
    "stalled": "the gap stopped closing",
}


def network_rows(network: "Network") -> list[Row]:
    from mwuflow.network.columns import numeric_names, spellings

    nodes = figures.counted(network.node_count, "node")
    edges = figures.counted(network.edge_count, "edge")
    rows: list[Row] = [
        ("Graph", f"{network.file}: {nodes}, {edges}, {direction(network)}"),
        ("Capacity", _capacity_origin(network)),
    ]
    if (name := network.node_capacity_attribute) is not None:
        rows.append(("Node capacity", f"attribute '{name}', or unlimited without it"))
    rows += term_rows(network)
    chosen = filter(None, (network.capacity_attribute, network.lower_name, network.cost_name))
    used = [spelt for name in chosen for spelt in spellings(name, network.edge_attributes)]
    if unused := [
        repr(name) for name in numeric_names(network.edge_attributes) if name not in used
    ]:
        rows.append(("Not used", f"{listed(unused)} (--capacity NAME chooses one)"))
    if network.zones is not None and network.zones.any():
        rows.append(("Zones", f"{network.zones.sum():,} nodes are not passed through"))
    return rows


def term_rows(network: "Network") -> list[Row]:
    names = {"Lower bounds": network.lower_name, "Unit costs": network.cost_name}
    return [(heading, f"attribute '{name}'") for heading, name in names.items() if name]


def question_rows(
    result: "FlowResult", source_reason: str | None = None, sink_reason: str | None = None
) -> list[Row]:
    ends = ("Source", result.sources, source_reason), ("Sink", result.sinks, sink_reason)
    unlimited = [_terminal_row(*end) for end in ends if end[1]]
    return [*network_rows(result.network), *unlimited, *amount_rows(result)]


def bound_rows(result: "FlowResult", unit: str = "") -> list[Row]:
    bounds = figures.bounds(result.value, result.upper_bound, result.gap)
    lower, upper = (figures.of(bound, unit) for bound in bounds)
    gap = "0% (this is the maximum)" if result.exact else figures.percent(result.gap)
    rows: list[Row] = [("Flow", lower), ("Upper bound", upper), ("Gap", gap)]
    if result.cost is not None:
        claim = "not proven the least" if result.prices is None else "the least for this flow value"
        rows.append(("Cost", f"{figures.in_full(result.cost)} ({claim})"))
    if result.stopped:
        aim = f"eps {result.eps:g}" if result.eps else "the maximum"
        rows.append(
            ("Stopped", f"{_STOPS[result.stopped]}, short of {aim}; both bounds still hold")
        )
    if result.solved_by and (result.converged or result.value):
        stall = ", as Hedge's gap had stopped closing" * result.finished_exactly
        rows.append(("Solved by", result.solved_by + stall))
    return rows


def hedge_row(result: "FlowResult | ConcurrentResult", exact: int | float | None) -> Row:
    """How far boosting got by itself, and what it missed of the exact value if that is known."""
    from mwuflow.network.numbers import relative_gap

    if (hedge := result.boosted) is None:
        return "Hedge", "did not run" + " (--no-presolve runs it)" * (
            result.solved_by == "presolve"
        )
    lower, upper = figures.bounds(hedge.value, hedge.upper_bound, hedge.gap)
    text = f"{lower} to {upper} in {figures.counted(hedge.rounds, 'round')}"
    if exact is not None:
        text += f", with a true error of {figures.percent(relative_gap(hedge.value, exact))}"
    return "Hedge", text


def bottleneck_lines(result: "FlowResult", unit: str = "") -> list[str]:
    lines = cut_lines(result, unit, say_what_helps=bool(result.other_cuts_tie))
    if not (result.exact and (result.cut or result.node_cut)):
        return lines
    if result.other_cuts_tie:
        return [*lines, "Other cuts tie with this one. `mwuflow upgrade` finds what to widen."]
    return [*lines, "No other cut ties: widening any one of these helps, until another cut binds."]


def cut_lines(result: "FlowResult", unit: str, say_what_helps: bool = False) -> list[str]:
    """The cut's largest parts of each kind, which add up to the upper bound."""
    from mwuflow.formats.solution.record import cut_terms_record

    terms = cut_terms_record(result)

    def remark(part: Any) -> str:
        return _HELPS[part.helps_alone] if say_what_helps else ""

    nodes = [(x.capacity, [str(x.name)], remark(x)) for x in result.node_cut]
    edges = [(x.capacity, [str(x.tail), "->", str(x.head)], remark(x)) for x in result.cut]
    supplies = [(x, ["supply at", name], "") for name, x in terms["cut_supplies"].items()]
    demands = [(x, ["demand at", name], "") for name, x in terms["cut_demands"].items()]
    back = [(-x["lower"], [x["tail"], "->", x["head"]], "") for x in terms["cut_lower_bounds"]]
    kinds = [
        ("{}", "node", nodes),
        ("{}", "edge", edges),
        ("the supply of {}", "node", supplies),
        ("the demand of {}", "node", demands),
        ("{} forcing flow back", "lower bound", back),
    ]
    if not (kinds := [kind for kind in kinds if kind[2]]):
        if not (result.supplied and result.delivered):
            return ["There is no supply, or no demand."]
        return ["No path with capacity leads from the source to the sink."]
    counts = " and ".join(form.format(figures.counted(len(x), noun)) for form, noun, x in kinds)
    return [
        f"Bottleneck: {counts}",
        *(line for *_, parts in kinds for line in _largest(parts, unit)),
    ]


def path_lines(result: "FlowResult") -> Iterator[str]:
    """Every path as it is found, so the column of amounts has to be sized beforehand."""
    yield "Paths, largest first:" if result.value > 0 else "Paths: none"
    width = max(len(figures.rounded(result.value)), 0 if isinstance(result.value, int) else 10)
    for path in result.paths():
        yield f"  {figures.rounded(path.amount):>{width}}  {' -> '.join(map(str, path.nodes))}"


def _largest(parts: list[tuple[int | float, list[str], str]], unit: str) -> list[str]:
    shown = heapq.nlargest(_SHOWN, parts, key=lambda part: abs(part[0]))
    rows = [("", *cells, figures.of(figures.in_full(x), unit), note) for x, cells, note in shown]
    lines = aligned(rows, right=[len(rows[0]) - 2])
    if hidden := len(parts) - len(shown):
        lines.append(f"  and {hidden:,} more, none larger; --json lists them all")
    return lines


def direction(network: "Network") -> str:
    import numpy as np

    if network.directed is None:
        return "not stated in the file"
    if np.all(network.directed):
        return "directed"
    return "partly directed" if np.any(network.directed) else "undirected"


def _capacity_origin(network: "Network") -> str:
    rule, name = network.capacity_rule, network.capacity_attribute
    if rule.unit:
        return "every edge counts 1 (--unit)"
    default = figures.in_full(1 if rule.default is None else rule.default)
    if name is None:
        return f"every edge counts {default} (the edges have no numeric attribute)"
    return f"attribute '{name}'" + ("" if rule.default is None else f", or {default} without it")


def listed(names: Sequence[Hashable]) -> str:
    more = len(names) - _SHOWN
    return ", ".join(map(str, names[:_SHOWN])) + f" and {more:,} more" * (more > 0)


def _terminal_row(role: str, names: Sequence[Hashable], reason: str | None) -> Row:
    text = listed(names)
    return role if len(names) == 1 else f"{role}s", f"{text} ({reason})" if reason else text
