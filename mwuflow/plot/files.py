"""Saving a picture."""

import os
import warnings
from collections.abc import Iterable
from pathlib import PurePath
from typing import TYPE_CHECKING

from mwuflow.errors import InputError
from mwuflow.formats.atomic import atomic_text, destination
from mwuflow.plot.canvas import load_matplotlib, plain_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

File = str | os.PathLike[str]
KINDS = (".png", ".svg", ".pdf")


@plain_text()
def save(figure: "Figure", file: File, inputs: Iterable[str | None] = (), dpi: int = 130) -> None:
    """Write a .png, .svg or .pdf, atomically, and never in place of one of `inputs`."""
    name = os.fspath(file)
    kind = _kind(name)
    with atomic_text(name, inputs) as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(stream.buffer, format=kind, dpi=dpi)


def check_plottable(file: str, *inputs: str | None) -> None:
    """Raise now what drawing and saving would raise after a long run."""
    destination(file, inputs)
    _kind(file)
    load_matplotlib()


def _kind(file: str) -> str:
    if (suffix := PurePath(file).suffix.lower()) not in KINDS:
        raise InputError(f"the picture's name must end in {' or '.join(KINDS)}", file or None)
    return suffix[1:]
