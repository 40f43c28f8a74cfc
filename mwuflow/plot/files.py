"""Saving a picture."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import TYPE_CHECKING

from mwuflow.errors import InputError
from mwuflow.formats.atomic import atomic_text, destination
from mwuflow.plot.canvas import load_matplotlib, plain_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

File = str | os.PathLike[str]
KINDS, ANIMATED = (".png", ".svg", ".pdf"), (".gif",)


@plain_text()
def save(figure: Figure, file: File, inputs: Iterable[str | None] = (), dpi: int = 130) -> None:
    """Write a .png, .svg or .pdf, atomically, and never in place of one of `inputs`."""
    name = os.fspath(file)
    kind = kind_of(name, KINDS)
    with atomic_text(name, inputs) as stream, quiet_fonts():
        figure.savefig(stream.buffer, format=kind, dpi=dpi)


@contextmanager
def quiet_fonts() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def check_plottable(file: str, *inputs: str | None, kinds: tuple[str, ...] = KINDS) -> None:
    """Raise now what drawing and saving would raise after a long run."""
    destination(file, inputs)
    kind_of(file, kinds)
    load_matplotlib()


def kind_of(file: str, kinds: tuple[str, ...]) -> str:
    if (suffix := PurePath(file).suffix.lower()) not in kinds:
        raise InputError(f"the picture's name must end in {' or '.join(kinds)}", file or None)
    return suffix[1:]
