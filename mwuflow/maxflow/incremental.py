"""`IncrementalFlow`: solve, change a little, and solve again from the flow that is there."""

import math
import operator
from functools import cache, partial
from typing import Any

import numpy as np

from mwuflow.arrays import Ints, Numbers, frozen
from mwuflow.limits import check_limits
from mwuflow.maxflow.bounds import first_cut
from mwuflow.maxflow.exact.warm import Terms, WarmFlow
from mwuflow.maxflow.front_door import answer, max_flow, prepared, wants_smallest, with_smallest_cut
from mwuflow.maxflow.plan import Plan
from mwuflow.maxflow.result import FlowResult, cut_amounts
from mwuflow.network.ends import Ends, node_amounts, refuse_two_limits, without_infinite
from mwuflow.network.lookup import node_indices, refuse_overlap
from mwuflow.network.network import Network
from mwuflow.network.numbers import total
from mwuflow.network.problem import Reduction
from mwuflow.watch import Watch

_MODEL = "default_capacity", "unit", "node_capacity", "directed", "lower", "cost"


class IncrementalFlow:
    """A maximum flow that is kept up to date. It takes the arguments of `max_flow`.

    `update` changes capacities and amounts, and adds terminals. `solve` gives an ordinary exact
    result, which later calls leave unchanged. Its value and cut come from the flow of the last
    solve; the amount on each edge is worked out afresh when it is first read.
    """

    def __init__(
        self,
        graph: Any,
        source: Any = None,
        sink: Any = None,
        capacity: Any = None,
        eps: float = 0,
        time_limit: float | None = None,
        *,
        supply: Any = None,
        demand: Any = None,
        **options: Any,
    ) -> None:
        if unknown := options.keys() - max_flow.__kwdefaults__.keys():  # type: ignore[union-attr]
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        check_limits(eps, time_limit, options.get("threads"))
        model = {name: options.pop(name) for name in _MODEL if name in options}
        question = prepared(graph, source, sink, supply, demand, capacity, **model)
        self._network, self._ends = question
        self._terminals: Any = [  # the named ones come first
            np.split(nodes, [0 if given is None else len(self._indices(given, ""))])
            for nodes, given in zip(self._ends[:2], (source, sink), strict=True)
        ]
        self._limits = time_limit, options.pop("callback", None), options.pop("threads", None)
        self._smallest = wants_smallest(options.pop("cut", "largest"))
        self._stages = options
        self._warm: WarmFlow | None = None
        self._edges: tuple[Network, Reduction] | None = None

    def update(
        self,
        *,
        capacity: Any = None,
        source: Any = None,
        sink: Any = None,
        supply: Any = None,
        demand: Any = None,
    ) -> None:
        """`capacity` is as for `Network.with_capacity`. Terminals are added to those there are.

        A mapping of amounts changes the nodes that it names, and an array all of them. After an
        error nothing has changed.
        """
        network = self._network
        sources, supply = self._one_end(0, source, supply, "source", "supply")
        sinks, demand = self._one_end(1, sink, demand, "sink", "demand")
        ends = Ends(self._joined(0, sources), self._joined(1, sinks), supply, demand)
        refuse_overlap(network.nodes, ends.sources, ends.sinks)
        network = ends.seen_in(network if capacity is None else network.with_capacity(capacity))
        self._network, self._ends, self._terminals = network, ends, (sources, sinks)

    def __repr__(self) -> str:
        return f"<IncrementalFlow on {self._network!r}>"

    def _one_end(
        self, end: int, more: Any, given: Any, role: str, name: str
    ) -> tuple[tuple[Ints, Ints], Numbers | None]:
        """The terminals that were named and those with an infinite amount, and the amounts."""
        network, (named, endless) = self._network, self._terminals[end]
        amounts: Any = self._ends[2 + end]
        if more is not None and not (
            isinstance(more, np.ndarray) and more.dtype.kind == "b" and not more.any()
        ):
            named = self._union(named, self._indices(more, role))
        if given is not None:
            refuse_two_limits(network, named, given, role, name)
            now, amounts = without_infinite(node_amounts(network, given, name, amounts))
            if len(endless) or len(now):
                kept = endless[:0]
                if hasattr(given, "items"):
                    kept = np.setdiff1d(endless, [network.nodes.index(u) for u, _ in given.items()])
                endless = self._union(kept, now)
        return (named, endless), amounts

    def _indices(self, nodes: Any, role: str) -> Ints:
        return node_indices(self._network.nodes, nodes, role, self._network.shape)

    def _joined(self, end: int, terminals: tuple[Ints, Ints]) -> Ints:
        if all(map(operator.is_, terminals, self._terminals[end])):
            return self._ends[:2][end]
        return self._union(*terminals) if len(terminals[1]) else terminals[0]

    def _union(self, nodes: Ints, more: Ints) -> Ints:
        marks = np.zeros(self._network.node_count, bool)
        marks[nodes] = marks[more] = True
        return np.flatnonzero(marks)

    def solve(self) -> FlowResult:
        """The maximum flow and the minimum cut as things stand now."""
        return with_smallest_cut(self._solve()) if self._smallest else self._solve()

    def _solve(self) -> FlowResult:
        self._network = network = self._ends.seen_in(self._network)
        warm, self._warm = self._warm, None  # it is of no use if this is cut short
        if network.lower is not None or network.cost is not None:
            return self._solve_cold(self._limits[0])
        if self._edges is None or self._edges[0] is not network:
            self._edges = network, Reduction(network, self._ends.sources[:0], self._ends.sinks[:0])
        reduction, ends, watch = self._edges[1], self._ends, Watch(*self._limits)
        terms = Terms(reduction.problem, *reduction.at_nodes(ends), ends.integral)
        found = None
        if warm is not None and not (warm.has_infinite and self._may_be_unbounded(terms)):
            with watch:
                found = warm.solve(terms)
        if watch.stopped == "interrupted":
            raise KeyboardInterrupt
        if found is None:
            result = self._solve_cold(watch.seconds_left)
            if result.converged:
                self._warm = WarmFlow.of(terms, reduction.problem_flow(result.flow, result.passed))
            return result
        self._warm = warm
        return _result(network, ends, *reduction.cut(found[0]), found[1])

    def _may_be_unbounded(self, terms: Terms) -> bool:
        if not (len(terms.sources) and len(terms.sinks)):
            return False
        try:
            problem = terms.problem._replace(sources=terms.sources, sinks=terms.sinks)
            return first_cut(problem).capacity == math.inf
        except ValueError:  # the cold solve words it
            return True

    def _solve_cold(self, seconds: float | None) -> FlowResult:
        plan = Plan.of(self._network.edge_count, 0, **self._stages)
        return answer(self._network, self._ends, plan, Watch(seconds, *self._limits[1:]))


def _result(network: Network, ends: Ends, side: Any, in_cut: Any, value: int | None) -> FlowResult:
    cold = cache(partial(answer, network, ends, Plan(0, small=False), Watch()))
    side[ends.sinks] = False
    capacity: Any = value
    if value is None:
        capacity = cache(lambda: total(cut_amounts(network, side, in_cut, *ends[2:])))
    lazy: dict[str, Any] = {
        "sources": partial(network.nodes.named, ends.sources),
        "sinks": partial(network.nodes.named, ends.sinks),
        "flow": lambda: cold().flow,
        "delivery": lambda: cold().delivery,
    }
    return FlowResult(
        network,
        source_side=frozen(side.reshape(network.shape or -1)),
        value=capacity,
        upper_bound=capacity,
        eps=0,
        rounds=0,
        node_in_cut=in_cut if in_cut is None else frozen(in_cut),
        solved_by="presolve",
        supply=ends.supply,
        demand=ends.demand,
        **lazy,
    )
