"""How every command ends: its exit code and, after a failure, one line on stderr."""

import functools
import os
import sys
import warnings
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NoReturn

import typer

from mwuflow.cli.output import warn
from mwuflow.errors import CertificateError, InputError, InputWarning


class ExitCode(IntEnum):
    FAILED = 1
    BAD_INPUT = 2
    STOPPED_SHORT = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141


def exit_if_stopped(reason: str | None) -> None:
    """End with the code for a run that stopped early, once its answer is printed."""
    if reason is not None:
        exit_with(ExitCode.INTERRUPTED if reason == "interrupted" else ExitCode.STOPPED_SHORT)


def reporting_failures(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def guarded(**options: Any) -> None:
        try:
            with warnings.catch_warnings(action="always", category=InputWarning):
                warnings.showwarning = lambda message, *_, **__: warn(f"Warning: {message}")
                command(**options)
        except InputError as error:
            exit_with(ExitCode.BAD_INPUT, f"Error: {error}")
        except CertificateError as error:
            exit_with(ExitCode.FAILED, f"CHECK FAILED: {error}. This is a bug: please report it.")
        except KeyboardInterrupt:
            exit_with(ExitCode.INTERRUPTED, "Interrupted.")
        except MemoryError:
            exit_with(ExitCode.FAILED, "Error: out of memory")
        except BrokenPipeError:
            # Python flushes stdout again on its way out, and would complain then.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            exit_with(ExitCode.CLOSED_PIPE)
        except TimeoutError as error:
            exit_with(ExitCode.STOPPED_SHORT, f"Stopped: {error}")
        except OSError as error:
            exit_with(ExitCode.FAILED, f"Error: {error}")

    return guarded


def exit_with(code: ExitCode, message: str | None = None) -> NoReturn:
    if message:
        warn(message)
    raise typer.Exit(code.value)
