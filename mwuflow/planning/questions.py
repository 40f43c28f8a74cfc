"""What travels to a worker and back, and what the worker does with it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints, Number
from mwuflow.errors import InputError
from mwuflow.maxflow.front_door import quickest
from mwuflow.maxflow.incremental import IncrementalFlow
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
    """`network` is a slim one. The questions are all about failures, or none is."""
    if questions and questions[0].failed_edge is not None:
        results = _after_failures(network, questions)
    else:
        results = (_intact(network, question) for question in questions)
    return list(map(_answer, questions, results))


def _intact(network: Network, question: Question) -> FlowResult:
    try:
        # One thread, as the other cores have questions of their own.
        return quickest(network, question.sources, question.sinks, question.eps, threads=1)
    except InputError as error:
        raise Refused(question) from error


def _after_failures(network: Network, questions: Sequence[Question]) -> Iterator[FlowResult]:
    """Each case starts from the flow of the one before, with that edge mended."""
    flow = IncrementalFlow(network, questions[0].sources, questions[0].sinks, threads=1)
    for question in questions:
        flow.network = network.without([question.failed_edge])
        yield flow.solve()


def _answer(question: Question, result: FlowResult) -> Answer:
    sides = None if question.watched is None else result.side[question.watched]
    fall = 0 if question.baseline is None else _fall(question.baseline, result)
    return Answer(result.value, result.upper_bound, sides, fall)


def _fall(baseline: Floats, result: FlowResult) -> Number:
    """What both cuts hold cancels first, so that a huge edge hides no small difference."""
    now = cut_amounts(result.network, result.side, result.node_in_cut)
    amounts, kind = np.unique(np.concatenate([baseline, now]), return_inverse=True)
    terms = amounts * np.bincount(kind, np.repeat([1, -1], [len(baseline), len(now)]))
    fall = total(terms)
    return fall if fall > 2 * math.ulp(total(np.abs(terms))) else 0.0  # 0.1 + 0.2 ties with 0.3
