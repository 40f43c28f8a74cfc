"""A scene's edges: width for capacity, colour for utilisation, a halo for the highlight."""

import math
from collections import Counter
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import PercentFormatter

from mwuflow.arrays import Floats, Numbers
from mwuflow.plot.canvas import HIGHLIGHT, INK, literal
from mwuflow.plot.scene import Scene
from mwuflow.plot.view import View

COLOURS = LinearSegmentedColormap.from_list("busy", ["#cfd4d9", "#62bfc4", "#2672b5", "#141b52"])
MOST_ARROWS, MOST_NOTES = 150, 15
ARROWS_UP_TO = 1500  # edges; on shorter ones an arrow hides the colour
CURVE_POINTS = 9


def draw_edges(axes: Axes, scene: Scene, view: View) -> None:
    curves, highlighted = _curves(view), scene.highlight[view.edges]
    widest = float(np.clip(60 / math.sqrt(len(view.edges) + 1), 0.9, 6))
    widths = widest * (0.15 + 0.85 * _shares(scene.capacity[view.edges]))
    halo = widths[highlighted] + 3 + widest / 2
    axes.add_collection(
        LineCollection(list(curves[highlighted]), linewidths=halo, colors=HIGHLIGHT, zorder=1.5)
    )
    for chosen, layer in ((~highlighted, 1), (highlighted, 2)):
        lines = LineCollection(list(curves[chosen]), linewidths=widths[chosen], zorder=layer)
        lines.set(array=scene.shades[view.edges[chosen]], cmap=COLOURS, clim=(0, 1))
        axes.add_collection(lines)
    if scene.utilisation is not None:
        bar = axes.figure.colorbar(lines, ax=axes, shrink=0.5, pad=0.01, format=PercentFormatter(1))
        bar.ax.set_title("\n".join(map(literal, scene.shade_name.splitlines())), fontsize=9, pad=10)
    _draw_notes(axes, scene, view, curves)
    if scene.direction is not None and len(view.edges) <= ARROWS_UP_TO:
        _draw_arrows(axes, curves, scene.direction[view.edges])


def _shares(capacity: Numbers) -> Floats:
    """Roots of each capacity's share of the largest, so that small ones stay visible."""
    amounts = capacity.tolist()  # Python divides integers that no float can hold
    largest = max((amount for amount in amounts if amount != math.inf), default=0) or 1
    if len(set(amounts)) == 1:
        return np.full(len(amounts), 0.4)
    return np.sqrt([1.3 if amount == math.inf else amount / largest for amount in amounts])


def _curves(view: View) -> Floats:
    """Points along each edge. Edges between the same two nodes bow apart."""
    low, high = np.minimum(view.tail, view.head), np.maximum(view.tail, view.head)
    pairs = list(zip(low.tolist(), high.tolist(), strict=True))
    totals = Counter(pairs)
    left, bows = totals.copy(), np.zeros(len(pairs))
    for edge, pair in enumerate(pairs):
        left[pair] -= 1
        bows[edge] = (left[pair] - (totals[pair] - 1) / 2) / totals[pair]
    start, end = view.points[view.tail, None], view.points[view.head, None]
    sideways = (view.points[high] - view.points[low])[:, ::-1] * [-1, 1] * bows[:, None]
    along = np.linspace(0, 1, CURVE_POINTS)[:, None]
    return start + along * (end - start) + 1.4 * along * (1 - along) * sideways[:, None]


def _draw_notes(axes: Axes, scene: Scene, view: View, curves: Floats) -> None:
    """None on top of another."""
    middles = dict(zip(view.edges.tolist(), curves[:, CURVE_POINTS // 2], strict=True))
    room = np.ptp(view.points, axis=0).max() * np.array([0.09, 0.035])
    taken: list[Any] = []
    box = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": HIGHLIGHT, "lw": 0.8}
    style: dict[str, Any] = {"ha": "center", "va": "top", "fontsize": 7, "bbox": box, "zorder": 7}
    for edge, note in islice(scene.notes.items(), MOST_NOTES):
        if edge in middles and not any((abs(middles[edge] - at) < room).all() for at in taken):
            taken.append(middles[edge])
            axes.annotate(
                literal(note, 24), taken[-1], (0, -7), textcoords="offset points", **style
            )


def _draw_arrows(axes: Axes, curves: Floats, direction: Numbers) -> None:
    signs = (direction > 0).astype(int) - (direction < 0)
    if np.count_nonzero(signs) > MOST_ARROWS:
        return
    for curve, sign in zip(curves[signs != 0], signs[signs != 0], strict=True):
        x, y = sign * (curve[-1] - curve[0])
        turn = math.atan2(y, x)
        corners = [(math.cos(turn + a), math.sin(turn + a)) for a in (0, 2.5, -2.5, 0)]
        middle = curve[CURVE_POINTS // 2]
        axes.plot(*middle, marker=corners, ms=6, mfc="white", mec=INK, mew=0.4, zorder=2.5)
