"""What travels to a worker and back, and what the worker does with it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mwuflow.arrays import Bools, Ints, Number
from mwuflow.errors import InputError
from mwuflow.maxflow.front_door import quickest
from mwuflow.maxflow.result import FlowResult
from mwuflow.network.capacities import USUAL_NAME, CapacityRule
from mwuflow.network.network import Network
from mwuflow.network.nodes import Nodes
from mwuflow.planning.failing.detours import Detours


class Question(NamedTuple):
    sources: Sequence[int] | Ints
    sinks: Sequence[int] | Ints
    eps: float
    failed: Sequence[int] | Ints | None = None  # edges
    watched: Ints | None = None  # nodes whose side of the cut is wanted


class Answer(NamedTuple):
    value: Number
    upper_bound: Number
    on_source_side: Bools | None  # for each watched node
    lost: Number = 0  # with failed edges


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
    """`network` is a slim one. Either all questions are about failures of one flow, or none is."""
    if not questions or questions[0].failed is None:
        return [_answer(question, _solve(network, question)) for question in questions]
    detours = Detours(intact := _solve(network, questions[0]))
    losses = (detours.lost(edges)[0] for *_, edges, _ in questions if edges is not None)
    return [Answer(intact.value - lost, intact.value - lost, None, lost) for lost in losses]


def _solve(network: Network, question: Question) -> FlowResult:
    try:
        # One thread, as the other cores have questions of their own.
        return quickest(network, question.sources, question.sinks, question.eps, threads=1)
    except InputError as error:
        raise Refused(question) from error


def _answer(question: Question, result: FlowResult) -> Answer:
    sides = None if question.watched is None else result.side[question.watched]
    return Answer(result.value, result.upper_bound, sides)
