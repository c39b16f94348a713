"""PDF. PDFium gives characters and their places; the rest of this package finds the paragraphs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from tenkyo.formats.document import Document
from tenkyo.formats.extracted import assemble, damaged, read_file
from tenkyo.formats.pdf.furniture import without_furniture
from tenkyo.formats.pdf.lines import Line
from tenkyo.formats.pdf.pages import Page, metadata, open_pdf, read_pages
from tenkyo.formats.pdf.paragraphs import paragraphs
from tenkyo.problems import Problem, Refused, problem


def _ranges(numbers: list[int]) -> str:
    """Such as "2, 5-9"."""
    groups = (
        [n for _, n in group] for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    return ", ".join(f"{group[0]}-{group[-1]}" if group[1:] else str(group[0]) for group in groups)


def _unread(path: Path, pages: list[Page]) -> Iterator[Problem]:
    def having(fault: str) -> str:
        return _ranges([number for number, page in enumerate(pages, 1) if page.fault == fault])

    if listed := having("picture"):
        yield problem(path, "has pictures with no text layer, which were not read: p. {pages}", pages=listed)
    if listed := having("garbled"):
        yield problem(path, "has garbled text, which was not read: p. {pages}", pages=listed)
    if listed := having("damaged"):
        yield problem(path, "has damaged pages, which were not read: p. {pages}", pages=listed)


def _refuse_unreadable(path: Path, pages: list[Page], text: list[list[Line]]) -> None:
    faults = {page.fault for page in pages}
    # Slides on a photograph have text on every page. A scan has at most a stamp here and there.
    if any(lines and not page.fault for page, lines in zip(pages, text, strict=True)) or (
        text[1:] and all(text)
    ):
        return
    if "garbled" in faults:
        raise Refused(problem(path, "has garbled text: its fonts don't say which characters they draw"))
    if "damaged" in faults:
        raise damaged(path)
    raise Refused(problem(path, "has no text layer"))


def read(path: Path) -> Document:
    data = read_file(path)
    with open_pdf(path, data) as pdf:
        pages = list(read_pages(path, pdf))
        title, author = metadata(pdf, "Title"), metadata(pdf, "Author")
    text = without_furniture([page.lines for page in pages])
    _refuse_unreadable(path, pages, text)
    unwrapped, starts = paragraphs(text)
    unread = list(_unread(path, pages))
    # PDFium rebuilds what it can of a file that has lost its end, and does not say so.
    if data.rfind(b"%%EOF") < data.rfind(b"endobj"):
        unread.append(problem(path, "is cut short, so some of its text may be missing"))
    return replace(assemble(path, unwrapped, title, [author]), pages=starts, unread=tuple(unread))
