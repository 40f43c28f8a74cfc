"""The upgrade for a traffic matrix: Hedge over each link's price, and then the crossover."""

import math
from dataclasses import replace

import numpy as np

from mwuflow.arrays import Number, Numbers, frozen
from mwuflow.errors import InputError
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.goals import Expansion, Fit, Growth
from mwuflow.multicommodity.lanes import buildable_lanes
from mwuflow.multicommodity.oracle import priced
from mwuflow.multicommodity.routes import Routes
from mwuflow.multicommodity.search import BOUNDLESS, EXACT, Best, Boundless, search
from mwuflow.multicommodity.solve import Units, result_of
from mwuflow.network.editing import with_added
from mwuflow.network.network import Network
from mwuflow.planning.upgrades.result import Upgrade
from mwuflow.watch import Watch


def upgrade_traffic(
    network: Network,
    wanted: Demands,
    duplex: bool,
    cost: Numbers,
    target: Number | None,
    budget: Number | None,
    eps: float,
    may_cross: bool,
    watch: Watch,
) -> Upgrade:
    units = Units(buildable_lanes(network, duplex), wanted)
    money = (dearest := float(cost.max(initial=0)) or 1.0) * units.capacity
    aim = None if target is None else target / units.multiple
    goal = Expansion(
        units.lanes,
        cost.astype(float) / dearest,
        aim,
        (budget or 0) / money,
        units.demands.amount.sum(),
    )
    routes = Routes(units.lanes, units.demands)
    best = search(routes, goal, eps, may_cross, watch, units.multiple if aim is None else money)
    _refuse_without_a_plan(network, wanted, best, watch)
    (_, multiple, _), _, load = best.routed
    added, (bound, price, _, travel) = goal.added(multiple * load) * units.capacity, best.priced
    spent, exact = math.fsum(added * cost.astype(float)), best.gap <= EXACT
    if budget is not None and spent > budget:  # by rounding
        added, spent = added * np.where(cost == 0, 1, budget / spent), budget
    least = max(0.0, multiple * travel - (goal.capacity * price).sum()) * money
    lane_price = np.zeros(len(units.lanes.capacity))
    lane_price[goal.limited] = price * dearest

    # The upgraded network needs a bound of its own, and the same prices give one.
    upgraded = with_added(network, added)
    widened = units.lanes.capacity + np.repeat(added, 2) / units.capacity
    larger = Growth(units.lanes._replace(capacity=widened))
    there = priced(routes, larger, price if travel else 1 / goal.scale, math.inf, keep=False)
    if not there.travel:
        raise Boundless(BOUNDLESS)
    fit = max(larger.fit(load), Fit(multiple, multiple))
    routing = Best(best.routed._replace(fit=fit), there, best.solved_by)
    after = result_of(upgraded, wanted, duplex, units, routing, 0, Watch())
    after = replace(after, eps=min(after.gap, 1 - 1e-12))
    return Upgrade(
        network,
        frozen(added),
        cost,
        cost=spent,
        lower_bound=spent if exact else min(float(least), spent),
        target=target,
        budget=budget,
        upper_bound=None if budget is None else after.value if exact else bound * units.multiple,
        after=after,
        lane_price=frozen(lane_price),
        solved_by=best.solved_by,
        stopped=watch.stopped,
    )


def _refuse_without_a_plan(network: Network, wanted: Demands, best: Best, watch: Watch) -> None:
    if best.stranded:
        lost = np.flatnonzero(best.priced.distance == math.inf)
        origin, destination = (network.nodes[end[lost[0]]] for end in wanted[:2])
        others = f" (nor for {len(lost) - 1:,} more pairs)" * (len(lost) > 1)
        cause = f"no edges lead from {origin!r} to {destination!r}{others}, so no upgrade helps"
        raise InputError(f"{cause}: list links that could be built with capacity 0", network.file)
    if watch.history and not best.routed.fit.multiple:
        raise InputError("some demand has no path with capacity, and a budget of 0 builds none")
    if watch.stopped and not watch.history:
        if watch.stopped == "interrupted":
            raise KeyboardInterrupt
        raise TimeoutError("the time limit passed before there was any plan")
