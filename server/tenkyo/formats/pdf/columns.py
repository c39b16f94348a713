"""The order in which a page is read. It comes from where the text stands, not from the order in the file."""

from bisect import bisect
from collections.abc import Iterator

import numpy as np

from tenkyo.formats.pdf.lines import SAME_LINE, Line, rows

# A newspaper's column is 11 characters wide. Most cells of a table are narrower.
NARROWEST_COLUMN = 9
# Lines may hang their punctuation into the gutter.
_OVERHANG = 0.3
# A column's lines, indented or not, start within this of its edge.
_EDGE = 2.5
# Fewer are one or two lines with a wide space in them.
_FEWEST_LINES = 4
# Each cut halves the columns or peels one off, and a newspaper's page has 15 tiers.
_MOST_CUTS = 16
_MOST_GUTTERS_TRIED = 64

_BEFORE, _AFTER, _ACROSS = range(3)


def _gutter(parts: list[Line]) -> float | None:
    """The x that has the most full lines side by side, and the fewest lines across it."""
    long = [part for part in parts if part.right - part.left >= NARROWEST_COLUMN * part.size]
    if len(long) < 2:
        return None
    left, right, y, size = np.array([(part.left, part.right, part.y, part.size) for part in long]).T
    left, right = left + _OVERHANG * size, right - _OVERHANG * size
    starts, counts = np.unique(np.floor(left[left > right.min()]), return_counts=True)
    best, best_score = None, (0, 0)
    for x in starts[np.argsort(-counts, kind="stable")[:_MOST_GUTTERS_TRIED]].tolist():
        before, after = right <= x, left >= x
        across = np.sort(y[~before & ~after])
        # Lines are side by side only if no line across the gutter comes between them.
        bands = across.searchsorted(np.asarray(y))
        filled = np.array([np.bincount(bands[side], minlength=len(across) + 1) for side in (before, after)])
        score = (int(filled.min(axis=0)[filled.sum(axis=0) >= _FEWEST_LINES].sum()), -len(across))
        if score[0] and score > best_score:
            best, best_score = x, score
    return best


def _sides(parts: list[Line], gutter: float) -> dict[Line, int]:
    after = sorted(
        (part for part in parts if part.left + _OVERHANG * part.size >= gutter), key=lambda part: part.y
    )
    sides = dict.fromkeys(parts, _BEFORE) | dict.fromkeys(after, _AFTER)
    starts = [part.y for part in after if part.left - gutter < _EDGE * part.size]
    for part in parts:
        if sides[part] == _BEFORE and part.right - _OVERHANG * part.size > gutter:
            # A long address or formula may stick out over the next column, which goes on beside it.
            overfull = bisect(starts, part.y - part.size) < bisect(starts, part.y + part.size)
            sides[part] = _BEFORE if overfull else _ACROSS
    return sides


def _columns(parts: list[Line], cuts: int) -> Iterator[list[Line]]:
    gutter = _gutter(parts) if cuts else None
    if gutter is None:
        if parts:
            yield rows(parts)
        return

    sides = _sides(parts, gutter)
    levels = sorted(part.y for part in parts if sides[part] == _ACROSS)
    # Each band holds what is left of the gutter, what is right of it, and the line across that ends the band.
    bands: list[tuple[list[Line], ...]] = [([], [], []) for _ in range(len(levels) + 1)]
    for part in parts:
        reach = SAME_LINE * part.size
        band = bisect(levels, part.y - reach)
        level_with = band < len(levels) and levels[band] <= part.y + reach
        bands[band][_ACROSS if level_with else sides[part]].append(part)
    whole: list[Line] = []
    for before, after, across in bands:
        # A table of contents has its page numbers beyond the gutter, but they are not a column.
        if before and any(part.left - gutter < NARROWEST_COLUMN * part.size for part in after):
            yield from _columns(whole, 0)
            yield from _columns(before, cuts - 1)
            yield from _columns(after, cuts - 1)
            whole = []
        else:
            whole += before + after
        whole += across
    yield from _columns(whole, 0)


def columns(page: list[Line]) -> Iterator[list[Line]]:
    """Each column's lines. Text that runs another way, such as a caption in a vertical book, comes last."""
    layers: dict[int, list[Line]] = {}
    for part in page:
        layers.setdefault(part.direction, []).append(part)
    for layer in sorted(layers.values(), key=lambda layer: -sum(len(part.text) for part in layer)):
        yield from _columns(layer, _MOST_CUTS)
