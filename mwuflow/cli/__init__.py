"""The `mwuflow` command. Only this package prints.

Its modules import numpy, and whatever needs it, inside functions: `--help` must not wait for it.
"""

import atexit
import gc
from collections.abc import Sequence
from typing import Annotated

import typer

import mwuflow
from mwuflow.cli.compare import compare
from mwuflow.cli.concurrent import concurrent
from mwuflow.cli.exits import reporting_failures
from mwuflow.cli.failures import failures
from mwuflow.cli.groups import with_option_groups
from mwuflow.cli.info import info
from mwuflow.cli.output import say
from mwuflow.cli.pairs import pairs
from mwuflow.cli.regret import regret
from mwuflow.cli.solve import solve
from mwuflow.cli.upgrade import upgrade
from mwuflow.cli.verify import verify
from mwuflow.cli.weakest import weakest

app = typer.Typer(
    help="Certified maximum flow and minimum cut by multiplicative weights.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    solve,
    concurrent,
    upgrade,
    failures,
    weakest,
    pairs,
    info,
    compare,
    verify,
    regret,
):
    app.command()(reporting_failures(with_option_groups(command)))


def _show_version(wanted: bool) -> None:
    if wanted:
        say([f"mwuflow {mwuflow.__version__}"])
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version."),
    ] = False,
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is None:  # the process is ours, and most of a short run is importing
        gc.set_threshold(500_000)
        atexit.register(gc.freeze)
    app(arguments, prog_name="mwuflow")
