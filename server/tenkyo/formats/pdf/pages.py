"""Open a PDF, read each page's lines, and tell which pages can't be read."""

import re
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pypdfium2
import pypdfium2.raw as pdfium

from tenkyo.formats.extracted import damaged, limit_length
from tenkyo.formats.pdf.glyphs import Glyphs, read_glyphs, runs
from tenkyo.formats.pdf.lines import Line, fragments, without_ruby
from tenkyo.formats.pdf.stand_in import replace_system_fonts
from tenkyo.problems import Refused, problem

MOST_PAGES = 10_000
# A newspaper's page has a quarter as many.
MOST_CHARACTERS_ON_A_PAGE = 100_000

# PDFium loads a font again once no open page uses it, which takes longer than reading a page.
_PAGES_KEPT_OPEN = 8

# A scan often carries a library's stamp or a running head as real text, which is shorter than this.
_STAMP_LENGTH = 300
# Letters that were turned into outlines are a shape each, or each line.
_FEWEST_OUTLINES = 20
_PICTURE_SHARE = 0.5
# A page of mathematics stays under this share of characters with no Unicode value.
_GARBLED_SHARE = 0.3
_SAMPLE = 60

_NO_CHARACTER = re.compile("[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_ENGLISH = re.compile(r"\b(?:the|of|and|in|to|is|for)\b", re.IGNORECASE)
_CHARACTERS_PER_ENGLISH_WORD = 300

# PDFium keeps global state, so two threads may not use it even for different files.
_PDFIUM = threading.Lock()
replace_system_fonts()


@dataclass(frozen=True, slots=True)
class Page:
    lines: list[Line]
    fault: Literal["picture", "garbled", "damaged"] | None = None


@contextmanager
def open_pdf(path: Path, data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pdfium.FPDF_ERR_PASSWORD:
                raise Refused(problem(path, "is protected by a password")) from error
            if error.err_code == pdfium.FPDF_ERR_SECURITY:
                raise Refused(problem(path, "is locked with DRM")) from error
            raise damaged(path) from error
        with closing(document):
            if len(document) > MOST_PAGES:
                raise Refused(problem(path, "has more than {limit} pages", limit=f"{MOST_PAGES:,}"))
            yield document


def metadata(document: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _is_picture(page: pypdfium2.PdfPage, characters: int) -> bool:
    """Whether a page with little or no text shows something that may be writing."""
    covered = 0.0
    outlines = 0
    for shape in page.get_objects():
        outlines += shape.type == pdfium.FPDF_PAGEOBJ_PATH
        if shape.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            corners = shape.get_bounds()
            # Bounds inside a form are in the form's own space.
            while shape := shape.container:
                corners = shape.get_matrix().on_rect(*corners)
            covered += (corners[2] - corners[0]) * (corners[3] - corners[1])
    if not characters:
        return covered > 0 or outlines >= _FEWEST_OUTLINES
    return bool(covered > _PICTURE_SHARE * page.get_width() * page.get_height())


def _is_garbled(textpage: object, glyphs: Glyphs) -> bool:
    """Where a font has no Unicode table, PDFium gives the glyphs' numbers as if they were characters."""
    sample = glyphs.inked[:: len(glyphs.inked) // _SAMPLE + 1].tolist()
    unmapped = [at for at in sample if pdfium.FPDFText_HasUnicodeMapError(textpage, at) == 1]
    # Old TeX fonts have no table either, but they number their letters as ASCII does.
    if unmapped and len(_ENGLISH.findall(glyphs.text)) * _CHARACTERS_PER_ENGLISH_WORD > len(glyphs.text):
        unmapped = [at for at in unmapped if not glyphs.text[at].isascii()]
    bad = {*unmapped, *(at for at in sample if _NO_CHARACTER.match(glyphs.text[at]))}
    return len(bad) > _GARBLED_SHARE * len(sample)


def _read_page(path: Path, page: pypdfium2.PdfPage) -> Page:
    with closing(page.get_textpage()) as textpage:
        count = textpage.count_chars()
        if count > MOST_CHARACTERS_ON_A_PAGE:
            limit = f"{MOST_CHARACTERS_ON_A_PAGE:,}"
            raise Refused(problem(path, "has more than {limit} characters on one page", limit=limit))
        glyphs = read_glyphs(textpage.raw, count)
        if _is_garbled(textpage.raw, glyphs):
            return Page([], "garbled")
        lines = list(fragments(without_ruby(list(runs(textpage.raw, glyphs)))))
    inked = len(glyphs.inked)
    return Page(lines, "picture" if inked < _STAMP_LENGTH and _is_picture(page, inked) else None)


def read_pages(path: Path, document: pypdfium2.PdfDocument) -> Iterator[Page]:
    characters = 0
    # Closing the document closes these.
    opened: deque[pypdfium2.PdfPage] = deque()
    for number in range(len(document)):
        try:
            opened.append(document[number])
            page = _read_page(path, opened[-1])
        except pypdfium2.PdfiumError:
            page = Page([], "damaged")
        if len(opened) > _PAGES_KEPT_OPEN:
            opened.popleft().close()
        characters += sum(len(line.text) for line in page.lines)
        limit_length(path, characters)
        yield page
