"""The upgrade for one flow: the cheapest flow, when each edge has a free twin of today's capacity.

The cost is convex and piecewise linear in the target, and the prices give its slope. So Newton's
method finds the target that a budget pays for in a few steps.
"""

import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Floats, Number, Numbers, frozen
from mwuflow.errors import InputError
from mwuflow.maxflow.bounds import Unbounded
from mwuflow.maxflow.front_door import answer, prepared, quickest
from mwuflow.maxflow.plan import Plan
from mwuflow.multicommodity.lanes import buildable_lanes
from mwuflow.multicommodity.prices import least_distance, worth
from mwuflow.network.editing import with_added
from mwuflow.network.ends import Ends
from mwuflow.network.network import Network
from mwuflow.network.numbers import dot, is_whole, join, less, pack
from mwuflow.planning.upgrades.result import Upgrade
from mwuflow.watch import Interrupted, Watch

_CRUMB = 1e-10  # of the target: in floating point, a smaller addition is rounding


class _Offer(NamedTuple):
    added: Numbers
    price: Floats  # of each lane
    travel: float  # the cost of one more unit


def upgrade_flow(
    network: Network,
    ends: Ends,
    cost: Numbers,
    target: Number | None,
    budget: Number | None,
    watch: Watch,
) -> Upgrade:
    market = _Market(network, ends, cost, watch)
    after, bought = quickest(network, *ends[:2], 0), None
    plan = _Offer(np.zeros(len(cost), after.flow.dtype), np.zeros(2 * len(cost)), 0.0)
    if budget is not None:
        plan, bought = market.best_for(budget)
    elif target is not None and target > after.value:
        plan = market.cheapest(target)
    after = quickest(with_added(network, added := plan.added), *ends[:2], 0)
    if added[free := cost == 0].any():  # as little as will do, though it costs nothing
        paid = with_added(network, np.where(free, 0, added))
        sparing = _Market(paid, ends, np.where(free, 1, network.node_count), watch)
        added = np.where(free, sparing.cheapest(target or after.value).added, added)
        after = quickest(with_added(network, added), *ends[:2], 0)
    spent, paid_for = dot(added, cost), (target or after.value) * plan.travel
    proved = paid_for - worth(market.lanes.capacity, plan.price)
    return Upgrade(
        network,
        frozen(added),
        cost,
        cost=spent,
        lower_bound=spent if spent <= proved + _CRUMB * paid_for else max(proved, 0.0),
        target=target,
        budget=budget,
        upper_bound=bought and (after.value if after.value >= bought * (1 - 1e-10) else bought),
        after=after,
        lane_price=frozen(plan.price),
        solved_by=after.solved_by,
    )


def _in_whole_numbers(cost: Numbers) -> tuple[Numbers, int]:
    """Costs that were typed as decimals, and their factor: integers are solved exactly."""
    for scale in (10**places for places in range(1, 10) if not is_whole(cost)):
        if is_whole(whole := np.rint(cost * scale)) and np.array_equal(whole / scale, cost):
            return whole, scale
    return cost, 1


class _Market:
    def __init__(self, network: Network, ends: Ends, cost: Numbers, watch: Watch) -> None:
        self._network, self._ends, self._cost, self._watch = network, ends, cost, watch
        self.lanes = buildable_lanes(network)
        if least_distance(self.lanes, *ends[:2], np.zeros(2 * len(cost))) == math.inf:
            cause = "no edges lead from the source to the sink, so no upgrade helps"
            raise InputError(
                f"{cause}: list links that could be built with capacity 0", network.file
            )

    def cheapest(self, target: Number) -> _Offer:
        network, (sources, sinks, *_), roads = self._network, self._ends, self.lanes
        n, m, most = network.node_count, network.edge_count, pack([target, 0])
        ways = np.isin(np.arange(2 * m), roads.open_darts)
        new = np.where(ways, most[:1], most[1:]), most[:1].repeat(len(sources))
        twins = Network.from_arrays(
            np.r_[network.tail, network.tail, np.full(len(sources), n)],
            np.r_[network.head, network.head, sources],
            join([network.capacity, new[0][::2], new[1]]),
            join([network.reverse_capacity, new[0][1::2], 0 * new[1]]),
            node_count=n + 1,
        )
        cost, scale = _in_whole_numbers(self._cost)
        costs = join([np.zeros(m, int), cost, np.zeros(len(sources), int)])
        question = prepared(twins, None, sinks, {n: target}, None, None, cost=costs)
        try:
            found = answer(*question, Plan(0, small=False), self._watch)
        except Interrupted:  # what it holds is no plan
            raise KeyboardInterrupt from None
        if found.prices is None:
            raise TimeoutError("the time limit passed before there was any plan")
        flow = found.flow[:m] + found.flow[m : 2 * m]
        spare = less(np.where(flow < 0, network.reverse_capacity, network.capacity), np.abs(flow))
        crumb = _CRUMB * target if flow.dtype.kind == "f" else 0
        added = np.where(spare < -crumb, -spare, 0).astype(flow.dtype)
        rise = (found.prices[network.head] - found.prices[network.tail]).astype(float) / scale
        along = np.minimum(np.c_[rise, -rise], self._cost.astype(float)[:, None]).ravel()
        price = np.zeros(2 * m)
        np.maximum.at(price, roads.of_dart[ways], along[ways])
        price[roads.capacity == math.inf] = 0
        return _Offer(added, price, least_distance(roads, sources, sinks, price))

    def best_for(self, budget: Number) -> tuple[_Offer, float]:
        """And the most that the budget can buy, by the plan's prices."""
        network, cost = self._network, self._cost
        try:
            free = with_added(network, np.where(cost == 0, math.inf, 0))
            beyond = 2 * quickest(free, *self._ends[:2], 0).value + 1
        except Unbounded:
            cause = "any flow can be had for nothing, over edges that cost 0: give them a cost"
            raise InputError(cause, network.file) from None
        plan = proof = self.cheapest(beyond)
        most = math.inf
        while plan.travel:
            bound = (worth(self.lanes.capacity, plan.price) + budget) / plan.travel
            if bound >= most * (1 - 1e-13):
                break
            most, proof = bound, plan
            plan = self.cheapest(int(most) if most.is_integer() and most < 2**53 else most)
        if (spent := dot(plan.added, cost)) > budget:  # by rounding
            plan = plan._replace(added=np.where(cost == 0, 1, budget / spent) * plan.added)
        return proof._replace(added=plan.added), most
