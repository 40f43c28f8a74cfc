"""A file's content as UTF-8 with Unix line ends, however it was compressed and encoded."""

import bz2
import gzip
import io
import lzma
import math
import sys
import zlib
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, BinaryIO

import numpy as np
from charset_normalizer import from_bytes

from mwuflow.arrays import Ints
from mwuflow.errors import InputError

MAX_BYTES = 2_000_000_000  # so that a place in the text is a 32-bit number
MAX_DEPTH = 100  # of nested blocks, elements or values
MAX_EXPANSION = 300  # graph files shrink 3 to 100 times
FREE_EXPANSION = 64_000_000  # bytes that any compressed file may expand to

NEWLINE, SPACE, QUOTE, HASH, PERCENT, MINUS, POINT, ZERO, NINE = b'\n "#%-.09'

_CHUNK = 1 << 20
_DECOMPRESSORS: dict[str, Callable[[BinaryIO], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}


@dataclass(frozen=True, repr=False)
class Text:
    """`data` ends in a newline, so a scanner that stops at one needs no other bound."""

    file: str
    data: bytes
    ends_mid_line: bool = False  # the file had no final line end, as when it is cut short

    @property
    def codes(self) -> Ints:
        return np.frombuffer(self.data, np.uint8)

    def line_at(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def rest_of_line(self, offset: int) -> str:
        return self.data[offset : self.data.index(b"\n", offset)].decode()

    def error(self, cause: str, offset: int | None = None) -> InputError:
        return InputError(cause, self.file, None if offset is None else self.line_at(offset))


def inner_extension(file: str) -> str:
    """The extension in lower case, under that of any compression."""
    path = PurePath(file.lower())
    return PurePath(path.stem).suffix if path.suffix in _DECOMPRESSORS else path.suffix


def load_text(file: str) -> Text:
    """The text of a file, or of standard input if `file` is "-"."""
    content = _content(file)
    file = "standard input" if file == "-" else file
    data = _as_utf8(content, file)
    del content
    if not data or data.isspace():
        raise InputError("the file is empty", file)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if ends_mid_line := not data.endswith(b"\n"):
        data += b"\n"
    _check_size(len(data), file)
    return Text(file, data, ends_mid_line)


def _content(file: str) -> bytes:
    decompress = _DECOMPRESSORS.get(PurePath(file).suffix.lower())
    content = io.BytesIO()
    try:
        source = nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb")  # noqa: SIM115
        with source as stored, decompress(stored) if decompress else stored as stream:
            while content.write(stream.read(_CHUNK)):
                _check_size(content.tell(), file)
                if decompress and content.tell() > FREE_EXPANSION + MAX_EXPANSION * stored.tell():
                    raise InputError(
                        f"it expands more than {MAX_EXPANSION} times: "
                        "if you trust it, decompress it first",
                        file,
                    )
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(f"cannot read the file: {reason.lower()}", file) from None
        raise InputError(
            f"cannot decompress the file ({error}): fetch it again, or correct its extension", file
        ) from None
    return content.getvalue()


def _as_utf8(content: bytes, file: str) -> bytes:
    # No threshold and no ranking: they take a few rare characters in valid UTF-8 for cp1252.
    matches = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None:
        raise InputError(
            "this is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8 or, "
            f"if it is compressed, decompress it or end its name in {' or '.join(_DECOMPRESSORS)}",
            file,
        )
    return content if match.encoding == "utf_8" and not match.bom else str(match).encode()


def _check_size(size: int, file: str) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"it holds more than the limit of {MAX_BYTES:,} bytes: "
            "pass so large a graph to Network.from_arrays",
            file,
        )
