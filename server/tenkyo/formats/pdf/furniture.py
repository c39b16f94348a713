"""What is printed around the text: running heads, page numbers and line numbers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise

from tenkyo.formats.pdf.lines import Line, usual_size

# A journal's foot may hold its name, a copyright line and a download stamp.
_MOST_ROWS = 3
# Left and right pages have different heads, and a chapter's first page has none.
_NEARBY_PAGES = 4
# In points: a scanned page with a text layer shifts a little from its neighbours.
_DRIFT = 6
# Furniture stands further from the text than the text's lines stand from each other.
_CLEARANCE = 0.8
# Larger type is a heading, which may also stand at the top of a page with the next number in it.
_LARGEST_TYPE = 1.15
_FEWEST_LINE_NUMBERS = 10

_PAGE_NUMBER = re.compile(
    r"[-‐–—―−－(（\[]*(?:[Pp]age|p\.)?(?:\d{1,4}(?:(?:/|of)\d{1,4})?|[ivx]{1,6})(?:ページ|頁)?[-‐–—―−－)）\]]*"
)
_NUMBER = re.compile(r"\d{1,6}")
_SENTENCE_END = tuple("。．")


def _edge_rows(page: list[Line], from_top: bool) -> list[list[Line]]:
    """The outermost rows that stand clear of the rest of the page, outermost first."""
    sign = 1 if from_top else -1
    spans = sorted(((*sorted((sign * line.top, sign * line.bottom)), n) for n, line in enumerate(page)))
    rows: list[list[Line]] = []
    clear = 0
    inner = -1e9
    for near, far, number in spans:
        line = page[int(number)]
        # A font's box may be much taller than its letters.
        slack = max(0, min(far - near - line.size, line.size)) / 2
        if near + slack >= inner:
            if rows and near + slack - inner > _CLEARANCE * line.size:
                clear = len(rows)
            if len(rows) == _MOST_ROWS:
                return rows[:clear]
            rows.append([])
        if far - near > 3 * line.size:
            return rows[:clear]
        rows[-1].append(line)
        inner = max(inner, far - slack)
    return rows


def _text(row: list[Line]) -> str:
    return " ".join(line.text for line in sorted(row, key=lambda line: line.left)).strip()


def _signatures(row: list[Line], page: int) -> Iterator[Hashable]:
    """What would be the same on another page if the row were furniture."""
    text = _text(row)
    if text.endswith(_SENTENCE_END):
        return
    yield "".join(_NUMBER.sub("", text).split())
    # A head that names the section changes, but the page number at its end keeps step with the pages.
    words = text.split()
    yield from (int(word) - page for word in words[:1] + words[-1:] if _NUMBER.fullmatch(word))


def _without_line_numbers(page: list[Line]) -> list[Line]:
    numbers = sorted((line for line in page if _NUMBER.fullmatch(line.text.strip())), key=lambda line: line.y)
    if len(numbers) < _FEWEST_LINE_NUMBERS:
        return page
    rest = [line for line in page if not _NUMBER.fullmatch(line.text.strip())]
    left, right = min((line.left for line in rest), default=0), max((line.right for line in rest), default=0)
    dropped: set[Line] = set()
    for margin in ([n for n in numbers if n.right < left], [n for n in numbers if n.left > right]):
        if sum(int(b.text) == int(a.text) + 1 for a, b in pairwise(margin)) >= _FEWEST_LINE_NUMBERS - 1:
            dropped.update(margin)
    return [line for line in page if line not in dropped]


def without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    if not any(pages):
        return pages
    largest = _LARGEST_TYPE * usual_size(line for page in pages for line in page)
    edges = [(_edge_rows(page, True), _edge_rows(page, False)) for page in pages]
    seen: defaultdict[tuple[Hashable, int], list[float]] = defaultdict(list)
    for number, (head, foot) in enumerate(edges):
        for row in head + foot:
            for signature in _signatures(row, number):
                seen[signature, number].append(row[0].top)

    def is_furniture(row: list[Line], number: int) -> bool:
        if _PAGE_NUMBER.fullmatch("".join(_text(row).split())):
            return True
        return min(line.size for line in row) <= largest and any(
            abs(top - row[0].top) < _DRIFT
            for signature in _signatures(row, number)
            for other in range(number - _NEARBY_PAGES, number + _NEARBY_PAGES + 1)
            if other != number
            for top in seen.get((signature, other), ())
        )

    kept = []
    for number, page in enumerate(pages):
        dropped: set[Line] = set()
        for rows in edges[number]:
            for row in rows:
                if not is_furniture(row, number):
                    break
                dropped.update(row)
        kept.append(_without_line_numbers([line for line in page if line not in dropped]))
    return kept
