"""Move flow from each demand's dearer paths to its cheapest.

A lane's odds are the exponential of its load times a rate, and its length is that, held under a
ceiling if it has one. Moving x from one path to another changes their difference in length by about
x · Σ rate · length over the lanes that they do not share. So a Newton step evens them out; it is
limited so that no length changes more than e-fold.
"""

import math

from mwuflow.arrays import Floats, Ints
from mwuflow.compiled.kernel import kernel, subroutine

NEGLIGIBLE = 1e-9  # a smaller relative difference in length is not worth a step
LENGTH, ODDS, GIVE, RATE = range(4)  # the columns of `lanes`; GIVE is 1 over the ceiling


@kernel
def add_loads(
    first_path: Ints, amount: Floats, first_dart: Ints, darts: Ints, slot: Ints, load: Floats
) -> None:
    for path in range(len(amount)):
        if amount[path] > 0:
            for dart in darts[first_dart[path] : first_dart[path + 1]]:
                load[slot[dart]] += amount[path]


@kernel
def shift(
    active: Ints, first_path: Ints, amount: Floats, first_dart: Ints, darts: Ints,
    slot: Ints, lanes: Floats, sign: Ints, margin: float,
) -> int:  # fmt: skip
    """Demands whose paths differ by less than `margin` leave `active`. Returns how many stay.

    `sign` is scratch, and all zero.
    """
    left = 0
    for k in active:
        best, least, most = first_path[k], math.inf, 0.0
        for path in range(first_path[k], first_path[k + 1]):
            cost = 0.0
            for dart in darts[first_dart[path] : first_dart[path + 1]]:
                cost += lanes[slot[dart], LENGTH]
            most = max(most, cost if amount[path] > 0 else 0.0)
            if cost < least:
                best, least = path, cost
        if most - least < margin:
            continue
        active[left], left = k, left + 1
        onto = darts[first_dart[best] : first_dart[best + 1]]
        for path in range(first_path[k], first_path[k + 1]):
            if path != best and amount[path] > 0:
                off = darts[first_dart[path] : first_dart[path + 1]]
                moved = _newton_step(off, onto, amount[path], slot, lanes, sign)
                amount[path] -= moved
                amount[best] += moved
    return left


@subroutine
def _newton_step(
    off: Ints, onto: Ints, most: float, slot: Ints, lanes: Floats, sign: Ints
) -> float:
    for dart in off:
        sign[slot[dart]] = -1
    for dart in onto:
        sign[slot[dart]] = 0 if sign[slot[dart]] < 0 else 1
    saving = curvature = steepest = size = 0.0
    for darts in (off, onto):
        for dart in darts:
            r = slot[dart]
            if sign[r]:
                length = lanes[r, LENGTH]
                saving -= sign[r] * length
                size += length
                curvature += length * lanes[r, RATE] * max(1 - length * lanes[r, GIVE], 1e-9)
                steepest = max(steepest, lanes[r, RATE])
    moved = min(most, saving / curvature, 1 / steepest) if saving > NEGLIGIBLE * size else 0.0
    for darts in (off, onto):
        for dart in darts:
            r = slot[dart]
            if sign[r]:
                x = sign[r] * moved * lanes[r, RATE]
                odds = lanes[r, ODDS] * (12 + x * (6 + x)) / (12 - x * (6 - x))  # e**x, for |x| ≤ 1
                lanes[r, ODDS], sign[r] = odds, 0
                lanes[r, LENGTH] = 1 / (1 / odds + lanes[r, GIVE]) if lanes[r, GIVE] else odds
    return moved
