"""What travels to a worker and back, and what the worker does with it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints, Number
from mwuflow.errors import InputError
from mwuflow.maxflow.front_door import quickest
from mwuflow.maxflow.result import FlowResult, cut_amounts
from mwuflow.network.capacities import USUAL_NAME, CapacityRule
from mwuflow.network.network import Network
from mwuflow.network.nodes import Nodes
from mwuflow.network.numbers import total


class Question(NamedTuple):
    sources: Sequence[int] | Ints
    sinks: Sequence[int] | Ints
    eps: float
    failed_edge: int | None = None
    watched: Ints | None = None  # nodes whose side of the cut is wanted
    baseline: Floats | None = None  # the capacities in a cut to compare with


class Answer(NamedTuple):
    value: Number
    upper_bound: Number
    on_source_side: Bools | None  # for each watched node
    fall: Number = 0  # from the baseline


class Refused(Exception):
    """Holds a question with no answer. Only the caller has the node names to say why."""


def slim(network: Network) -> Network:
    """The same capacities in plain arrays, without names or anything else that may not pickle."""
    if network.open_zones is not None:
        network = replace(network, open_zones=None)
    limits = network.node_capacity
    return Network(
        Nodes(range(network.node_count)),
        network.tail,
        network.head,
        network.directed,
        edge_attributes={USUAL_NAME: network.capacity},
        node_attributes={} if limits is None else {USUAL_NAME: limits},
        capacity_rule=CapacityRule(),
        reverse_column=None if network.reverse_column is None else network.reverse_capacity,
        node_limits=None if limits is None else USUAL_NAME,
        zones=network.zones,
    )


def answer_each(network: Network, questions: Sequence[Question]) -> list[Answer]:
    """`network` is a slim one."""
    return [_answer(network, question) for question in questions]


def _answer(network: Network, question: Question) -> Answer:
    if question.failed_edge is not None:
        network = _without(network, question.failed_edge)
    try:
        # One thread, as the other cores have questions of their own.
        result = quickest(network, question.sources, question.sinks, question.eps, threads=1)
    except InputError as error:
        raise Refused(question) from error
    sides = None if question.watched is None else result.source_side[question.watched]
    fall = 0 if question.baseline is None else _fall(question.baseline, result)
    return Answer(result.value, result.upper_bound, sides, fall)


def _fall(baseline: Floats, result: FlowResult) -> Number:
    """What both cuts hold cancels first, so that a huge edge hides no small difference."""
    now = cut_amounts(result.network, result.source_side, result.node_in_cut)
    amounts, kind = np.unique(np.concatenate([baseline, now]), return_inverse=True)
    terms = amounts * np.bincount(kind, np.repeat([1, -1], [len(baseline), len(now)]))
    fall = total(terms)
    return fall if fall > 2 * math.ulp(total(np.abs(terms))) else 0.0  # 0.1 + 0.2 ties with 0.3


def _without(network: Network, edge: int) -> Network:
    forward, back = network.capacity.copy(), network.reverse_capacity.copy()
    forward[edge] = back[edge] = 0
    return replace(
        network,
        edge_attributes={USUAL_NAME: forward},
        reverse_column=None if network.reverse_column is None else back,
    )
