"""What a picture of a network shows, whichever problem it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from mwuflow.arrays import Bools, Floats, Numbers
from mwuflow.errors import InputError
from mwuflow.network.network import Network


@dataclass(frozen=True, eq=False)
class Scene:
    """A network, and arrays with an entry for each of its edges."""

    network: Network
    capacity: Numbers
    utilisation: Floats | None  # or any other share, from 0 to 1
    highlight: Bools
    marks: Mapping[str, Sequence[int]] = field(default_factory=dict)  # node indices, by role
    highlight_name: str = "Cut"
    highlight_nodes: Sequence[int] = ()
    direction: Numbers | None = None  # an arrow to the head if positive, to the tail if negative
    shade_name: str = "Utilisation"
    width_name: str = "capacity"
    notes: Mapping[int, str] = field(default_factory=dict)  # on edges, the most important first

    @property
    def shades(self) -> Floats:
        return np.full(len(self.highlight), 0.3) if self.utilisation is None else self.utilisation

    def __post_init__(self) -> None:
        edges = self.network.edge_count
        for name in ("capacity", "utilisation", "highlight", "direction"):
            values = getattr(self, name)
            if values is not None and getattr(values, "shape", None) != (edges,):
                raise InputError(f"{name} must be an array of {edges:,} entries, one an edge")
        if self.highlight.dtype != bool:
            raise InputError("highlight must be an array of booleans")
