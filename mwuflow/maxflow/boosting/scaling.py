"""Capacities as float32, in a unit near the maximum flow, and never above the true ones."""

import math
import sys
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints, Number, Numbers
from mwuflow.compiled.kernel import kernel, span, subroutine
from mwuflow.electrical.graph import BlockGraph
from mwuflow.network.numbers import EXACT_IN_FLOAT, binary_exponent, in_units

NEGLIGIBLE = 2.0**-60  # of the upper bound
SPREAD = 1e9


class Scaled(NamedTuple):
    cap: Floats
    back: Floats
    exponent: int  # the unit is 2**exponent
    spread: bool  # the open darts span more decades than one scale can serve
    one_way: bool  # some dart between inner nodes is closed, or as good as closed

    @property
    def wild(self) -> bool:
        """Whether the first cuts can be far off, so that boosting must turn careful sooner."""
        return self.one_way or self.spread

    def units(self, amount: Number) -> float:
        return in_units(amount, self.exponent)


def scale(graph: BlockGraph, upper: Number) -> Scaled:
    """Clamp at twice an upper bound, and close darts into the source or out of the sink.

    Neither changes the maximum flow. Clamping also disposes of infinite capacities.
    """
    upper = sys.float_info.max if upper == math.inf else upper
    exponent = binary_exponent(upper)
    limits, shift = (graph.problem.cap, graph.problem.back), exponent
    if limits[0].dtype == object:
        limits, shift = (_shrunk(limits[0], upper), _shrunk(limits[1], upper)), 0
    factors = 2.0 ** -(shift // 2), 2.0 ** -(shift - shift // 2)  # one alone could overflow
    cap, back = np.empty(graph.edge_count, np.float32), np.empty(graph.edge_count, np.float32)
    sinks = np.zeros(graph.node_count, bool)
    sinks[graph.blocks.sinks] = True
    edges = graph.tail, graph.head, graph.origin, graph.inner, sinks
    clamp = 2 * in_units(upper, exponent)
    ranges = graph.blocks.over_edges(_scale, *edges, *limits, factors, clamp, cap, back)
    least, most, closed = zip(*ranges, strict=True)
    return Scaled(cap, back, exponent, bool(not 0 < max(most) <= SPREAD * min(least)), any(closed))


def _shrunk(integers: Numbers, upper: Number) -> Floats:
    bits = binary_exponent(upper)
    shift = max(0, bits - 52)
    shifted = (np.minimum(integers, 2 * int(upper)) >> shift).astype(float)
    return np.ldexp(np.maximum(shifted, (integers > 0) * NEGLIGIBLE**2), shift - bits)


@subroutine
def _rounded_down(amount: Number, factors: tuple[float, float], clamp: float) -> np.float32:
    exact = min(np.float64(amount) * factors[0] * factors[1], clamp)
    if exact < NEGLIGIBLE:
        return np.float32(0)
    rounded = np.float32(exact)
    unsure = amount > EXACT_IN_FLOAT  # an integer may have been rounded up already
    return np.float32(exact * (1 - 2.0**-23)) if np.float64(rounded) > exact or unsure else rounded


@kernel
def _scale(
    first: int,
    end: int,
    tail: Ints,
    head: Ints,
    origin: Ints,
    inner: Bools,
    sinks: Bools,
    true_cap: Numbers,
    true_back: Numbers,
    factors: tuple[float, float],
    clamp: float,
    cap: Floats,
    back: Floats,
) -> tuple[float, float, bool]:
    """Returns the least and the most of the darts that are truly open, and whether any is not."""
    least, most, closed = np.float32(np.inf), np.float32(0), False
    for e in span(first, end):
        forwards, backwards = true_cap[origin[e] >> 1], true_back[origin[e] >> 1]
        if origin[e] & 1:
            forwards, backwards = backwards, forwards
        along = _rounded_down(forwards, factors, clamp)
        against = _rounded_down(backwards, factors, clamp)
        most = max(most, along, against)
        least = min(least, along if forwards > 0 else least, against if backwards > 0 else least)
        if inner[head[e]]:
            closed |= min(along, against) == 0
        elif sinks[head[e]]:
            against = np.float32(0)
        else:
            along = np.float32(0)
        cap[e], back[e] = along, against
    return np.float64(least), np.float64(most), closed
