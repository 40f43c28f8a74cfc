"""A file's content as composed UTF-8 with Unix line ends, however it was stored."""

import bz2
import io
import lzma
import math
import re
import sys
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse
from pathlib import PurePath
from typing import Any
from unicodedata import combining, is_normalized, normalize

import numpy as np
from charset_normalizer import from_bytes

from mwuflow.arrays import Ints
from mwuflow.errors import InputError

Offsets = Sequence[int] | Ints

MAX_BYTES = 2_000_000_000  # so that a place in the text is a 32-bit number
MAX_DEPTH = 100  # of nested blocks, elements or values
MAX_EXPANSION = 300  # graph files shrink 3 to 100 times
FREE_EXPANSION = 64_000_000  # bytes that any compressed file may expand to

NEWLINE, SPACE, QUOTE, HASH, PERCENT, MINUS, POINT, ZERO, NINE = b'\n "#%-.09'

CUT_SHORT = "or fetch the file again if it was cut short"

_CHUNK = 1 << 15
_CONTAINERS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how zip and old Office files begin
_DECOMPRESSORS = {
    ".gz": partial(zlib.decompressobj, 16 + zlib.MAX_WBITS),
    ".xz": lzma.LZMADecompressor,
    ".bz2": bz2.BZ2Decompressor,
}
# Windows-1252 spells a lone rare character of UTF-8 by chance, as in Fuß“, but none of these.
_MEANT_AS_UTF8 = re.compile(
    r"[\x80-\u021f\u0380-\u045f\u1e00-\u2bff\ufeff\U00010000-\U0010ffff]|[^\0-\x7f\ufffd]{2}"
)
# Where that chance is likely: an accent and a punctuation mark, as in JOSÉ’S or Fuß“.
_WINDOWS_PAIR = re.compile(rb"(?:[A-Z]{2}[\xc9-\xcb\xd2-\xdc]|[a-z]\xdf)[\x85\x91-\x97\xa0]")
_WIDE_LETTER = re.compile(rb"\0[0-9A-Za-z]\0")  # zero bytes that only pad come after a cell
_COMPOSABLE = re.compile(r"\w?[^\0-\u02ff]+")  # so that > and = never take an accent
_SIGNS = re.compile(r"[^\w\0-\u02ff]{100}")  # sorting accents is quadratic in their number


@dataclass(frozen=True, repr=False)
class Text:
    """`data` ends in a newline, so a scanner that stops at one needs no other bound."""

    file: str
    data: bytes
    ends_mid_line: bool = False  # the file had no final line end, as when it is cut short
    encoding: str | None = None  # if the user named it
    number_cells: Sequence[str] = ()  # the fractions that a workbook stored as numbers
    sheets: Sequence[str] = ()  # a workbook's, with the one that was read first

    @property
    def codes(self) -> Ints:
        return np.frombuffer(self.data, np.uint8)

    def line_at(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def line_of(self, offsets: Offsets, row: int) -> int:
        return self.line_at(offsets[row])

    def rest_of_line(self, offset: int) -> str:
        return self.data[offset : self.data.index(b"\n", offset)].decode()

    def row_error(self, offsets: Offsets) -> Callable[[int, str], InputError]:
        return lambda row, cause: self.error(cause, offsets[row])

    def error(self, cause: str, offset: int | None = None) -> InputError:
        return InputError(cause, self.file, None if offset is None else self.line_at(offset))


def inner_extension(file: str) -> str:
    """The extension in lower case, under that of any compression."""
    path = PurePath(file.lower())
    return PurePath(path.stem).suffix if path.suffix in _DECOMPRESSORS else path.suffix


def load_text(file: str, encoding: str | None = None, sheet: str | None = None) -> Text:
    """The text of a file, or of standard input if `file` is "-". A workbook's sheet becomes CSV."""
    data = _content(file)
    file = "standard input" if file == "-" else file
    numbers, sheets = list[str](), list[str]()
    if data.startswith(_CONTAINERS) and b"xl/workbook.xml" in data:
        from mwuflow.formats.tables.workbook import sheet_as_csv  # openpyxl is slow to import

        (data, numbers, sheets), encoding = sheet_as_csv(data, file, sheet), "utf-8"
    elif data.startswith(_CONTAINERS):
        cause = "zip archives, .xls, .ods and damaged or locked workbooks cannot be read"
        raise InputError(f"{cause}: use Save As to make an .xlsx or .csv file, or unzip it", file)
    elif sheet is not None:
        raise InputError("only Excel workbooks (.xlsx) have sheets: leave out --sheet", file)
    if encoding or not data.isascii():
        known = "utf-8" if data.startswith(BOM_UTF8) else encoding
        data = _as_utf8(data, known or _encoding(data), file)
    if not data or data.isspace():
        kind = "sheet" if sheets else "file"
        raise InputError(f"the {kind} is empty{other_sheets(sheets)}", file)
    if _WIDE_LETTER.search(data, 0, 1000):
        advice = "add --encoding utf-16-le, utf-16-be or utf-32, or save it as UTF-8"
        raise InputError(f"this looks like UTF-16 or UTF-32 text: {advice}", file)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if ends_mid_line := not data.endswith(b"\n"):
        data += b"\n"
    _check_size(len(data), file)
    return Text(file, data, ends_mid_line, encoding, numbers, sheets)


def other_sheets(sheets: Sequence[str]) -> str:
    """What to add to an error, as the table may be on another sheet."""
    others = " or ".join(map(repr, sheets[1:20]))
    return others and f". This is the sheet {sheets[0]!r}; --sheet chooses {others}"


def _content(file: str) -> bytes:
    decompressor = _DECOMPRESSORS.get(PurePath(file).suffix.lower())
    content = io.BytesIO()
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as stored:
            chunks = iter(partial(stored.read, _CHUNK), b"")
            for chunk in _expanded(chunks, decompressor, file) if decompressor else chunks:
                _check_size(content.tell() + len(chunk), file)
                content.write(chunk)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(f"cannot read the file: {reason.lower()}", file) from None
        cause = f"cannot decompress the file ({error}): fetch it again, or correct its extension"
        raise InputError(cause, file) from None
    return content.getvalue()


def _expanded(chunks: Iterator[bytes], decompressor: Any, file: str) -> Iterator[bytes]:
    """Every stream of the file: `lzma.open` and `bz2.open` stop in silence at padding or damage."""
    stream, room = decompressor(), FREE_EXPANSION
    for packed in chunks:
        room += MAX_EXPANSION * len(packed)
        while packed := packed.lstrip(b"\0") if stream.eof else packed:
            stream = decompressor() if stream.eof else stream
            chunk = stream.decompress(packed, min(room, MAX_BYTES) + 1)
            if (room := room - len(chunk)) < 0:
                cause = f"it expands more than {MAX_EXPANSION} times"
                raise InputError(f"{cause}: if you trust it, decompress it first", file)
            yield chunk
            packed = stream.unused_data
    if not stream.eof:
        raise EOFError("its last stream is cut short")


def _encoding(content: bytes) -> str:
    accented = filterfalse(bytes.isascii, io.BytesIO(content))
    if all(_WINDOWS_PAIR.sub(b"", line).isascii() for line in accented):
        return "cp1252"
    # No threshold and no ranking: they take a few rare characters in valid UTF-8 for cp1252.
    matches = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    fits = {name for match in matches for name in match.could_be_from_charset}
    if fits == {"cp1252"} and not _MEANT_AS_UTF8.search(content.decode(errors="replace")):
        return "cp1252"
    return "utf-16" if "utf_16" in fits else "utf-8"


def _as_utf8(content: bytes, encoding: str, file: str) -> bytes:
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
        if not is_normalized("NFC", text):
            if any(sum(map(bool, map(combining, run))) > 50 for run in _SIGNS.findall(text)):
                raise InputError("a letter has more than 50 accents: remove them", file)
            text = _COMPOSABLE.sub(lambda letters: normalize("NFC", letters[0]), text)
        return text.encode()
    except UnicodeDecodeError as error:
        line = None
        with suppress(UnicodeError):  # some codecs cannot replace
            line = len(content[: error.end].decode(encoding, "replace").encode().splitlines())
        raise InputError(
            f"this line is not text in {encoding}: save the whole file in one encoding, and name "
            "that with --encoding unless it is UTF-8. A compressed file needs .gz, .xz or .bz2",
            file,
            line,
        ) from None
    except (LookupError, UnicodeError):
        raise InputError(f"{encoding!r} is no encoding of text: try one like cp1250") from None


def _check_size(size: int, file: str) -> None:
    if size > MAX_BYTES:
        cause = f"it holds more than the limit of {MAX_BYTES:,} bytes"
        raise InputError(f"{cause}: pass so large a graph to Network.from_arrays", file)
