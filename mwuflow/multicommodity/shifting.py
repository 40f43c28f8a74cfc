"""Move flow from each demand's dearer paths to its cheapest.

A lane's length is exp(sharpness · congestion) / capacity, with sharpness η / worst congestion.
 Moving x from
one path to another changes their difference in length by about x · sharpness · Σ length / capacity
over the lanes they do not share. So a Newton step evens them out; it is limited so that no length
changes more than e-fold.
"""

import math

from mwuflow.arrays import Floats, Ints
from mwuflow.compiled.kernel import kernel, subroutine

NEGLIGIBLE = 1e-9  # a smaller relative difference in length is not worth a step


@kernel
def add_loads(
    first_path: Ints, amount: Floats, first_dart: Ints, darts: Ints, lane: Ints, load: Floats
) -> None:
    for path in range(len(amount)):
        if amount[path] > 0:
            for dart in darts[first_dart[path] : first_dart[path + 1]]:
                load[lane[dart]] += amount[path]


@kernel
def shift(
    first_path: Ints, amount: Floats, first_dart: Ints, darts: Ints,
    lane: Ints, rate: Floats, length: Floats, sign: Ints, margin: float,
) -> None:  # fmt: skip
    """`rate` is sharpness / capacity for each lane. `sign` is scratch, and all zero.

    A demand whose paths differ in length by less than `margin` is left alone.
    """
    for k in range(len(first_path) - 1):
        if first_path[k + 1] - first_path[k] < 2:
            continue
        best, least, most = first_path[k], math.inf, 0.0
        for path in range(first_path[k], first_path[k + 1]):
            cost = _cost(darts[first_dart[path] : first_dart[path + 1]], lane, length)
            most = max(most, cost if amount[path] > 0 else 0.0)
            if cost < least:
                best, least = path, cost
        if most - least < margin:
            continue
        onto = darts[first_dart[best] : first_dart[best + 1]]
        for path in range(first_path[k], first_path[k + 1]):
            if path != best and amount[path] > 0:
                off = darts[first_dart[path] : first_dart[path + 1]]
                moved = _newton_step(off, onto, amount[path], lane, rate, length, sign)
                amount[path] -= moved
                amount[best] += moved


@subroutine
def _cost(darts: Ints, lane: Ints, length: Floats) -> float:
    cost = 0.0
    for dart in darts:
        cost += length[lane[dart]]
    return cost


@subroutine
def _newton_step(
    off: Ints, onto: Ints, most: float, lane: Ints, rate: Floats, length: Floats, sign: Ints
) -> float:
    for dart in off:
        sign[lane[dart]] -= 1
    for dart in onto:
        sign[lane[dart]] += 1
    saving = curvature = steepest = size = 0.0
    for darts in (off, onto):
        for dart in darts:
            r = lane[dart]
            if sign[r]:
                saving -= sign[r] * length[r]
                size += length[r]
                curvature += length[r] * rate[r]
                steepest = max(steepest, rate[r])
    moved = min(most, saving / curvature, 1 / steepest) if saving > NEGLIGIBLE * size else 0.0
    for darts in (off, onto):
        for dart in darts:
            r = lane[dart]
            if sign[r]:
                x = sign[r] * moved * rate[r]
                length[r] *= (12 + x * (6 + x)) / (12 - x * (6 - x))  # e**x, for |x| ≤ 1
                sign[r] = 0
    return moved
