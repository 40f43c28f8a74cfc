"""What a boosting method must offer."""

from collections.abc import Iterator
from typing import ClassVar, Protocol

from mwuflow.bounds.best import Bounds, Candidate
from mwuflow.electrical.laplacian import LaplacianSolver


class Method(Protocol):
    undirected_only: ClassVar[bool]

    def rounds(self, bounds: Bounds, solver: LaplacianSolver, eps: float) -> Iterator[Candidate]:
        """Boost, yielding after each round. The caller keeps `bounds` up to date, and stops.

        The iterator ends only when the method has stalled.
        """
