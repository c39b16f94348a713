"""Code-point offsets to lines and columns, and back. No other module converts them."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from tenkyo.formats.masking import with_line_feeds

Encoding = Literal["utf-8", "utf-16", "utf-32"]
"""The unit that a column counts. With "utf-32" it is the code point."""

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
# Units are counted once for each stretch of this length, so a look-up costs the same on a line of any length.
_STRIDE = 512


class Position(NamedTuple):
    """Both count from 0."""

    line: int
    column: int


class LineIndex:
    """The lines of one version of a text."""

    def __init__(self, text: str, encoding: Encoding = "utf-32") -> None:
        self.text = text
        self._codec, self._unit_bytes = _CODECS[encoding]
        # Editors break lines at CR and LF only. `str.splitlines` also does at form feed, U+0085 and U+2028.
        lines = with_line_feeds(text).split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in lines[:-1])]

    def position(self, offset: int) -> Position:
        """Where the character at `offset` starts. An offset inside a CRLF is its line's end."""
        line = bisect_right(self._starts, max(offset, 0)) - 1
        start = self._starts[line]
        offset = min(max(offset, 0), self._line_end(line))
        return Position(line, self._units_before(offset) - self._units_before(start))

    def offset(self, line: int, column: int) -> int:
        """The character at a position. A column past the end of its line is that end, as LSP asks."""
        if line >= len(self._starts):
            return len(self.text)
        start = self._starts[line]
        offsets = range(start, self._line_end(line) + 1)
        return offsets[bisect_right(offsets, self._units_before(start) + column, key=self._units_before) - 1]

    def _line_end(self, line: int) -> int:
        if line + 1 == len(self._starts):
            return len(self.text)
        after = self._starts[line + 1]
        return after - (2 if self.text.endswith("\r\n", 0, after) else 1)

    def _units(self, start: int, end: int) -> int:
        return len(self.text[start:end].encode(self._codec, "surrogatepass")) // self._unit_bytes

    @cached_property
    def _milestones(self) -> list[int]:
        return [0, *accumulate(self._units(at, at + _STRIDE) for at in range(0, len(self.text), _STRIDE))]

    def _units_before(self, offset: int) -> int:
        if self._milestones[-1] == len(self.text):
            return offset
        stride, rest = divmod(offset, _STRIDE)
        return self._milestones[stride] + self._units(offset - rest, offset)
