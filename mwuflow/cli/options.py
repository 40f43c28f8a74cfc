"""The option groups that commands share, and what each one builds."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import mwuflow
from mwuflow.errors import InputError

if TYPE_CHECKING:
    from mwuflow.network.terminals import Terminals

DEFAULT_EPS = 0.01

AsJson = Annotated[bool, Option("--json", help="Write one JSON object instead of text.")]
Eps = Annotated[
    float | None,
    Option(metavar="E", help=f"Stop once within this share of the bound. Default: {DEFAULT_EPS}."),
]
TimeLimit = Annotated[
    float | None, Option(metavar="S", help="Stop solving after this many seconds.")
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The encoding of the input files, such as cp1250.")
]
Sheet = Annotated[
    str | None, Option(metavar="NAME", help="The sheet to read in a workbook. Default: the first.")
]
Crossover = Annotated[bool, Option(help="Go on from Hedge's approximation to the exact answer.")]
Threads = Annotated[
    int | None, Option(metavar="N", help="Threads to use. Default: one for each core.")
]


@dataclass(frozen=True)
class Reading:
    file: Annotated[
        str, Argument(metavar="FILE", help="The graph, maybe compressed; - is standard input.")
    ]
    format: Annotated[
        str | None, Option(metavar="NAME", help="The file's format, if its name misleads.")
    ] = None
    encoding: Encoding = None
    sheet: Sheet = None
    columns: Annotated[
        tuple[str, str] | None,
        Option(metavar="TAIL HEAD", help="The columns of a table that hold an edge's ends."),
    ] = None
    by_id: Annotated[bool, Option("--by-id", help="Name nodes by id, not by label.")] = False
    capacity: Annotated[
        str | None, Option(metavar="NAME", help="The edge attribute that holds the capacity.")
    ] = None
    default_capacity: Annotated[
        str | None, Option(metavar="N", help="The capacity of edges that lack the attribute.")
    ] = None
    unit: Annotated[bool, Option("--unit", help="Count every edge as 1.")] = False
    node_capacity: Annotated[
        str | None, Option(metavar="NAME", help="The node attribute that limits a node's flow.")
    ] = None
    directed: Annotated[
        bool | None,
        Option(
            "--directed/--undirected",
            help="Make every edge one-way, or two-way. Default: as in the file.",
            show_default=False,
        ),
    ] = None

    def arguments(self) -> list[str]:
        """These options as they are typed."""
        _, *options = asdict(self).items()
        words = [f"./{self.file}" if self.file.startswith("-") and self.file != "-" else self.file]
        for name, value in options:
            flag = f"--{name.replace('_', '-')}"
            if isinstance(value, str | tuple):
                words += [flag, value] if isinstance(value, str) else [flag, *value]
            elif value or (name == "directed" and value is False):
                words.append(flag if value else "--undirected")
        return words

    def network(self) -> "mwuflow.Network":
        options = asdict(self)  # the default capacity stays text, so that a huge integer is exact
        return mwuflow.read(options.pop("file"), **options)

    def plain_network(self, command: str) -> "mwuflow.Network":
        """For a command that knows capacities alone."""
        return without_terms(self.network(), command).checked()


def without_terms(network: "mwuflow.Network", command: str) -> "mwuflow.Network":
    if network.lower_name or network.cost_name:
        cause = f"`{command}` does not handle costs or lower bounds: use `mwuflow solve`"
        raise InputError(cause, network.file)
    return network


@dataclass(frozen=True)
class Ends:
    source: Annotated[
        list[str] | None,
        Option(
            metavar="NODE",
            help="Where the flow starts; repeat for several. Default: from the file.",
        ),
    ] = None
    sink: Annotated[
        list[str] | None,
        Option(
            metavar="NODE", help="Where the flow ends; repeat for several. Default: from the file."
        ),
    ] = None

    def terminals(self, network: "mwuflow.Network") -> "tuple[Terminals, Terminals]":
        from mwuflow.network.terminals import choose_terminals

        return choose_terminals(network, self.source or (), self.sink or ())


class CutName(StrEnum):
    largest = "largest"
    smallest = "smallest"


@dataclass(frozen=True)
class Terms:
    terminals: Annotated[
        str | None,
        Option(metavar="FILE", help="A table of nodes and amounts: supplies +, demands -, or inf."),
    ] = None
    terminals_sheet: Sheet = None
    lower: Annotated[
        str | None, Option(metavar="NAME", help="The edge attribute with an arc's least flow.")
    ] = None
    cost: Annotated[
        str | None,
        Option(metavar="NAME", help="Find the cheapest maximum flow, by this edge attribute."),
    ] = None
    cut: Annotated[CutName, Option(help="Of cuts that tie, the one with this source side.")] = (
        CutName.largest
    )


@dataclass(frozen=True)
class Stopping:
    eps: Eps = None
    exact: Annotated[bool, Option("--exact", help="Find the maximum itself, as --eps 0 does.")] = (
        False
    )
    time_limit: TimeLimit = None

    def __post_init__(self) -> None:
        if self.exact and self.eps:
            raise InputError(f"--exact allows no gap, but --eps allows {self.eps:g}: leave one out")

    @property
    def allowed_gap(self) -> float:
        if self.eps is not None:
            return self.eps
        return 0.0 if self.exact else DEFAULT_EPS


class MethodName(StrEnum):
    Feedback = "feedback"
    Classic = "classic"


class SolverName(StrEnum):
    Multigrid = "multigrid"
    PyAMG = "pyamg"
    JacobiCG = "cg"


@dataclass(frozen=True)
class Algorithm:
    presolve: Annotated[
        bool, Option(help="On a large graph, try exact algorithms before boosting.")
    ] = True
    crossover: Crossover = True
    method: Annotated[
        MethodName | None,
        Option(help="The boosting method; skips presolve. classic needs an undirected graph."),
    ] = None
    solver: Annotated[SolverName | None, Option(help="The Laplacian solver; skips presolve.")] = (
        None
    )
    learner: Annotated[
        str | None,
        Option(metavar="NAME", help="Run the classic method with a learner of `mwuflow regret`."),
    ] = None
    threads: Threads = None

    def options(self) -> dict[str, Any]:
        """For `max_flow`. Each method and solver is named after its public class."""
        chosen = {"method": self.method, "solver": self.solver}
        made = {name: getattr(mwuflow, choice.name)() for name, choice in chosen.items() if choice}
        options = asdict(self) | made
        if options.pop("learner") is not None:
            from mwuflow.learn.contest import LEARNERS, with_hedges_step

            if self.method == MethodName.Feedback:
                raise InputError("--learner is for the classic method: leave out --method feedback")
            name = known(self.learner or "", LEARNERS, "learner")
            options["method"] = mwuflow.Classic(partial(with_hedges_step, name))
        return options


def known(name: str, choices: dict[str, Any], kind: str) -> str:
    if (key := name.lower().replace("-", "_")) not in choices:
        raise InputError(f"there is no {kind} {name!r}: choose from {', '.join(choices)}")
    return key
