"""Edge lists as networkx writes them by default: `TAIL HEAD {'capacity': 3}`."""

import ast
import re
import warnings
from typing import Any

from mwuflow.formats.tables.split import after_comments
from mwuflow.formats.text import Text

_OPENING = re.compile(rb"""[^{\n"]*+(?<=[ \t,;])\{(?:\}|['"].*\})[ \t]*\n""")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")


def split_dictionaries(text: Text) -> tuple[Text, dict[int, dict[str, Any]]]:
    """The text with only the ends left, and any attributes by where their lines start in it."""
    if not _OPENING.match(text.data, after_comments(text.data)):
        return text, {}
    lines, attributes, offset, start = [], dict[int, dict[str, Any]](), 0, 0
    with warnings.catch_warnings(action="ignore"):  # Python's remarks on odd literals
        for line in text.data.splitlines(keepends=True):
            if after_comments(line) and not re.match(rb"\s*[#%]+[^\s#%].*\}\s*$", line):
                lines.append(line if not attributes else b"\n")
            else:
                ends, brace, rest = line.partition(b"{")
                lines.append(ends.rstrip(b" \t,;") + b"\n")
                attributes[start] = _dictionary((brace + rest).decode(), text, offset)
            offset, start = offset + len(line), start + len(lines[-1])
    return Text(text.file, b"".join(lines)), attributes


def _dictionary(source: str, text: Text, offset: int) -> dict[str, Any]:
    source = re.sub(r"(?<=: )inf(?=[,}])", "'inf'", _NUMPY_SCALAR.sub(r"\1", source))
    try:
        return {str(key): value for key, value in ast.literal_eval(source).items()}
    except (SyntaxError, ValueError, TypeError, AttributeError, MemoryError, RecursionError):
        cause = "cannot read this edge's attributes: write them like {'capacity': 3}"
        raise text.error(cause, offset) from None
