"""`upgrade`: the question, for one flow or for a traffic matrix."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from mwuflow.arrays import Number, Numbers, frozen
from mwuflow.errors import InputError
from mwuflow.limits import check_limits
from mwuflow.multicommodity.solve import wanted_on
from mwuflow.network.columns import as_number
from mwuflow.network.convert import as_network
from mwuflow.network.ends import Ends
from mwuflow.network.lookup import terminals
from mwuflow.network.network import Capacity, Network
from mwuflow.planning.upgrades.one_flow import upgrade_flow
from mwuflow.planning.upgrades.result import Upgrade
from mwuflow.planning.upgrades.traffic import upgrade_traffic
from mwuflow.watch import Interrupted, Progress, Watch


def upgrade(
    graph: Any,
    source: Any = None,
    sink: Any = None,
    *,
    target: float | None = None,
    budget: float | None = None,
    cost: Capacity | None = None,
    demands: Any = None,
    duplex: bool = False,
    capacity: Capacity | None = None,
    default_capacity: float | None = None,
    unit: bool = False,
    directed: bool | None = None,
    eps: float = 0.01,
    crossover: bool = True,
    time_limit: float | None = None,
    callback: Callable[[Progress], object] | None = None,
    threads: int | None = None,
) -> Upgrade:
    """The cheapest capacity to add for a `target` flow, or the most flow that a `budget` buys.

    Each unit added to an edge costs 1, or else `cost`, which is given like `capacity`. It is added
    in each direction that the edge has. An edge of capacity 0 is a link that could be built.

    With `demands` in place of `source` and `sink`, the flow is a multiple of that traffic matrix,
    and `duplex`, `eps`, `crossover` and `callback` are as in `concurrent_flow`.
    A plan for one flow is always exact.
    """
    check_limits(eps, time_limit, threads, crossover)
    watch = Watch(time_limit, callback, threads)
    if (target is None) == (budget is None):
        raise InputError("give either a target (--target) or a budget (--budget)")
    if (demands is None) == (source is sink is None):
        raise InputError("give either a source and a sink, or demands")
    target, budget = _amount(target, "target"), _amount(budget, "budget")
    if target == 0:
        raise InputError("the target must be above 0")
    network = as_network(graph, directed).using(
        capacity, default_capacity=default_capacity, unit=unit
    )
    network.refuse_terms("an upgrade")
    network = replace(network, cost_name=None, lower_name=None)
    unit_cost = _unit_costs(network, cost)
    if demands is None:
        ends = Ends(*terminals(network.nodes, source, sink))
        return upgrade_flow(ends.seen_in(network), ends, unit_cost, target, budget, watch)
    question = network, wanted_on(network, demands), duplex, unit_cost, target, budget
    plan = upgrade_traffic(*question, eps, crossover, watch)
    if plan.stopped == "interrupted":
        raise Interrupted(plan)
    return plan


def _amount(given: Any, name: str) -> Number | None:
    try:
        amount = None if given is None else as_number(given)
    except ValueError:
        amount = math.nan
    if amount is not None and not 0 <= amount < 1e300:
        raise InputError(f"the {name} must be a finite number, and not negative: {given!r:.40}")
    return amount


def _unit_costs(network: Network, cost: Capacity | None) -> Numbers:
    if (found := network.using(cost=cost).cost) is None:
        return frozen(np.ones(network.edge_count, int))
    network.refuse_edges(found < 0, "has a negative cost: write 0 if free")
    return found
