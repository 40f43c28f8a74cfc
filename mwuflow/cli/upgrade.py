"""`mwuflow upgrade`: the cheapest capacity to add."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import mwuflow
from mwuflow.cli import figures, summary, traffic
from mwuflow.cli.batch import Top, listing
from mwuflow.cli.exits import exit_if_stopped
from mwuflow.cli.handover import Showing
from mwuflow.cli.options import Crossover, Ends, Reading, Stopping, Threads
from mwuflow.cli.output import Row, aligned, say_json
from mwuflow.cli.progress import closing_gap, status

if TYPE_CHECKING:
    from mwuflow import Upgrade

Target = Annotated[
    str | None, Option(metavar="N", help="The flow to reach; with --demands, their multiple.")
]
Budget = Annotated[str | None, Option(metavar="N", help="Reach as much as this sum pays for.")]
Cost = Annotated[
    str | None,
    Option(metavar="NAME", help="The edge attribute with the cost of each unit added. Default: 1."),
]


def upgrade(
    reading: Reading,
    ends: Ends,
    matrix: traffic.Traffic,
    stopping: Stopping,
    showing: Showing,
    target: Target = None,
    budget: Budget = None,
    cost: Cost = None,
    crossover: Crossover = True,
    threads: Threads = None,
    top: Top = 20,
) -> None:
    """Find the cheapest capacity to add for a target, or the most flow that a budget buys."""
    from mwuflow.formats.solution.planning import upgrade_record

    showing.check(reading.file, matrix.demands, table=True)
    with status("Reading"):
        network = showing.placed(reading.plain_network("upgrade"), reading)
        question, reasons = matrix.question(network, reading, ends)
    question |= {"eps": stopping.allowed_gap, "time_limit": stopping.time_limit, "threads": threads}
    aim: dict[str, Any] = {"target": target, "budget": budget, "cost": cost, "crossover": crossover}
    with closing_gap() as callback:
        try:
            plan = mwuflow.upgrade(network, **question, **aim, callback=callback)
        except mwuflow.Interrupted as interruption:
            plan = interruption.result
        mwuflow.verify(plan)
    showing.write(plan, "upgrade")
    if showing.as_json:
        say_json(upgrade_record(plan))
        return exit_if_stopped(plan.stopped)

    priced, unit = network.using(cost=cost), showing.unit
    if isinstance(plan.after, mwuflow.FlowResult):
        rows, of_flow = summary.question_rows(replace(plan.after, network=priced), *reasons), unit
    else:
        asked = replace(plan.after, demands=question["demands"])
        rows, of_flow = traffic.question_rows(asked, priced, unit), "times the demands"
    rows += [("", ""), *_today(network, question, plan, of_flow), *_plan_rows(plan, of_flow)]
    showing.say([*aligned(rows + showing.saved), *_table(plan, top, unit)])
    exit_if_stopped(plan.stopped)


def _today(
    network: "mwuflow.Network", question: dict[str, Any], plan: "Upgrade", unit: str
) -> Iterator[Row]:
    if not plan.stopped:
        solve: Any = mwuflow.concurrent_flow if "demands" in question else mwuflow.max_flow
        with status("Solving the network as it is"):
            now = solve(network, **question)
        yield "Today", figures.of("at least " * (not now.exact) + figures.rounded(now.value), unit)


def _plan_rows(plan: "Upgrade", unit: str) -> Iterator[Row]:
    if plan.target is not None:
        yield "Target", figures.of(figures.in_full(plan.target), unit)
    if plan.budget is not None:
        yield "Budget", figures.in_full(plan.budget)
    yield "Afterwards", figures.of(figures.rounded(plan.value), unit)
    yield "Cost", figures.rounded(plan.cost)
    yield "Lower bound", f"{figures.rounded(plan.lower_bound)}: no plan does as much for less"
    if plan.upper_bound is not None:
        yield (
            "Upper bound",
            f"{figures.of(figures.rounded(plan.upper_bound), unit)} for this budget",
        )
    yield "Gap", "0% (this is the best plan)" if plan.exact else figures.percent(plan.gap)
    if plan.stopped:
        yield "Stopped", f"{plan.stopped}; the plan works, and the bounds still hold"
    yield "Solved by", str(plan.solved_by)


def _table(plan: "Upgrade", top: int, unit: str) -> list[str]:
    if not (rows := plan.additions):
        return ["", "Nothing is added."]
    heading = ["From", "To", *(figures.heading(x, unit) for x in ("Capacity", "Add")), "Cost"]
    shown = [(str(x.tail), str(x.head), *map(figures.rounded, x[3:])) for x in rows[:top]]
    return listing(heading, shown, len(rows))
