"""A page's characters, from PDFium, gathered into runs of one size on one baseline."""

import ctypes
import math
import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

# Lengths in this package are in ems of the text at hand, unless they say otherwise.

# Wider than a stretched space, and narrower than the gutter between columns.
WIDEST_SPACE = 0.9
# Japanese punctuation is set on half its box, so the next character steps back by half an em.
_DEEPEST_OVERLAP = 0.7
# A superscript is raised by a third of an em.
_BASELINE_JITTER = 0.12
# A shorter move across the page's main direction is upright digits in a vertical line, or a fraction.
_SHORTEST_TURN = 1.6

RIGHTWARD, DOWNWARD, LEFTWARD, UPWARD = range(4)

_LINE_END_HYPHEN = 2
# Punctuation as it is drawn in vertical text.
_PLAIN_FORMS = str.maketrans(
    "︐︑︒︓︔︕︖︗︘︙︰︱︲︵︶︷︸︹︺︻︼︽︾︿﹀﹁﹂﹃﹄",
    "，、。：；！？〖〗…‥―–（）｛｝〔〕【】《》〈〉「」『』",
)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_HAS_FORM = re.compile("[\ufb00-\ufb06\ufe10-\ufe44]")
_SURROGATE = re.compile("[\ud800-\udfff]")

# These two are called for every character. With plain addresses for arguments they take half the time.
_code_at = ctypes.PYFUNCTYPE(ctypes.c_uint, ctypes.c_void_p, ctypes.c_int)(
    ctypes.cast(pdfium.FPDFText_GetUnicode, ctypes.c_void_p).value or 0
)
_box_at = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(
    ctypes.cast(pdfium.FPDFText_GetLooseCharBox, ctypes.c_void_p).value or 0
)

Floats = NDArray[np.float32]


# Not frozen, which would make each of a page's hundreds of runs five times as slow to create.
@dataclass(slots=True, eq=False)
class Run:
    """Text in a frame that is turned so that it reads rightward, with later lines at greater `y`."""

    text: str
    left: float
    right: float
    y: float
    """The middle of the line."""
    size: float
    direction: int
    top: float
    bottom: float
    """`top` and `bottom` are on the page as it is stored, and grow downward."""


@dataclass(frozen=True, slots=True)
class Glyphs:
    text: str
    """One character for each of PDFium's, with the spaces and line ends that it guesses."""
    inked: NDArray[np.intp]
    """The places in `text` that are not white space."""
    boxes: Floats
    """Left, top, right and bottom of each inked character, with y growing downward."""


def read_glyphs(textpage: Any, count: int) -> Glyphs:
    address = ctypes.cast(textpage, ctypes.c_void_p).value
    codes = np.fromiter(map(_code_at, repeat(address), range(count)), "<u4", count)
    codes[(codes > 0x10FFFF) | (codes == 0)] = 0xFFFD
    inked = np.flatnonzero(~np.isin(codes, (0x09, 0x0A, 0x0D, 0x20, 0xA0, 0x3000)))
    boxes = np.zeros((len(inked), 4), np.float32)
    slots = range(boxes.ctypes.data, boxes.ctypes.data + boxes.nbytes, 4 * boxes.itemsize)
    deque(map(_box_at, repeat(address), inked.tolist(), slots), 0)
    boxes = np.clip(np.nan_to_num(boxes), -1e6, 1e6) * np.array([1, -1, 1, -1], np.float32)
    codes[codes == _LINE_END_HYPHEN] = ord("-")
    return Glyphs(codes.tobytes().decode("utf-32-le", "surrogatepass"), inked, boxes)


def _directions(glyphs: Glyphs) -> NDArray[np.intp]:
    """Which way the text moves at each character. Vertical Japanese is like a page on its side."""
    boxes = glyphs.boxes
    step = np.diff(boxes[:, :2] + boxes[:, 2:], axis=0) / 2
    dx, dy = step.T
    reach = (boxes[1:, 2:] - boxes[1:, :2]).max(axis=1)
    along, across = np.abs(step).max(axis=1), np.abs(step).min(axis=1)
    heading = np.where(
        abs(dx) >= abs(dy), np.where(dx > 0, RIGHTWARD, LEFTWARD), np.where(dy > 0, DOWNWARD, UPWARD)
    )
    steady = (along > 0) & (along < 1.5 * reach) & (across < 0.3 * along)
    main = np.bincount(heading[steady], minlength=1).argmax()
    directions = np.full(len(boxes), main)
    heading[~steady] = main
    edges = np.flatnonzero(np.diff(heading, prepend=-1, append=-1))
    travelled = np.diff(np.concatenate(([0], np.cumsum(along / np.maximum(reach, 0.1))))[edges])
    turned = (heading[edges[:-1]] != main) & (travelled >= _SHORTEST_TURN)
    for start, end in zip(edges[:-1][turned], edges[1:][turned], strict=True):
        # Digits one under another are line numbers, or a table's column.
        if not "".join(glyphs.text[glyphs.inked[start] : glyphs.inked[end]].split()).isdecimal():
            directions[start : end + 1] = heading[start]
    return directions


def _turned(boxes: Floats, directions: NDArray[np.intp]) -> Floats:
    """The boxes in the frames of their directions."""
    turned = boxes.copy()
    for quarter in (DOWNWARD, LEFTWARD, UPWARD):
        chosen = directions >= quarter
        turned[chosen] = turned[chosen][:, [1, 2, 3, 0]] * np.array([1, -1, 1, -1], np.float32)
    return turned


def _plain(text: str) -> str:
    if _SURROGATE.search(text):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if _HAS_FORM.search(text):
        text = text.translate(_PLAIN_FORMS).translate(_LIGATURES)
    return text.replace("\r\n", "")


def runs(textpage: Any, glyphs: Glyphs) -> Iterator[Run]:
    if not len(glyphs.inked):
        return
    directions = _directions(glyphs)
    left, top, right, bottom = _turned(glyphs.boxes, directions).T
    thickness = np.maximum(bottom - top, 0.1)
    em = np.minimum(thickness[1:], thickness[:-1])
    gap = left[1:] - right[:-1]
    broken = (
        (np.maximum(abs(np.diff(top)), abs(np.diff(bottom))) > _BASELINE_JITTER * em)
        | (gap > WIDEST_SPACE / 2 * em)
        | (left[1:] - left[:-1] < -_DEEPEST_OVERLAP * em)
        | (np.diff(directions) != 0)
    )
    firsts = np.flatnonzero(np.concatenate(([True], broken)))
    starts = glyphs.inked[firsts].tolist()
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    for start, end, direction, first_left, last_right, middle, height, page_top, page_bottom in zip(
        starts,
        [*starts[1:], len(glyphs.text)],
        directions[firsts].tolist(),
        np.minimum.reduceat(left, firsts).tolist(),
        np.maximum.reduceat(right, firsts).tolist(),
        ((top + bottom)[firsts] / 2).tolist(),
        thickness[firsts].tolist(),
        np.minimum.reduceat(glyphs.boxes[:, 1], firsts).tolist(),
        np.maximum.reduceat(glyphs.boxes[:, 3], firsts).tolist(),
        strict=True,
    ):
        pdfium.FPDFText_GetMatrix(textpage, start, matrix)
        size = abs(pdfium.FPDFText_GetFontSize(textpage, start)) * math.hypot(matrix.c, matrix.d)
        # Bitmap fonts state no usable size.
        if not height / 5 < size < height * 5:
            size = height
        # A box's height depends on the font, so the baseline is the surer guide where it applies.
        if direction == RIGHTWARD and pdfium.FPDFText_GetCharOrigin(textpage, start, x, y):
            middle = -y.value - 0.35 * size if abs(middle + y.value) < 3 * height else middle
        text = _plain(glyphs.text[start:end])
        yield Run(text, first_left, last_right, middle, size, direction, page_top, page_bottom)
