"""What all pictures share: the figure, the colours, and text that stays text."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import TYPE_CHECKING

from mwuflow.extras import require

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK, FAINT, HIGHLIGHT, ACHIEVED = "#222222", "#999999", "#f0368c", "#2672b5"


def load_matplotlib() -> ModuleType:
    """Pictures need no backend, so an MPLBACKEND that would fail the import is passed over."""
    backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
    try:
        matplotlib = require("matplotlib", "plot")
    finally:
        if backend is not None:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend  # for the caller's own plots
    return matplotlib


@contextmanager
def plain_text() -> Iterator[None]:
    """Whatever the user's settings, no name goes to LaTeX, and `literal` holds."""
    with load_matplotlib().rc_context({"text.usetex": False, "text.parse_math": True}):
        yield


def new_figure(width: float, height: float) -> "Figure":
    """Without pyplot, so no window opens and nothing global changes."""
    return require("matplotlib.figure", "plot").Figure((width, height), layout="constrained")


def literal(value: object, longest: int = 120) -> str:
    """One line that matplotlib will not read as maths, and that SVG can hold."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(value))
    return (text if len(text) <= longest else text[: longest - 1] + "…").replace("$", r"\$")
