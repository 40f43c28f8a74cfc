"""Pictures of answers. They need matplotlib, which loads when the first one is drawn."""

from mwuflow.plot.files import save
from mwuflow.plot.pictures import flow, network, regret
from mwuflow.plot.scene import Scene

__all__ = ["Scene", "flow", "network", "regret", "save"]
