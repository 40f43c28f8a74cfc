"""`max_flows`: the maximum flow between many pairs of nodes."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Ints, Number
from mwuflow.errors import InputError
from mwuflow.limits import check_limits
from mwuflow.network.convert import as_network
from mwuflow.network.lookup import node_indices, terminals
from mwuflow.network.network import Capacity, Network
from mwuflow.network.nodes import Nodes
from mwuflow.planning.flow_tree import answer_by_tree, is_undirected, tree_serves
from mwuflow.planning.questions import Answer, Question
from mwuflow.planning.workers import Report, Workers
from mwuflow.tabular import Tabular

MAX_PAIRS = 25_000_000  # of all pairs, which are held in memory


class PairFlow(NamedTuple):
    source: Hashable
    sink: Hashable
    value: Number
    upper_bound: Number


@dataclass(frozen=True, eq=False, repr=False)
class PairFlows(Tabular):
    """A PairFlow for each pair, in the order asked. Rows are made as they are read."""

    network: Network
    _sources: Ints
    _sinks: Ints
    _answers: list[Answer]
    _answer_of_pair: Ints

    @property
    def solves(self) -> int:
        return len(self._answers)

    def __len__(self) -> int:
        return len(self._sources)

    def __getitem__(self, pair: int) -> PairFlow:
        answer = self._answers[self._answer_of_pair[pair]]
        source, sink = (self.network.nodes[end[pair]] for end in (self._sources, self._sinks))
        return PairFlow(source, sink, answer.value, answer.upper_bound)

    def __iter__(self) -> Iterator[PairFlow]:
        return map(self.__getitem__, range(len(self)))

    def columns(self) -> dict[str, Iterable[Any]]:
        fields = {name: name for name in PairFlow._fields}
        fields |= {"from": "source", "to": "sink", "amount": "value"}
        return {name: map(attrgetter(field), self) for name, field in fields.items()}

    def __repr__(self) -> str:
        return f"<PairFlows of {len(self):,} pairs, from {self.solves:,} solves>"


def max_flows(
    graph: Any,
    pairs: Iterable[Any] | None = None,
    capacity: Capacity | None = None,
    eps: float = 0,
    *,
    nodes: Iterable[Hashable] | None = None,
    default_capacity: float | None = None,
    unit: bool = False,
    node_capacity: str | None = None,
    directed: bool | None = None,
    workers: int | None = None,
    executor: Any = None,
    scheduler: str | None = None,
    callback: Report | None = None,
) -> PairFlows:
    """The maximum flow of each (source, sink) in `pairs`, each with the network to itself.

    Without `pairs`, it takes all pairs of `nodes`, or of the whole graph. Answers are exact unless
    `eps` is given. Solves run on `workers` threads (one for each core), on an `executor` or Dask
    Client, or on the Dask cluster at the address `scheduler`. `callback(done, total)` counts them.
    The other arguments are those of `max_flow`.
    """
    check_limits(eps)
    crew = Workers(workers, executor, scheduler)
    if pairs is not None and nodes is not None:
        raise InputError("give either the pairs, or the nodes to pair up, but not both")
    network = as_network(graph, directed).using(
        capacity, default_capacity=default_capacity, unit=unit, node_capacity=node_capacity
    )
    network.refuse_terms("max_flows", node_capacities=False)
    sources, sinks = _all_pairs(network, nodes) if pairs is None else _listed(network.nodes, pairs)
    ends = np.stack([sources, sinks])
    if is_undirected(network):
        ends.sort(axis=0)
    n = network.node_count
    answer_of_pair: Ints
    distinct, answer_of_pair = np.unique(ends[0] * n + ends[1], return_inverse=True)
    involved = np.unique(ends)
    if tree_serves(network, len(involved), len(distinct)):
        with crew.holding(network, len(involved) - 1, callback) as ask:
            answers, answer_of_pair = answer_by_tree(ask, involved, sources, sinks)
    else:
        with crew.holding(network, len(distinct), callback) as ask:
            answers = ask([Question([key // n], [key % n], eps) for key in distinct.tolist()])
    return PairFlows(network, sources, sinks, answers, answer_of_pair)


def _all_pairs(network: Network, names: Iterable[Hashable] | None) -> tuple[Ints, Ints]:
    if names is None:
        nodes = np.arange(network.node_count)
    elif isinstance(names, str | bytes) or not isinstance(names, Iterable):
        raise InputError(f"nodes must be a collection of nodes, not {names!r}")
    else:
        nodes = node_indices(network.nodes, names, "nodes").astype(np.int64)
    if len(nodes) < 2:
        raise InputError("it takes at least two different nodes to make a pair")
    undirected = is_undirected(network)
    count = len(nodes) * (len(nodes) - 1) // (2 if undirected else 1)
    if count > MAX_PAIRS:
        cause = f"{len(nodes):,} nodes make {count:,} pairs, over the limit of {MAX_PAIRS:,}"
        raise InputError(f"{cause}: choose some nodes, or list the pairs", network.file)
    apart = ~np.eye(len(nodes), dtype=bool)
    first, second = np.nonzero(np.triu(apart) if undirected else apart)
    return nodes[first], nodes[second]


def _listed(nodes: Nodes, pairs: Iterable[Any]) -> tuple[Ints, Ints]:
    if not isinstance(pairs, Iterable):
        raise InputError(f"pairs must be a collection of (source, sink), not {pairs!r}")
    ends = np.array([_pair(nodes, pair) for pair in pairs], np.int64).reshape(-1, 2)
    return ends[:, 0], ends[:, 1]


def _pair(nodes: Nodes, pair: Any) -> tuple[int, int]:
    try:
        source, sink = [] if isinstance(pair, str | bytes) else pair
    except (TypeError, ValueError):
        raise InputError(f"each pair must be (source, sink), not {pair!r}") from None
    first, second = nodes.index(source), nodes.index(sink)
    if first == second:
        terminals(nodes, source, sink)  # words the refusal
    return first, second
