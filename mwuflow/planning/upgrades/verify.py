"""Recheck a plan. Imports no solver.

Take prices that stay within each edge's unit cost. Sending v costs at least v times the distance
at these prices, and today's capacity pays for Σ capacity · price of that. The rest must be bought.
"""

import math

import numpy as np

from mwuflow.claims import TOLERANCE, check_array
from mwuflow.errors import CertificateError
from mwuflow.maxflow.result import FlowResult
from mwuflow.maxflow.verify import verify_flow
from mwuflow.multicommodity.lanes import buildable_lanes
from mwuflow.multicommodity.prices import distances, least_distance, worth
from mwuflow.multicommodity.verify import verify_concurrent
from mwuflow.network.editing import with_added
from mwuflow.planning.upgrades.result import Upgrade


def verify_upgrade(plan: Upgrade) -> None:
    network, after, edges = plan.network, plan.after, plan.network.edge_count
    added, unit_cost = (
        check_array(getattr(plan, name), name, "ifO", edges, "edges").astype(float)
        for name in ("added", "unit_cost")
    )
    if not all(((x >= 0) & (x < math.inf)).all() for x in (added, unit_cost)):
        raise CertificateError("an addition or a unit cost is negative or not finite")
    verify_flow(after) if isinstance(after, FlowResult) else verify_concurrent(after)
    upgraded, fields = (
        with_added(network, plan.added),
        ("tail", "head", "capacity", "reverse_capacity"),
    )
    if not all(np.array_equal(getattr(upgraded, x), getattr(after.network, x)) for x in fields):
        raise CertificateError("the flow is not on the network with these additions")
    if not abs(plan.cost - (spent := math.fsum(added * unit_cost))) <= TOLERANCE * spent:
        raise CertificateError(f"the cost is {plan.cost}, but the additions cost {spent}")
    if plan.target is not None and not plan.value >= plan.target * (1 - TOLERANCE):
        raise CertificateError(f"only {plan.value} fits, short of the target {plan.target}")
    if plan.budget is not None and not spent <= plan.budget * (1 + TOLERANCE):
        raise CertificateError(f"the additions cost {spent}, over the budget of {plan.budget}")
    _check_prices(plan, unit_cost)


def _check_prices(plan: Upgrade, unit_cost: np.ndarray) -> None:
    network, after = plan.network, plan.after
    price = check_array(plan.lane_price, "lane_price", "f", 2 * network.edge_count, "edges")
    if not ((price >= 0).all() and (price[::2] + price[1::2] <= unit_cost * (1 + 1e-12)).all()):
        raise CertificateError("a price is negative, or above its edge's unit cost")
    roads = buildable_lanes(network, getattr(after, "duplex", False))
    if isinstance(after, FlowResult):
        travel = least_distance(roads, *after.ends[:2], price)
    else:
        travel = math.fsum(after.demands.amount * distances(roads, after.demands, price))
    paid, sent = worth(roads.capacity, price), plan.value if plan.target is None else plan.target
    if not plan.lower_bound <= max(0.0, sent * travel * (1 + TOLERANCE) - paid):
        raise CertificateError(f"the prices do not prove a cost of {plan.lower_bound}")
    if plan.upper_bound is not None and not (
        plan.upper_bound * travel >= (paid + (plan.budget or 0)) * (1 - TOLERANCE) and travel
    ):
        raise CertificateError(f"the prices do not hold the budget to {plan.upper_bound}")
