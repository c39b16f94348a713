"""One column's lines into pieces of paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from tenkyo.formats.pdf.columns import NARROWEST_COLUMN
from tenkyo.formats.pdf.lines import Line, wording

# Notes are a tenth smaller than the body. Japanese type is set up to 8% smaller than the Latin beside it.
_SAME_SIZE = 0.085
# An indent is an em. An opening bracket at the start of a line is shifted by half of one.
_INDENT = 0.7
# Rules about punctuation at the ends of lines leave a full line this much short.
_RAGGED = 1.6
_RAGGED_IN_SENTENCE = 3.2
_ALIGNED = 0.2
_LONG_WORD = 5
# Extra space between lines that marks a new paragraph, and more that a tall formula in a line can't explain.
_PARAGRAPH_SPACE = 0.3
_FLOAT_SPACE = 0.9
_WIDEST_LEADING = 3.2
# An abstract or a quotation has its own margins, which are judged from this many lines above and below.
_NEIGHBOURS = 2

_SENTENCE_END = re.compile(r"[。．.!?！？」』][）)\"”’⁰¹²³⁴-⁹⁾﹡]*$")
_LEADER = re.compile(r"(?:[.．・…·] ?){5}\d{1,4}$")
_CAPTION_OR_NOTE = re.compile(
    r"(?:図|表|写真|Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE|Algorithm) ?"
    r"\d+(?:[.-]\d+)*+(?:[\s:：]|[.．]\D|$|(?!中|参照)[一-鿿ァ-ヺ「A-Z])"
    r"|[*∗†‡※]|注 ?[\d:：)）]"
)
_ITEM = re.compile(
    r"[•●○■□◆◇・▪‣\uf0a7\uf0b7①-⑳]|\[\d+\]|[(（]\d{1,2}[)）]|\d{1,2}(?:\.\d{1,2})*(?:[.)]\s*|\s+)[^\sa-z\d]"
)
_LATIN_WORD = re.compile(r"[!-~]*")
_LOWER_CASE = re.compile(r"[a-z]{2}[a-z,.-]*(?: |$)")


@dataclass(frozen=True, slots=True)
class Piece:
    """The part of a paragraph that stands unbroken in one column."""

    lines: tuple[str, ...]
    page: int
    size: float
    direction: int
    width: float
    aside: bool
    """A caption, a note or a table's row."""
    indented: bool
    starts_full: bool
    ends_full: bool

    @property
    def finished(self) -> bool:
        return _ends_sentence(self.lines[-1])

    @property
    def is_contents_entry(self) -> bool:
        return _has_leader(self.lines[-1])


def same_size(a: float, b: float) -> bool:
    return abs(a - b) <= _SAME_SIZE * max(a, b)


def _ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


def _has_leader(text: str) -> bool:
    return text[-1].isdigit() and bool(_LEADER.search(text[-20:]))


def _is_wide(line: Line) -> bool:
    return line.right - line.left >= NARROWEST_COLUMN * line.size and not line.tabular


def _right_margin(lines: list[Line]) -> float:
    """A few lines may stick out into the margin, but no two of them end at the same place."""
    wide = sorted(filter(_is_wide, lines), key=lambda line: -line.right)
    shared = (
        a.right for a, b in pairwise(wide[len(wide) // 10 :]) if a.right - b.right < _LONG_WORD * a.size
    )
    return next(shared, wide[0].right if wide else 0)


def _fullness(lines: list[Line], texts: list[str]) -> Iterator[bool]:
    """For each line, whether it ends because nothing more would fit."""
    margin = _right_margin(lines)
    for number, (line, text) in enumerate(zip(lines, texts, strict=True)):
        if not _is_wide(line) or _has_leader(text):
            yield False
            continue
        if number + 1 == len(lines):
            # What opens the next column is not known here.
            word = _LONG_WORD * line.size if text[-1].isascii() and not _ends_sentence(text) else 0
        else:
            following, wrapped = lines[number + 1], _LATIN_WORD.match(texts[number + 1])
            word = (
                (following.right - following.left)
                * (wrapped.end() if wrapped else 0)
                / len(texts[number + 1])
            )
        ragged = _RAGGED if _ends_sentence(text) or text.isascii() else _RAGGED_IN_SENTENCE
        yield margin - line.right < ragged * line.size + word or (
            line.right - line.left > 2 * NARROWEST_COLUMN * line.size
            and any(
                other is not line and abs(other.right - line.right) < _ALIGNED * line.size
                for other in lines[max(0, number - _NEIGHBOURS) : number + _NEIGHBOURS + 1]
            )
        )


def _firsts(lines: list[Line], texts: list[str], full: list[bool]) -> Iterator[int]:
    """The lines that start a piece."""
    steps = [(below.y - above.y) / max(above.size, below.size) for above, below in pairwise(lines)]
    wrapping = sorted(step for step, is_full in zip(steps, full, strict=False) if is_full)
    leading = min([_WIDEST_LEADING, *wrapping[len(wrapping) // 3 :][:1]])
    first = 0
    yield first
    for number in range(1, len(lines)):
        above, line, text = lines[number - 1], lines[number], texts[number]
        space = steps[number - 1] - leading
        shift = (line.left - above.left) / line.size
        resized = not (same_size(above.size, line.size) or same_size(lines[first].size, line.size))
        if space > _FLOAT_SPACE or (line.tabular and not full[number - 1]):
            starts = True
        elif resized:
            starts = not (full[number - 1] and abs(space) < _ALIGNED and abs(shift) < _ALIGNED) or line.marked
        elif _ends_sentence(texts[number - 1]):
            # The second line of a paragraph starts left of an indent, and right of a bullet.
            second = number == first + 1 and (shift < 0 or bool(_ITEM.match(texts[first])))
            moved = abs(shift) > _INDENT and not second
            starts = not full[number - 1] or space > _PARAGRAPH_SPACE or moved or bool(_ITEM.match(text))
        elif full[number - 1]:
            opens = line.marked or _ITEM.match(text) or _CAPTION_OR_NOTE.match(text)
            outdented = shift < -_INDENT and (number > first + 1 or bool(_ITEM.match(texts[first])))
            starts = bool(opens) and (space > _PARAGRAPH_SPACE or outdented)
        else:
            # A line that was broken by hand, or beside a figure, goes on if it ends in mid-sentence.
            unfinished = texts[number - 1][-1] in "、，,-" or _LOWER_CASE.match(text)
            starts = not (_is_wide(above) and unfinished and space <= _PARAGRAPH_SPACE)
        if starts:
            first = number
            yield first


def pieces(column: list[Line], page: int) -> Iterator[Piece]:
    worded = [(line, text) for line in column if (text := wording(line))]
    if not worded:
        return
    lines, texts = [line for line, _ in worded], [text for _, text in worded]
    full = list(_fullness(lines, texts))
    for first, end in pairwise([*_firsts(lines, texts, full), len(lines)]):
        line = lines[first]
        below = lines[first + 1 : first + 1 + (1 if end - first > 1 else _NEIGHBOURS)]
        yield Piece(
            tuple(texts[first:end]),
            page,
            median_low(other.size for other in lines[first:end]),
            line.direction,
            max(other.right - other.left for other in lines[first:end]),
            aside=line.tabular or line.marked or bool(_CAPTION_OR_NOTE.match(texts[first])),
            indented=any(line.left - other.left > _INDENT * line.size for other in below),
            starts_full=full[first],
            ends_full=full[end - 1],
        )
