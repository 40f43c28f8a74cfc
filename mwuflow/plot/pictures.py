"""Whole pictures. Each function returns its figure, and saves it too if given a file."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np

from mwuflow.arrays import Number
from mwuflow.errors import InputError
from mwuflow.maxflow.result import FlowResult
from mwuflow.maxflow.table import edge_table
from mwuflow.multicommodity.result import ConcurrentResult
from mwuflow.plot.canvas import ACHIEVED, FAINT, HIGHLIGHT, literal, new_figure, plain_text
from mwuflow.plot.files import File, save
from mwuflow.plot.scene import Scene
from mwuflow.watch import Progress

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from mwuflow.learn.contest import Curve

ARROW_FROM = 0.01  # of utilisation: an approximate flow trickles almost everywhere


def flow(
    result: FlowResult | ConcurrentResult,
    file: File | None = None,
    *,
    title: str = "",
    unit: str = "",
) -> Figure:
    """A maximum flow with its cut and terminals, beside its bounds if it took any rounds.

    A grid in two dimensions is drawn as its image, with the outline of the cut.
    """
    if isinstance(result, ConcurrentResult):
        return concurrent(result, file, title=title)
    check_kind(
        result, FlowResult, "max_flow or concurrent_flow (or use plot.failures, plot.upgrade)"
    )
    facts = f"Maximum flow {short(result.value, unit)}"
    if not result.exact:
        facts = f"Flow {short(result.value, unit)}, upper bound {short(result.upper_bound, unit)}"
    if result.cost is not None:
        facts += f", cost {short(result.cost)}"
    if result.source_side.ndim == 2:
        return _outline(result, file, heading(title, facts))
    history, quantity = _from_start_to_answer(result), f"Flow, {unit}" if unit else "Flow"
    return network(
        scene_of(result), file, history=history, title=title, facts=facts, quantity=quantity
    )


def scene_of(result: FlowResult | ConcurrentResult) -> Scene:
    graph = result.network
    if isinstance(result, ConcurrentResult):
        result, binding = result.rest or result, np.zeros(graph.edge_count, bool)
        links = result.bottleneck.links
        binding[[link.edge for link in links if link.edge is not None]] = True
        nodes = [graph.nodes.index(link.tail) for link in links if link.edge is None]
        capacity = result.lanes.capacity.reshape(-1, 2).max(axis=1)[: graph.edge_count]
        marks = {"Origin or destination": np.union1d(*result.demands[:2]).tolist()}
        marks = {} if len(*marks.values()) > graph.node_count / 2 else marks
        return Scene(graph, capacity, result.utilisation, binding, marks, "Binding", nodes)
    table, ends = edge_table(result), result.ends
    marks = {"Source": ends.sources.tolist(), "Sink": ends.sinks.tolist()}
    for role, amounts in {"Supply": ends.supply, "Demand": ends.demand}.items():
        marks[role] = [] if amounts is None else np.flatnonzero(amounts).tolist()
    visible = (table["utilisation"] >= ARROW_FROM) | (table["capacity"] == math.inf)
    return Scene(
        graph,
        table["capacity"],
        table["utilisation"],
        table["in_cut"].astype(bool),
        marks,
        highlight_nodes=[node.node for node in result.node_cut],
        direction=np.where(visible, result.flow, 0),
    )


@plain_text()
def _outline(result: FlowResult, file: File | None, title: str) -> Figure:
    figure = new_figure(8, 6.5)
    from mwuflow.plot.grid_panel import draw_grid  # once matplotlib is known to be there

    draw_grid(figure.subplots(), result.network.image, result.source_side)
    figure.suptitle(title)
    if file is not None:
        save(figure, file)
    return figure


def concurrent(result: ConcurrentResult, file: File | None = None, *, title: str = "") -> Figure:
    """A concurrent flow with its binding links, beside its bounds."""
    check_kind(result, ConcurrentResult, "concurrent_flow (for max_flow, use plot.flow)")
    shown = result.rest or result
    facts = f"{short(shown.value)} times the demands" + " that have a path" * (shown is not result)
    facts += "" if shown.exact else f", upper bound {short(shown.upper_bound)}"
    history = _from_start_to_answer(shown)
    return network(
        scene_of(shown), file, history=history, title=title, facts=facts, quantity="Multiple"
    )


def heading(*lines: str) -> str:
    return "\n".join(literal(line) for line in lines if line)


def check_kind(result: object, kind: type, maker: str) -> None:
    if not isinstance(result, kind):
        raise InputError(f"cannot draw a {type(result).__name__}: pass the result of {maker}")


def _from_start_to_answer(result: FlowResult | ConcurrentResult) -> list[Progress]:
    """After the last round comes the crossover."""
    if not (result.eps and result.history):
        return []
    answer = result.history[-1]._replace(value=result.value, upper_bound=result.upper_bound)
    return [Progress(0, 0, math.inf, 0.0), *result.history, answer]


@plain_text()
def network(
    scene: Scene,
    file: File | None = None,
    *,
    history: Sequence[Progress] = (),
    title: str = "",
    facts: str = "",
    quantity: str = "Flow",
) -> Figure:
    """Any scene, beside the bounds in `history`. `quantity` names the lower one, and `facts`
    is a second line of the title."""
    figure = new_figure(12 if history else 9, 6.5)
    from mwuflow.plot.bounds_panel import draw_bounds  # once matplotlib is known to be there
    from mwuflow.plot.network_panel import draw_network
    from mwuflow.plot.view import view_of

    if history:
        left, right = figure.subplots(1, 2, width_ratios=[3, 1])
        draw_bounds(right, history, quantity)
    else:
        left = figure.subplots()
    draw_network(left, scene, view_of(scene))
    figure.suptitle(heading(title, facts))
    if file is not None:
        save(figure, file, [scene.network.file])
    return figure


@plain_text()
def regret(curves: Mapping[str, Curve], file: File | None = None, *, title: str = "") -> Figure:
    """A panel for each named learner, with its regret under its bound."""
    if not curves:
        raise InputError("there is nothing to draw: give at least one curve")
    columns = math.ceil(math.sqrt(len(curves)))
    rows = math.ceil(len(curves) / columns)
    figure = new_figure(max(7, 3.2 * columns), max(4, 2.5 * rows))
    for place, (name, curve) in enumerate(curves.items(), 1):
        axes = figure.add_subplot(rows, columns, place)
        promised, dot = np.isfinite(curve.bound), "o" if len(curve.rounds) == 1 else ""
        bound = np.where(promised, curve.bound, np.nan)
        axes.axhline(0, color=FAINT, linewidth=0.5)
        axes.plot(curve.rounds, bound, "--", color=HIGHLIGHT, marker=dot, label="Bound")
        axes.plot(curve.rounds, curve.regret, color=ACHIEVED, marker=dot, label="Regret")
        axes.set_title(literal(name, 40) + ("" if promised.any() else " (no bound)"), fontsize=10)
        axes.set_xlabel("Round")
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
    )
    figure.suptitle(literal(title))
    if file is not None:
        save(figure, file)
    return figure


def short(amount: Number, unit: str = "") -> str:
    text = f"{amount:,.7g}" if abs(amount) < 1e300 else f"{Decimal(amount):.6e}"
    return f"{f'{amount:,.0f}' if 1e6 <= abs(amount) < 1e15 else text} {unit}".rstrip()
