"""The two bounds, closing round by round."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from mwuflow.plot.canvas import ACHIEVED, HIGHLIGHT, literal
from mwuflow.watch import Progress

MOST_DOTS = 40


def draw_bounds(
    axes: Axes, history: Sequence[Progress], quantity: str, count: int | None = None
) -> None:
    """With a `count`, only so many entries are drawn, on axes that would hold all."""
    rounds = [step.rounds for step in history]
    bounds = [bound for step in history for bound in (step.value, step.upper_bound)]
    largest = max((bound for bound in bounds if bound != math.inf), default=0)
    power = int(math.log10(largest)) if largest > 1e100 else 0  # it may not fit a float
    scaled = [math.nan if bound == math.inf else bound / 10**power for bound in bounds]
    lower, upper = scaled[::2], scaled[1::2]
    dot = "o" if len(history) <= MOST_DOTS else ""
    axes.update_datalim(list(zip(rounds * 2, lower + upper, strict=True)))
    axes.set_xlim(rounds[0] - 0.5, rounds[-1] + 0.5)
    rounds, lower, upper = rounds[:count], lower[:count], upper[:count]
    axes.fill_between(rounds, lower, upper, color="#eceef1")
    axes.plot(rounds, upper, color=HIGHLIGHT, marker=dot, markersize=8, label="Upper bound")
    axes.plot(rounds, lower, color=ACHIEVED, marker=dot, markersize=4, label=literal(quantity))
    axes.set(xlabel="Round", ylabel=f"× 1e{power}" if power else "")
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.set_box_aspect(1.1)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, fontsize=9)
