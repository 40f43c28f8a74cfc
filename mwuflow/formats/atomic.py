"""Writing a file so that it appears whole or not at all, and never in place of an input."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from mwuflow.errors import InputError
from mwuflow.signals import tidy_when_terminated


def destination(file: str, inputs: Iterable[str | None]) -> Path:
    """Where `file` leads through any links, provided that it may be written."""
    target = Path(os.path.realpath(file))
    try:
        fault = _fault(target, [name for name in inputs if name and os.path.exists(name)])
    except OSError as error:
        fault = str(error.strerror).lower()
    if fault:
        raise InputError(f"cannot write the file: {fault}", file)
    return target


def _fault(target: Path, inputs: list[str]) -> str | None:
    if not target.parent.is_dir():
        return "its folder does not exist"
    if target.exists():
        if any(map(target.samefile, inputs)):
            return "it is the input, so choose another name"
        if not target.is_file():
            return "a folder or a device has that name"
        if not os.access(target, os.W_OK):
            return "it is read-only"
    return None if os.access(target.parent, os.W_OK | os.X_OK) else "its folder is read-only"


@contextmanager
def atomic_text(file: str, inputs: Iterable[str | None]) -> Iterator[TextIO]:
    """A UTF-8 stream whose content takes the place of `file` once the block has ended well."""
    target = destination(file, inputs)
    draft = target.with_name(f".mwuflow-{uuid.uuid4().hex}.tmp")
    with tidy_when_terminated():
        try:
            # Not tempfile, whose files only their owner may read.
            with open(
                draft, "x", encoding="utf-8", errors="backslashreplace", newline=""
            ) as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(draft, target)
        except OSError as error:
            raise OSError(error.errno, error.strerror, file) from None
        finally:
            draft.unlink(missing_ok=True)
