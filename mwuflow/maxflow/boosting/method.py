"""What a boosting method is given, and what it must offer."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple, Protocol

from mwuflow.arrays import Bools, Floats
from mwuflow.electrical.graph import BlockGraph
from mwuflow.electrical.laplacian import LaplacianSolver
from mwuflow.maxflow.boosting.scaling import Scaled
from mwuflow.network.network import Network


class Standing(Protocol):
    """The graph, and how far boosting has got on it. A method only reads this."""

    graph: BlockGraph
    scaled: Scaled
    dead_ends: Bools | None  # nodes that the source reaches but that do not reach the sink
    tracing: bool

    @property
    def upper(self) -> float:
        """The best cut's capacity, in the scaled unit."""

    @property
    def gap(self) -> float: ...


class Proposal(NamedTuple):
    """What a method has after a round. Neither part needs to be feasible."""

    flow: Floats  # float32, in the scaled unit
    potential: Floats  # 1 at the source, 0 at the sink
    weights: Floats | None = None  # for a trace: what Hedge played, and the oracle's flow for it
    played: Floats | None = None


class Method(Protocol):
    balanced: ClassVar[bool]  # whether its flows conserve and fit as they are

    @property
    def patience(self) -> int:
        """The rounds in which the gap must close by a tenth."""

    def check(self, network: Network) -> None:
        """Refuse a network that the method cannot serve."""

    def proposals(self, now: Standing, solver: LaplacianSolver, eps: float) -> Iterator[Proposal]:
        """One after each round, until the caller stops or the method has no more to offer."""
