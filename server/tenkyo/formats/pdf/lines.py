"""Runs into lines, without ruby."""

import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from tenkyo.formats.extracted import UNSPACED, raised, tidy
from tenkyo.formats.pdf.glyphs import WIDEST_SPACE, Run

# Ruby is half the size of its base, and a superscript about 0.7.
_RUBY_SIZE = 0.66
_RUBY_RISE = (0.4, 1.3)
_SUPERSCRIPT_SIZE = 0.85
_SUPERSCRIPT_RISE = 0.1
# Superscripts and subscripts lie within this of the middle of their line. The next line is beyond it.
SAME_LINE = 0.6
_NARROWEST_SPACE = 0.15
# No justified line has a space this wide. A table's row does.
_CELL_GAP = 2.5

_READING = re.compile(r"[ぁ-ゖァ-ヺー・ゝゞ﹅﹆•●、\s]+")
# Typesetters put thin space around Latin words in Japanese, which the writer did not type.
_SET_SPACE = re.compile(f" (?:(?<=[{UNSPACED}] )|(?=[{UNSPACED}]))")
_WIDE_SPACE = "\u2003"
_EMPHASIS_DOT = re.compile(f"[˙\u0307](?:(?<=[{UNSPACED}].)|(?=[{UNSPACED}]))")
# TeX's classic fonts draw an accent and its letter apart.
_ACCENTS = dict(zip("¨´ˆ˜ˇ¯˚", "\u0308\u0301\u0302\u0303\u030c\u0304\u030a", strict=True))
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([AEIOUYNCSZaeiouyncszrı])")


@dataclass(slots=True, eq=False)
class Line(Run):
    runs: Sequence[Run]
    tabular: bool
    marked: bool
    """Whether it opens with a raised mark, as a footnote does."""


def usual_size(runs: Iterable[Run]) -> float:
    """The size that most of the characters have."""
    counts: Counter[float] = Counter()
    for run in runs:
        counts[round(run.size, 1) or run.size] += len(run.text)
    return max(counts, key=counts.__getitem__)


def without_ruby(runs: list[Run]) -> list[Run]:
    """Ruby is small kana just above, or in vertical text to the right of, larger text."""
    if not runs:
        return runs
    places = np.array(sorted((run.y, run.left, run.right, run.size) for run in runs))
    levels, largest = places[:, 0].tolist(), places[:, 3].max()
    nearest, furthest = _RUBY_RISE

    def is_ruby(run: Run) -> bool:
        if run.size > _RUBY_SIZE * largest or not _READING.fullmatch(run.text):
            return False
        y, left, right, size = places[bisect(levels, run.y) : bisect(levels, run.y + furthest * largest)].T
        below = (y - run.y) / size
        beside = (left < run.right + run.size) & (right > run.left - run.size)
        return bool((beside & (run.size < _RUBY_SIZE * size) & (below > nearest) & (below < furthest)).any())

    return [run for run in runs if not is_ruby(run)]


def _join(runs: Sequence[Run]) -> Line:
    runs = sorted(runs, key=attrgetter("left"))
    widest = max(runs, key=lambda run: run.right - run.left)
    size, y = widest.size, widest.y
    parts: list[str] = []
    edge = runs[0].left
    tabular = marked = False
    for run in runs:
        gap = (run.left - edge) / size
        tabular |= gap > _CELL_GAP
        if gap > _NARROWEST_SPACE:
            parts.append(_WIDE_SPACE if gap > WIDEST_SPACE else " ")
        is_raised = run.size < _SUPERSCRIPT_SIZE * size and y - run.y > _SUPERSCRIPT_RISE * size
        marked |= is_raised and run is runs[0]
        parts.append(raised(run.text.strip()) if is_raised else run.text)
        edge = max(edge, run.right)
    top, bottom = min(run.top for run in runs), max(run.bottom for run in runs)
    return Line(
        "".join(parts), runs[0].left, edge, y, size, runs[0].direction, top, bottom, runs, tabular, marked
    )


def fragments(runs: Iterable[Run]) -> Iterator[Line]:
    """Lines, broken wherever a gap could be the gutter between columns."""
    held: list[Run] = []
    for run in runs:
        if not held:
            anchor, left, right = run, run.left, run.right
        em = max(run.size, anchor.size)
        # Some programs draw a line one font at a time, so a run may step back into it.
        gap = max(run.left - right, left - run.right)
        if (
            run.direction != anchor.direction
            or abs(run.y - anchor.y) > SAME_LINE * em
            or gap > WIDEST_SPACE * em
        ):
            yield _join(held)
            held, anchor, left, right = [], run, run.left, run.right
        held.append(run)
        left, right = min(left, run.left), max(right, run.right)
        if run.size > anchor.size:
            anchor = run
    if held:
        yield _join(held)


def rows(parts: Iterable[Line]) -> list[Line]:
    """The lines of one column, from the top."""
    groups: list[list[Line]] = []
    anchor = None
    for part in sorted(parts, key=lambda part: part.y):
        if anchor and part.y - anchor.y <= SAME_LINE * min(max(part.size, anchor.size), 2 * part.size):
            groups[-1].append(part)
            anchor = max(anchor, part, key=lambda line: line.right - line.left)
        else:
            groups.append([part])
            anchor = part
    return [
        _join([run for part in group for run in part.runs]) if group[1:] else group[0] for group in groups
    ]


def _composed(match: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])
    return letter if len(letter) == 1 else match[0]


def wording(line: Line) -> str:
    """The line's text as its writer typed it."""
    if line.text.isascii():
        return tidy(line.text)
    text = _SET_SPACE.sub("", line.text.replace("  ", " "))
    return tidy(_ACCENTED.sub(_composed, _EMPHASIS_DOT.sub("", text)))
