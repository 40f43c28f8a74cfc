"""What all pictures share: the figure, the colours, and text that stays text."""

from typing import TYPE_CHECKING

from mwuflow.extras import require

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK, FAINT, HIGHLIGHT, ACHIEVED = "#222222", "#999999", "#f0368c", "#2672b5"


def new_figure(width: float, height: float) -> "Figure":
    """Without pyplot, so no window opens and nothing global changes."""
    return require("matplotlib.figure", "plot").Figure((width, height), layout="constrained")


def literal(value: object, longest: int = 120) -> str:
    """One line that matplotlib will not read as maths, and that SVG can hold."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(value))
    return (text if len(text) <= longest else text[: longest - 1] + "…").replace("$", r"\$")
