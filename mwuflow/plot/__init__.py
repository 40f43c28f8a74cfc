"""Pictures of answers. They need matplotlib, which loads when the first one is drawn."""

from mwuflow.plot.animation import animate
from mwuflow.plot.files import save
from mwuflow.plot.pictures import concurrent, flow, network, regret
from mwuflow.plot.planning import failures, upgrade, weakest
from mwuflow.plot.scene import Scene

__all__ = [
    "Scene",
    "animate",
    "concurrent",
    "failures",
    "flow",
    "network",
    "regret",
    "save",
    "upgrade",
    "weakest",
]
