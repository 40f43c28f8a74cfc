"""The `<NAME> value` lines that open a TNTP network or trips file."""

import re
from typing import NamedTuple

from mwuflow.formats.text import CUT_SHORT, Text
from mwuflow.formats.words import unreadable

COMMENTS = b"~#"

_END = "END OF METADATA"
_TAG = re.compile(r"\s*<([^<>]*)>(.*)")
_CONTENT = re.compile(rb"(?m)^[ \t]*[^\s%b]" % COMMENTS)
_COUNT = re.compile(r"([0-9]{1,30})[\s;]*(?:[~#].*)?")


class Metadata(NamedTuple):
    text: Text
    values: dict[str, str]  # by name, in capitals
    offsets: dict[str, int]
    end: int  # where the lines after the metadata start

    def whole_number(self, name: str, default: int) -> int:
        if name not in self.values:
            return default
        if not (match := _COUNT.fullmatch(self.values[name])):
            advice = f"write <{name}> and a whole number, in digits only"
            raise unreadable(self.text, self.offsets[name], advice)
        return int(match[1])


def read_metadata(text: Text) -> Metadata:
    values: dict[str, str] = {}
    offsets: dict[str, int] = {}
    for content in _CONTENT.finditer(text.data):
        offset = content.start()
        if not (tag := _TAG.match(text.rest_of_line(offset))):
            advice = f"a TNTP network starts with lines like '<NUMBER OF LINKS> 76', then <{_END}>"
            raise unreadable(text, offset, f"{advice}. Start a comment with '~'")
        name, value = " ".join(tag[1].upper().replace("_", " ").split()), tag[2].strip()
        if name == _END:
            return Metadata(text, values, offsets, text.data.index(b"\n", offset) + 1)
        if values.setdefault(name, value) != value and name != "ORIGINAL HEADER":
            raise text.error(f"{name[:40]!r} is given two values: keep one", offset)
        offsets[name] = offset
    raise text.error(f"there is no <{_END}> line: add it, {CUT_SHORT}", len(text.data) - 1)
