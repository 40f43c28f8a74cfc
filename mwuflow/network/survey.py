"""Facts about a network that need no terminals, no capacities and no direction."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csgraph

from mwuflow.arrays import Ints, Number
from mwuflow.errors import InputError
from mwuflow.network.columns import Column, numeric, numeric_names
from mwuflow.network.network import Network


class AttributeRange(NamedTuple):
    name: str
    least: Number
    most: Number
    missing: int
    fault: str | None = None  # why the numbers cannot be read

    @property
    def could_be_capacity(self) -> bool:
        return self.least >= 0 and self.most > 0


def attribute_ranges(attributes: Mapping[str, Column]) -> Iterator[AttributeRange]:
    for name in numeric_names(attributes):
        try:
            values, missing = numeric(attributes[name])
        except (OverflowError, InputError) as error:
            yield AttributeRange(name, math.nan, math.nan, 0, getattr(error, "cause", str(error)))
            continue
        present = values if missing is None else values[~missing]
        least, most = present[[present.argmin(), present.argmax()]].tolist()
        yield AttributeRange(name, least, most, len(values) - len(present))


def components(network: Network) -> Ints:
    """The number of each node's component, direction ignored."""
    entries = np.ones(network.edge_count, bool), (network.tail, network.head)
    matrix = coo_array(entries, shape=(network.node_count,) * 2)
    return csgraph.connected_components(matrix, directed=False)[1]


def busiest_pair(network: Network, component: Ints) -> list[int]:
    """Two nodes of the largest component: the one with most edges out, and another with most in."""
    inside = component == np.bincount(component).argmax()
    source = int((np.bincount(network.tail, minlength=len(inside)) * inside).argmax())
    inside[source] = False
    return [source, int(((1 + np.bincount(network.head, minlength=len(inside))) * inside).argmax())]
