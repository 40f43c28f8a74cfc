"""A ranking of failures."""

from dataclasses import dataclass
from typing import Any

from mwuflow.maxflow.result import FlowResult
from mwuflow.multicommodity.result import ConcurrentResult
from mwuflow.network.network import Network
from mwuflow.tabular import Tabular, directed_amounts


@dataclass(frozen=True, eq=False, repr=False)
class Failures(Tabular):
    """Each row of `ranking` is a named tuple with these `fields`.

    First comes what failed: `edge`, `tail` and `head`, or `node`; for a pair, the same again after
    `other_`. Then come `lost`, `lost_at_most` and `remaining` or, for a traffic matrix, `multiple`,
    `upper_bound` and `cut_off`.
    """

    intact: FlowResult | ConcurrentResult
    ranking: list[Any]  # worst first, without the failures that do no harm
    solves: int  # besides that of the intact network
    fields: tuple[str, ...]

    @property
    def network(self) -> Network:
        return self.intact.network

    def columns(self) -> dict[str, Any]:
        """For edges, also what each carries in the intact network."""
        columns = {name: [row[i] for row in self.ranking] for i, name in enumerate(self.fields)}
        if "edge" not in columns:
            return columns
        if isinstance(intact := self.intact, FlowResult):
            carried = directed_amounts(self.network, intact.flow)
        else:
            carried = (intact.rest or intact).directed_amounts()
        return columns | {name: column[columns["edge"]] for name, column in carried.items()}

    def __repr__(self) -> str:
        return f"<Failures: {len(self.ranking):,} that do harm, from {self.solves:,} solves>"
