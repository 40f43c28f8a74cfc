"""What stderr shows while the user waits: the library's notices, and the closing gap."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from mwuflow.cli import figures
from mwuflow.cli.output import warn

if TYPE_CHECKING:
    from mwuflow.watch import Progress


@contextmanager
def status(activity: str) -> Iterator[Callable[[str], None]]:
    """A line on a terminal that is erased afterwards. Yields a function that rewrites it."""
    with _showing_notices():
        if not sys.stderr.isatty():
            yield lambda text: None
            return
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner = Spinner("line", Text(activity))
        with Live(spinner, console=Console(stderr=True), transient=True, redirect_stdout=False):
            yield lambda text: spinner.update(text=Text(text))


@contextmanager
def closing_gap() -> "Iterator[Callable[[Progress], None]]":
    """Yields the callback for a solve."""
    with status("Solving") as show:
        yield lambda progress: show(_round_line(progress))


def _round_line(progress: "Progress") -> str:
    lower, upper = figures.bounds(progress.value, progress.upper_bound, progress.gap)
    gap = figures.percent(progress.gap)
    return f"Round {progress.rounds}: gap {gap}, {lower} to {upper}, {progress.seconds:.0f} s"


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


@contextmanager
def _showing_notices() -> Iterator[None]:
    log, handler = logging.getLogger("mwuflow"), _Notices()
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
