"""A flat grid on a pair of axes: its image, and the outline of the cut."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from mwuflow.arrays import Bools, Floats, Numbers
from mwuflow.plot.canvas import HIGHLIGHT


def draw_grid(axes: Axes, image: Numbers | None, inside: Bools) -> None:
    """Without an image, the source side is white and the rest black."""
    axes.imshow(inside if image is None else _shades(image), cmap="gray", vmin=0, vmax=1)
    # Each stroke is the side that two cells share, and NaN lifts the pen.
    below, beside = (np.argwhere(np.diff(inside, axis=axis))[:, None] for axis in (0, 1))
    stroke = np.array([[0.5, -0.5], [0.5, 0.5], [np.nan, np.nan]])
    rows, columns = np.concatenate([below + stroke, beside + stroke[:, ::-1]]).reshape(-1, 2).T
    halo = [withStroke(linewidth=3, foreground="white")]
    axes.plot(columns, rows, color=HIGHLIGHT, path_effects=halo, scalex=False, scaley=False)
    axes.set_title(f"{inside.sum():,} of {inside.size:,} cells are on the source side.", fontsize=9)


def _shades(image: Numbers) -> Floats:
    """From 0 to 1: colours if there are three or four channels, and otherwise their mean."""
    values = np.ma.masked_invalid(image.reshape(*image.shape[:2], -1).astype(float))
    values = values[..., :3] if values.shape[2] in (3, 4) else values.mean(axis=2)
    return np.ma.filled((values - values.min()) / (values.max() - values.min()), 0.5)
