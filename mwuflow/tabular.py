"""Every result is also a table."""

from contextlib import suppress
from typing import Any

import numpy as np

from mwuflow.arrays import Numbers
from mwuflow.extras import require
from mwuflow.network.network import Network

NODE_COLUMNS = "tail", "head", "from", "to", "source", "sink", "node"  # also after "other_"


class Tabular:
    network: Any

    def columns(self) -> dict[str, Any]:
        """The columns of `to_frame`, as arrays or iterators. This needs no pandas."""
        raise NotImplementedError

    def to_frame(self) -> Any:
        """The table that `save` writes to .csv and .xlsx, as a pandas DataFrame."""
        pandas, columns = require("pandas", "frames"), {}
        for name, cells in self.columns().items():
            cells = cells if isinstance(cells, np.ndarray) else np.fromiter(cells, object)
            columns[name] = pandas.Series(cells, self._row_labels, cells.dtype)
            with suppress(OverflowError):  # an integer past the range of floats
                columns[name] = columns[name].infer_objects()
        return pandas.DataFrame(columns)

    @property
    def _row_labels(self) -> Any:
        return None


class EdgeTabular(Tabular):
    """With a row for each edge. If the graph was a data frame, the rows keep its index."""

    @property
    def _row_labels(self) -> Any:
        return self.network.row_labels


def names_nodes(column: str) -> bool:
    return column.removeprefix("other_") in NODE_COLUMNS


def edge_ends(network: Network) -> dict[str, Numbers]:
    names = network.nodes.boxed()
    return {"tail": names[network.tail], "head": names[network.head]}


def directed_amounts(network: Network, flow: Numbers) -> dict[str, Numbers]:
    """The flow without signs."""
    ends = list(edge_ends(network).values())
    start, end = np.where(flow < 0, ends[::-1], ends)
    return {"from": start, "to": end, "amount": np.abs(flow)}
