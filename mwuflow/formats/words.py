"""A text as lines of words, for formats that separate numbers by blanks."""

from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.compiled.kernel import scanner
from mwuflow.errors import InputError
from mwuflow.formats.fields import Fields
from mwuflow.formats.text import NEWLINE, SPACE, Text

_LETTER, _COMMENT, _BLANK, _LINE_END = range(4)


class Lines(NamedTuple):
    """Line i starts at `offset[i]` and holds `width[i]` of the words, from `first[i]` on."""

    words: Fields
    offset: Ints
    first: Ints
    width: Ints

    def only(self, rows: Ints | Bools | slice) -> "Lines":
        return Lines(self.words, self.offset[rows], self.first[rows], self.width[rows])

    def filled(self) -> "Lines":
        return self.only(self.width > 0)

    def column(self, place: int) -> Fields:
        """The word at this place on each line, which must have one."""
        return self.words.only(self.first + place)

    def require(self, fits: Bools, advice: str) -> None:
        """Refuse the first line that does not fit."""
        if not fits.all():
            raise unreadable(self.words.text, int(self.offset[fits.argmin()]), advice)


def unreadable(text: Text, offset: int, advice: str) -> InputError:
    line = text.rest_of_line(offset).strip()[:60].expandtabs(1)
    return text.error(f"cannot read {line!r}: {advice}", offset)


def split_lines(text: Text, comments: bytes, blanks: bytes = b"", offset: int = 0) -> Lines:
    """The lines from `offset` on. Empty lines are kept, but not those that are all comment."""
    kinds = np.full(256, _LETTER, np.uint8)
    kinds[[*range(SPACE + 1), *blanks]] = _BLANK
    kinds[list(comments)] = _COMMENT
    kinds[NEWLINE] = _LINE_END
    room = len(text.data) + 1  # pages that are never written cost nothing
    start, end = (np.empty(room // 2, np.int32) for _ in range(2))
    line_start, first = (np.empty(text.data.count(b"\n") + 1, np.int32) for _ in range(2))
    words, lines = _split(text.codes, kinds, offset, start, end, line_start, first)
    fields = Fields(text, start[:words], end[:words])
    return Lines(fields, line_start[:lines], first[:lines], np.diff(first[: lines + 1]))


@scanner
def _split(
    codes: Ints, kinds: Ints, at: int, start: Ints, end: Ints, line_start: Ints, first: Ints
) -> tuple[int, int]:
    words = lines = 0
    while at < codes.size:
        line_start[lines], first[lines] = at, words
        kind = kinds[codes[at]]
        while kind in (_LETTER, _BLANK):
            if kind == _LETTER:
                start[words] = at
                while kinds[codes[at]] <= _COMMENT:  # 50% is not 50 and a comment
                    at += 1
                end[words] = at
                words += 1
            else:
                at += 1
            kind = kinds[codes[at]]
        while codes[at] != NEWLINE:
            at += 1
        at += 1
        if kind == _LINE_END or words > first[lines]:
            lines += 1
    first[lines] = words
    return words, lines
