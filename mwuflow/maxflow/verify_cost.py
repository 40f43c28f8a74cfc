"""Recheck that a flow is the cheapest of its value. Imports no solver.

No change of the flow can gain if each edge that could carry more costs at least the rise in price
along it, and each edge that could carry less costs at most that. A full node may add a toll, and an
idle one a rebate.
"""

import math
from typing import Any

import numpy as np

from mwuflow.arrays import Bools, Number, Numbers
from mwuflow.claims import check_array
from mwuflow.errors import CertificateError
from mwuflow.maxflow.result import FlowResult, cost_of
from mwuflow.network.numbers import is_whole, less

COST_TOLERANCE = 1e-7  # of the mean cost of the edges in use; integer costs get none


def verify_cost(
    result: FlowResult, ends: tuple[Bools, Bools], amounts: tuple[Numbers, ...], slack: Number
) -> None:
    """`amounts` are what each node supplies, takes and passes. The flow is already checked."""
    network, flow, cost = result.network, result.flow, result.network.cost
    if cost is None or result.cost is None:
        if not (cost is result.cost is result.prices is None):
            raise CertificateError("the answer and the graph do not agree on having costs")
        return
    if result.cost != cost_of(network, flow):
        raise CertificateError(
            f"the cost is {result.cost}, but the flow's is {cost_of(network, flow)}"
        )
    if result.prices is None and result.stopped:
        return  # it claims nothing
    whole = is_whole(cost)
    price, toll = (_exact(x, network.node_count, whole) for x in (result.prices, result.tolls))
    noise = 0 if whole else COST_TOLERANCE * _usual_cost(cost, flow)
    dust = slack + 1e-13 * np.abs(flow) if flow.dtype.kind == "f" else 0
    cost, back = _exact(cost, len(cost), whole), network.reverse_capacity
    rise = price[network.head] - (price + toll)[network.tail]
    back_rise = price[network.tail] - (price + toll)[network.head]
    pays = (less(network.capacity, np.maximum(flow, 0)) > dust) & (rise > cost + noise)
    pays |= (less(np.maximum(flow, 0), np.maximum(network.least_flow, 0)) > dust) & (
        rise < cost - noise
    )
    pays |= (less(back, np.maximum(-flow, 0)) > dust) & (back_rise > cost + noise)
    pays |= (-flow > dust) & (back_rise < cost - noise)
    if pays.any():
        tail, head = network.edge_ends(int(pays.argmax()))
        raise CertificateError(f"by the prices, another flow from {tail!r} to {head!r} would pay")
    supplied, delivered, passed = amounts
    limits = network.node_capacity
    spare = (
        True
        if limits is None
        else less(limits, passed) > slack + (1e-13 * passed if flow.dtype.kind == "f" else 0)
    )
    in_use = True if limits is None else passed > slack
    if (((toll < -noise) & in_use) | ((toll > noise) & spare)).any():
        raise CertificateError("a node that is not full has a toll, or one in use a rebate")
    signed = network.lower is not None
    _check_end("source", price, ends[0], result.supply, supplied, signed, slack, noise)
    _check_end("sink", -(price + toll), ends[1], result.demand, delivered, signed, slack, noise)


def _usual_cost(cost: Numbers, flow: Numbers) -> float:
    amount, size = np.abs(flow).astype(float), np.abs(cost)
    paid = float((amount / (amount.sum() or 1) * size).sum())
    return max(paid, float(size[size > 0].min()))


def _check_end(
    role: str,
    price: Numbers,
    unlimited: Bools,
    limit: Numbers | None,
    amount: Numbers,
    signed: bool,
    slack: Number,
    noise: Number,
) -> None:
    """A terminal with more to offer must not be in a dearer place than one that is in use."""
    spare = unlimited if limit is None else unlimited | (less(limit, amount) > slack)
    used = (amount > slack) | (unlimited & signed)
    if spare.any() and used.any() and price[spare].max() > price[used].min() + noise:
        raise CertificateError(f"by the prices, it would pay to use another {role}")


def _exact(numbers: Any, count: int, whole: bool) -> Numbers:
    """As numbers whose sums of three cannot wrap, and for integer costs cannot round."""
    numbers = np.zeros(count, int) if numbers is None else numbers
    check_array(numbers, "prices", "iufO", count, "nodes")
    kinds = set(map(type, numbers.tolist())) if numbers.dtype.hasobject else {int}
    if not (kinds <= {int} and (np.abs(numbers) < math.inf).all()) or (
        whole and not is_whole(numbers)
    ):
        raise CertificateError("a price is not a finite number of the costs' kind")
    if not whole:
        return numbers.astype(float)
    small = numbers.min(initial=0) > -(2**60) and numbers.max(initial=0) < 2**60
    return numbers.astype(np.int64 if small else object)
