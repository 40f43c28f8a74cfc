"""From options to a verified answer: the steps that maximum-flow commands share."""

import time
from dataclasses import dataclass, field
from typing import Any

import mwuflow
from mwuflow.cli.options import Algorithm, Ends, Reading, Stopping, Terms
from mwuflow.cli.progress import closing_gap, status
from mwuflow.errors import InputError

_ROLES = ("source", "supply"), ("sink", "demand")


@dataclass(frozen=True)
class Question:
    network: "mwuflow.Network"
    ends: dict[str, Any] = field(default_factory=dict)  # the arguments of `max_flow`
    reasons: tuple[str | None, str | None] = None, None  # for taking each end from the file


@dataclass(frozen=True)
class Run:
    result: "mwuflow.FlowResult"
    seconds: float  # of solving, without reading or checking


@status("Reading")
def read_question(reading: Reading, ends: Ends, terms: Terms) -> Question:
    """A file's own supplies and demands count unless the user gives any terminal."""
    from mwuflow.network.terminals import choose_terminals

    if terms.terminals == reading.file == "-":
        raise InputError("standard input can hold the graph or the terminals, but not both")
    if terms.terminals is None and terms.terminals_sheet is not None:
        raise InputError("--terminals-sheet needs --terminals FILE")
    network = reading.network().using(lower=terms.lower, cost=terms.cost).checked()
    nodes, named = network.nodes, [ends.source or [], ends.sink or []]
    amounts: list[dict[Any, Any]] = [{}, {}]
    if terms.terminals is not None:
        from mwuflow.formats.tables.terminals import read_terminals

        found = read_terminals(terms.terminals, nodes, reading.encoding, terms.terminals_sheet)
        amounts = [{nodes[node]: amount for node, amount in end.items()} for end in found]
    elif network.declared_amounts is not None and not any(named):
        return Question(network, {"cut": terms.cut.value})
    given = [names or list(limits) for names, limits in zip(named, amounts, strict=True)]
    try:
        chosen = choose_terminals(network, *given)
    except InputError:
        if terms.terminals is None or all(given):
            raise
        role, kind = _ROLES[bool(given[0])]
        cause = f"it gives no node a {kind}: head that column '{kind}', or add --{role} NAME"
        raise InputError(cause, terms.terminals) from None
    arguments: dict[str, Any] = {"cut": terms.cut.value}
    for (role, kind), end, names, limits in zip(_ROLES, chosen, named, amounts, strict=True):
        unlimited = [nodes[node] for node in end.nodes] if names or not limits else []
        if both := [name for name in unlimited if name in limits]:
            cause = f"{both[0]!r} has a {kind} here, but --{role} makes it unlimited: keep one"
            raise InputError(cause, terms.terminals)
        arguments |= {role: unlimited or None, kind: limits or None}
    return Question(network, arguments, (chosen[0].reason, chosen[1].reason))


def timed_solve(
    question: Question, stopping: Stopping, algorithm: Algorithm, trace: bool = False
) -> Run:
    """Ctrl-C while solving gives the best answer so far, marked as interrupted."""
    # Whether a plan fits may hang on the last unit.
    limited = question.ends.get("supply") or question.ends.get("demand")
    may_insist = stopping.eps is None and algorithm.crossover
    with closing_gap() as callback:
        max_flow = mwuflow.max_flow  # loaded before the clock starts
        options = algorithm.options()
        start = time.perf_counter()
        try:
            result = max_flow(
                question.network,
                **question.ends,
                eps=0 if limited and may_insist else stopping.allowed_gap,
                time_limit=stopping.time_limit,
                trace=trace,
                callback=callback,
                **options,
            )
        except mwuflow.Interrupted as interruption:
            result = interruption.result
        seconds = time.perf_counter() - start
        mwuflow.verify(result)
    return Run(result, seconds)
