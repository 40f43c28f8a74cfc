"""Hedge's rounds as a GIF: the weight gathers on the cut while the bounds close."""

import io
import os
from dataclasses import replace
from typing import Any

import numpy as np

from mwuflow.errors import InputError
from mwuflow.formats.atomic import atomic_text
from mwuflow.maxflow.result import FlowResult
from mwuflow.maxflow.trace import TracedRound
from mwuflow.plot.canvas import INK, new_figure, plain_text
from mwuflow.plot.files import ANIMATED, File, kind_of, quiet_fonts
from mwuflow.plot.pictures import check_kind, heading, scene_of, short

MOST_FRAMES = 30
PLAYING, RESTING = 7000, 2500  # milliseconds: for all rounds at most, and on the last one


@plain_text()
def animate(result: FlowResult, file: File, *, title: str = "", unit: str = "") -> None:
    """Save the rounds of `max_flow(..., trace=True)` as a .gif. Of many, some are left out."""
    check_kind(result, FlowResult, "max_flow")
    kind_of(name := os.fspath(file), ANIMATED)
    rounds = [step for step in result.history if isinstance(step, TracedRound)]
    if not rounds:
        raise InputError("there is no round to draw: pass trace=True, for a flow above 0")
    shown = np.arange(1, len(rounds) + 1)
    if len(rounds) > MOST_FRAMES:
        shown = np.unique(np.geomspace(1, len(rounds), MOST_FRAMES).round().astype(int))
    draw = _Frames(result, rounds, title, unit)
    first, *rest = map(draw, shown.tolist())
    durations = [min(900, PLAYING // len(shown))] * len(rest) + [RESTING]
    with atomic_text(name, [result.network.file]) as stream:
        first.save(
            stream.buffer, "GIF", save_all=True, append_images=rest, duration=durations, loop=0
        )


class _Frames:
    def __init__(
        self, result: FlowResult, rounds: list[TracedRound], title: str, unit: str
    ) -> None:
        self._figure = new_figure(10, 5.4)
        from mwuflow.plot.view import view_of

        self._rounds, self._title, self._unit = rounds, title, unit
        self._view = view_of(scene := scene_of(result))
        self._scene = replace(
            scene,
            direction=None,
            shade_name="Weight\n(heaviest\n= 100%)",
            highlight_name="Final cut",
        )
        self._on_cut = [step.weights[scene.highlight].sum() for step in rounds]

    def __call__(self, count: int) -> Any:
        from matplotlib.ticker import PercentFormatter
        from PIL import Image

        from mwuflow.plot.bounds_panel import draw_bounds
        from mwuflow.plot.network_panel import draw_network

        (figure := self._figure).clear()
        now = self._rounds[count - 1]
        panels = figure.subplot_mosaic("nb;nw", width_ratios=[2.6, 1])
        shades = now.weights / (now.weights.max() or 1)
        draw_network(
            panels["n"],
            replace(self._scene, capacity=shades, utilisation=shades, width_name="weight"),
            self._view,
        )
        draw_bounds(panels["b"], self._rounds, "Flow", count)
        share = panels["w"]
        share.plot(range(1, count + 1), self._on_cut[:count], color=INK, marker="o", markevery=[-1])
        share.set(xlim=panels["b"].get_xlim(), ylim=(0, 1.05), xlabel="Round")
        share.set_title("Weight on the cut", fontsize=9)
        share.xaxis.set_major_locator(panels["b"].xaxis.get_major_locator())
        share.yaxis.set_major_formatter(PercentFormatter(1))
        share.spines[["top", "right"]].set_visible(False)
        panels["b"].set(xlabel="", box_aspect=None)
        bounds = short(now.value), short(now.upper_bound, self._unit)
        figure.suptitle(heading(self._title, f"Round {count}: between {bounds[0]} and {bounds[1]}"))
        with quiet_fonts():
            figure.savefig(picture := io.BytesIO(), format="png", dpi=90)
        return Image.open(picture).convert("RGB")
