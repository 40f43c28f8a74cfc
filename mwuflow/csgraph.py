"""`scipy.sparse.csgraph.maximum_flow`, also for floats and 64-bit integers."""

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from mwuflow.arrays import cached, least
from mwuflow.compat.arcs import Pairs
from mwuflow.maxflow.front_door import quickest
from mwuflow.maxflow.result import FlowResult
from mwuflow.network.adjacency import adjacency
from mwuflow.network.network import Network

__all__ = ["MaximumFlowResult", "maximum_flow"]


@dataclass(frozen=True, eq=False, repr=False)
class MaximumFlowResult:
    """As scipy's: `flow_value` and `flow`."""

    flow_value: Any  # numpy.int64 or numpy.float64; a Python integer past 64 bits
    _result: FlowResult
    _form: type  # of the caller's matrix

    @cached
    def flow(self) -> Any:
        """The net flow, an antisymmetric CSR array or matrix. It is worked out when first read."""
        network, amounts = self._result.network, self._result.flow
        size, wide = network.node_count, network.capacity.max(initial=0) >= 2**31
        kind = float if isinstance(self.flow_value, float) else np.int64 if wide else np.int32
        pairs = Pairs.of(size, network.tail, network.head)
        along, against = pairs.both_ways(amounts.astype(kind))
        proper, darts = pairs.tail != pairs.head, np.empty((len(along), 2), kind)
        darts[:, 0], darts[:, 1] = along - against, against - along
        start, dart, to = adjacency(size, pairs.tail, pairs.head, (proper, proper))
        rows = darts.ravel()[dart], to.view(np.int32), start.view(np.int32)
        (flow := self._form(rows, shape=(size, size))).sort_indices()
        return flow

    def __repr__(self) -> str:
        return f"MaximumFlowResult with value of {self.flow_value}"


def maximum_flow(
    csgraph: Any, source: int, sink: int, *, method: str = "dinic"
) -> MaximumFlowResult:
    """The exact maximum flow, where entry (i, j) of a CSR matrix is the capacity from i to j.

    The flow is int32 as in scipy, int64 if a capacity needs that, and float64 for floats.
    Both of scipy's names for `method` are accepted, and run the same solver.
    """
    source, sink = operator.index(source), operator.index(sink)
    _check(csgraph, source, sink, method)
    size = csgraph.shape[0]
    if not csgraph.has_canonical_format:
        csgraph = csgraph.astype(np.float64 if csgraph.dtype.kind == "f" else np.int64)
        csgraph.sum_duplicates()
    amounts, count, starts = csgraph.data[: csgraph.nnz], csgraph.nnz, csgraph.indptr
    tail = np.arange(size, dtype=np.int32).repeat(starts[1:] - starts[:-1])
    head = csgraph.indices[:count]
    if count and not least(amounts) >= 0:
        at = (amounts >= 0).argmin()
        raise ValueError(
            f"entry ({tail[at]}, {head[at]}) is {amounts[at]}: a capacity cannot be negative or NaN"
        )
    result = quickest(
        Network.from_arrays(tail, head, amounts, node_count=size), [source], [sink], 0
    )
    whole = np.int64 if result.value < 2**63 else int
    value = (np.float64 if amounts.dtype.kind == "f" else whole)(result.value)
    return MaximumFlowResult(value, result, type(csgraph))


def _check(matrix: Any, source: int, sink: int, method: str) -> None:
    if not (sparse.issparse(matrix) and matrix.format == "csr"):
        raise TypeError("the graph must be in CSR format: use scipy.sparse.csr_array(graph)")
    if matrix.dtype.kind not in "iuf":
        raise ValueError(f"capacities must be integers or floats, not {matrix.dtype}")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"the matrix must be square, not of shape {matrix.shape}")
    if source == sink:
        raise ValueError("the source and the sink must differ")
    for role, node in (("source", source), ("sink", sink)):
        if not 0 <= node < matrix.shape[0]:
            raise ValueError(f"the {role} must be between 0 and {matrix.shape[0] - 1}, not {node}")
    if method not in ("dinic", "edmonds_karp"):
        raise ValueError(f"method must be 'dinic' or 'edmonds_karp', not {method!r}")
    if matrix.dtype.kind == "u" and int(matrix.data.max(initial=0)) >= 2**63:
        raise ValueError("a capacity of 2**63 or more needs mwuflow.max_flow")
