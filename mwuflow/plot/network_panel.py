"""A scene on a pair of axes: its edges, its nodes, their names and a key."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from mwuflow.arrays import Bools, Ints
from mwuflow.plot.canvas import FAINT, HIGHLIGHT, INK, literal
from mwuflow.plot.edges import draw_edges
from mwuflow.plot.scene import Scene
from mwuflow.plot.view import View

MARKERS = [("^", "#35b558"), ("s", "#ffa51f"), ("D", "#a678de"), ("P", "#e8dc3c")]
NAME_ALL_UP_TO, MOST_NAMES = 70, 30


def draw_network(axes: Axes, scene: Scene, view: View) -> None:
    draw_edges(axes, scene, view)
    if scene.highlight.any():
        axes.plot([], [], color=HIGHLIGHT, linewidth=6, label=literal(scene.highlight_name))
    elif len(scene.highlight_nodes):
        axes.scatter([], [], 90, fc="none", ec=HIGHLIGHT, lw=3, label=literal(scene.highlight_name))
    _draw_nodes(axes, scene, view)
    _draw_names(axes, scene, view)
    axes.set_aspect("equal", adjustable="datalim")
    axes.margins(0.06)
    axes.set_axis_off()
    axes.set_title(_caption(scene, view), fontsize=9, color="#555555")
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False, fontsize=9)


def _rows(view: View, nodes: Sequence[int]) -> Ints:
    return np.flatnonzero(np.isin(view.nodes, nodes))


def _draw_nodes(axes: Axes, scene: Scene, view: View) -> None:
    def dots(rows: Ints | Bools, size: float, **style: Any) -> None:
        axes.scatter(view.points[rows, 0], view.points[rows, 1], size, zorder=3, **style)

    size = float(np.clip(900 / len(view.nodes), 0.3, 18))
    dots(~view.guessed, size, color=INK, linewidths=0)
    if view.guessed.any():
        dots(view.guessed, size + 8, fc="white", ec=FAINT, label="No coordinates: place guessed")
    dots(_rows(view, scene.highlight_nodes), 170, fc="none", ec=HIGHLIGHT, linewidths=3)
    for (role, nodes), (shape, colour) in zip(scene.marks.items(), cycle(MARKERS)):
        if not len(nodes):
            continue
        rows = _rows(view, nodes)
        who = scene.network.nodes[nodes[0]] if len(nodes) == 1 else f"{len(nodes):,} nodes"
        label = literal(f"{role}: {who}", 36)
        size = 110 if len(rows) <= MOST_NAMES else 25
        dots(rows, size, marker=shape, fc=colour, ec=INK, label=label)


def _draw_names(axes: Axes, scene: Scene, view: View) -> None:
    """The important names first, and none on top of another."""
    lit = scene.highlight[view.edges]
    groups = [_rows(view, nodes) for nodes in (*scene.marks.values(), scene.highlight_nodes)]
    groups.append(np.union1d(view.tail[lit], view.head[lit]))
    bold = [row for group in groups if len(group) <= MOST_NAMES for row in group.tolist()]
    others = range(len(view.nodes) if len(view.nodes) <= NAME_ALL_UP_TO else 0)
    letter = (np.ptp(view.points, axis=0) / [100, 75]).max()  # roughly, before the layout is known
    taken: list[tuple[float, float, int]] = []
    for row in dict.fromkeys([*bold, *others]):
        name, (x, y) = literal(scene.network.nodes[view.nodes[row]], 20), view.points[row]
        if any(
            abs(x - u) < letter * (len(name) + length + 1) / 2 and abs(y - v) < 2 * letter
            for u, v, length in taken
        ):
            continue
        taken.append((x, y, len(name)))
        axes.annotate(
            name,
            (x, y),
            xytext=(0, 7),
            textcoords="offset points",
            ha="center",
            fontsize=7,
            weight="bold" if row in bold else "normal",
            path_effects=[withStroke(linewidth=2, foreground="white")],
            zorder=6,
        )


def _caption(scene: Scene, view: View) -> str:
    parts, network = [f"Wider edges have more {literal(scene.width_name)}."], scene.network
    if len(view.nodes) < network.node_count:
        share = f"{len(view.nodes):,} of {network.node_count:,}"
        parts.append(f"Showing the {share} nodes at the bottleneck and the terminals.")
    elif len(view.edges) < np.count_nonzero(network.tail != network.head):
        parts.append(f"Showing the busiest {len(view.edges):,} of {network.edge_count:,} edges.")
    shown, total = scene.highlight[view.edges].sum(), scene.highlight.sum()
    if shown < total:
        parts.append(f"{shown:,} of {total:,} marked edges are in view.")
    return " ".join(parts)
