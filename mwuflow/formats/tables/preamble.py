"""What the SNAP, KONECT, PACE or `N M` header of an edge list declares."""

import re
from typing import NamedTuple

from mwuflow.formats.tables.split import after_comments
from mwuflow.formats.text import Text

_COUNT = rb"([0-9]{1,30})"
_PACE = re.compile(
    rb"(?:\s*+[c#%%]\b.*+\n|\s*+[#%%].*+\n)*+\s*+p[ \t]+([a-z]+)[ \t]+%s[ \t]+%s[ \t]*\n"
    % (_COUNT, _COUNT)
)
_KONECT = re.compile(
    rb"\s*%%[ \t]*(sym|asym|bip)[ \t]+\w+[ \t]*\n(?:\s*%%[ \t]*%s[ \t0-9]*\n)?" % _COUNT
)
_SNAP_COUNTS = re.compile(rb"(?i)nodes:[ \t]*[0-9]+[ \t,]+edges:[ \t]*%s\s" % _COUNT)
_SNAP_DIRECTION = re.compile(rb"(?im)^[#% \t]*(un)?directed(?: graph\b|[ \t]*$)")
_TWO_COUNTS = re.compile(rb"[ \t]*([0-9]{1,18})[ \t]+([0-9]{1,18})[ \t]*\n\s*+(.*)")


class Preamble(NamedTuple):
    directed: bool | None = None
    edges: int = 0
    offset: int = 0  # of the counts
    nodes: int | None = None  # where they are numbered from 1
    konect: bool = False
    bipartite: bool = False


def read_preamble(text: Text) -> tuple[Preamble, Text]:
    """Also the text, with any of PACE's own lines emptied."""
    if pace := _PACE.match(text.data):
        return _read_pace(text, pace)
    comments = text.data[: after_comments(text.data)]
    if konect := _KONECT.match(comments):
        kind, edges = konect[1], int(konect[2] or 0)
        return Preamble(
            kind == b"asym", edges, max(konect.start(2), 0), None, True, kind == b"bip"
        ), text
    counts = _SNAP_COUNTS.search(comments)
    edges, offset = (int(counts[1]), counts.start()) if counts else (0, 0)
    return Preamble(_snap_direction(comments), edges, offset), text


def _snap_direction(comments: bytes) -> bool | None:
    stated = _SNAP_DIRECTION.search(comments)
    mentions = set(re.findall(rb"\b(un)?directed\b", comments.lower()))
    if not stated or len(mentions) > 1 or b"saved twice" in comments:
        return None
    return not stated[1]


def _read_pace(text: Text, problem: re.Match[bytes]) -> tuple[Preamble, Text]:
    rows = text.data[problem.end() - 1 :]
    if b"c" in rows:
        rows = re.sub(rb"\n[ \t]*c\b.*+", b"\n", rows)
    if re.match(rb"\s*[aen]\s", rows):
        raise text.error(
            f"this is a DIMACS {problem[1].decode()!r} problem, not an edge list: "
            "write it as 'p max', or keep only 'TAIL HEAD CAPACITY' on each line",
            problem.start(1),
        )
    above = text.data.count(b"\n", 0, problem.end() - 1)
    preamble = Preamble(False, int(problem[3]), above, int(problem[2]))
    return preamble, Text(text.file, b"\n" * above + rows)


def without_count_line(text: Text) -> Text:
    """Textbooks and contests start a list with `N M`. Among bare pairs that could be an edge."""
    counts = _TWO_COUNTS.match(text.data, after_comments(text.data))
    if not counts or not 0 <= text.data.count(b"\n", counts.start(3)) - int(counts[2]) <= 3:
        return text
    words, width = text.data[counts.start(3) :].split(), len(counts[3].split())
    if not width or len(words) != width * int(counts[2]):
        return text
    if len({*words[::width], *words[1::width]}) > int(counts[1]):
        return text
    if width > 2:
        return Text(text.file, text.data[: counts.start()] + text.data[counts.end(2) :])
    raise text.error(
        "this line could be an edge, or the counts of nodes and edges: "
        "start it with '# ' if it is the counts, or put 'from to' above it",
        counts.start(),
    )
