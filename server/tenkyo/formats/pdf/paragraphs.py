"""Pieces into paragraphs, which run on across columns and pages and around notes and figures."""

from tenkyo.formats.document import Kind
from tenkyo.formats.extracted import PARAGRAPH_BREAK, Paragraph
from tenkyo.formats.pdf.columns import columns
from tenkyo.formats.pdf.lines import Line, usual_size
from tenkyo.formats.pdf.pieces import Piece, pieces, same_size
from tenkyo.formats.pdf.wrapping import line_before, vocabulary

# A paragraph may resume after a whole page of figures.
_FURTHEST_PAGES = 2
_MOST_PIECES_BETWEEN = 200
_SAME_MEASURE = 0.85
_MOST_LINES_OF_A_HEADING = 3


def _is_heading(piece: Piece, body_size: float) -> bool:
    larger = piece.size > body_size and not same_size(piece.size, body_size)
    return larger and len(piece.lines) <= _MOST_LINES_OF_A_HEADING and not piece.finished


def _sequel(found: list[Piece], number: int, taken: set[int], body_size: float) -> int | None:
    """Which later piece goes on with this one."""
    piece = found[number]
    # What follows a finished sentence is taken for a new paragraph: little is lost if it isn't one.
    if piece.finished or not piece.ends_full:
        return None
    for later in range(number + 1, min(len(found), number + _MOST_PIECES_BETWEEN)):
        other = found[later]
        if other.page > piece.page + _FURTHEST_PAGES:
            break
        alike = other.direction == piece.direction and same_size(other.size, piece.size)
        # A table's cell may be full too, but it is narrower and has one line.
        filled = other.starts_full and (len(other.lines) > 1 or other.width > _SAME_MEASURE * piece.width)
        if alike and later not in taken and not other.aside and (other.finished or filled):
            opens = (other.indented and len(other.lines) > 1) or _is_heading(found[later - 1], body_size)
            stray = len(piece.lines) == 1 and piece.width < other.width / 2
            return None if opens or stray else later
    return None


def _chains(found: list[Piece], body_size: float) -> list[list[Piece]]:
    taken: set[int] = set()
    chains = []
    for first, piece in enumerate(found):
        if first not in taken:
            chain = [first]
            runs_on = not piece.aside and not _is_heading(piece, body_size)
            while runs_on and (sequel := _sequel(found, chain[-1], taken, body_size)):
                chain.append(sequel)
                taken.add(sequel)
            chains.append([found[number] for number in chain])
    # A page's notes and captions go before the paragraph that leaves the page, so that they stay on it.
    return sorted(chains, key=lambda chain: (chain[0].page, chain[-1].page))


def _kind(chain: list[Piece], body_size: float) -> Kind | None:
    if chain[-1].is_contents_entry:
        return None
    return "heading" if _is_heading(chain[0], body_size) else "paragraph"


def paragraphs(pages: list[list[Line]]) -> tuple[list[Paragraph], tuple[int, ...]]:
    """The paragraphs, and the offset at which each page starts once they are assembled."""
    found = [piece for n, page in enumerate(pages) for column in columns(page) for piece in pieces(column, n)]
    known = vocabulary(line for piece in found for line in piece.lines)
    body_size = usual_size(line for page in pages for line in page)
    joined: list[Paragraph] = []
    starts: list[int] = []
    offset = 0
    for chain in _chains(found, body_size):
        lines = [(line, piece.page) for piece in chain for line in piece.lines]
        parts = []
        for number, (line, page) in enumerate(lines, 1):
            starts += [offset] * (page + 1 - len(starts))
            parts.append(line_before(line, lines[number][0], known) if number < len(lines) else line)
            offset += len(parts[-1])
        joined.append(Paragraph("".join(parts), _kind(chain, body_size)))
        offset += len(PARAGRAPH_BREAK)
    return joined, (*starts, *[offset - 1] * (len(pages) - len(starts)))
