"""Plain text, wrapped by hand or with one paragraph a line."""

import re
from collections.abc import Iterator

from tenkyo.formats import aozora
from tenkyo.formats.document import Block, Document

_LINES = re.compile(r"\S[^\r\n]*+(?:(?>\r\n?|\n)[^\S\r\n]*+\S[^\r\n]*+)*+")
_LINE = re.compile(r"([^\S\r\n]*+)([^\r\n]++)")
_BULLET = re.compile(r"[・•●○■□◆◇※①-⑳]|[-*] ")
_NUMBER = re.compile(r"[(（]?\d{1,2}[.．)）](?!\d)")
_STOPS = tuple('。．.!?！？」』”":：')
_PAUSES = tuple("、，,;-")

# Editors and mail wrap at 72 to 100 columns, and Japanese at up to 50 characters, which is 150 bytes.
_WIDEST_WRAP_IN_BYTES = 160
_LONGEST_HEADING = 60


def parse(text: str) -> Document:
    masked = aozora.mask(text)
    spans = list(_paragraphs(masked))
    # Japanese sets a quotation off by two spaces, where a paragraph has one. Some writers give all two.
    set_off = (
        {start for start, _ in spans if masked.endswith("　　", 0, start)} if "　　" in masked else set()
    )
    if len(set_off) * 2 > len(spans):
        set_off.clear()
    blocks = (
        Block(
            start,
            masked[start:end].rstrip(),
            "quotation" if start in set_off or masked[start] == ">" else "paragraph",
        )
        for start, end in spans
    )
    return Document(text, tuple(blocks))


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    for run in _LINES.finditer(text):
        lines, start = run[0], run.start()
        if "\n" in lines or "\r" in lines:
            for end, following in _paragraph_ends(text, start, run.end()):
                yield start, end
                start = following
        yield start, run.end()


def _paragraph_ends(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Within consecutive lines, where a paragraph ends and where the next one starts."""
    first = line = ""
    indent, line_end = "　" * text.endswith("　", 0, start), start
    for match in _LINE.finditer(text, start, end):
        following = match[2].rstrip()
        if line and _ends_paragraph(first, line, following, match[1], indent):
            yield line_end, match.start(2)
            first = ""
        first = first or following
        line, indent, line_end = following, match[1], match.end()


def _ends_paragraph(first: str, line: str, following: str, next_indent: str, indent: str) -> bool:
    if line.endswith(_STOPS):
        if len(next_indent) > 1 or next_indent in ("　", "\t") or (line[-1], following[0]) == ("」", "「"):
            return True
        if len(line[: _WIDEST_WRAP_IN_BYTES + 1].encode(errors="replace")) > _WIDEST_WRAP_IN_BYTES:
            return True
    elif line is first and _heads(line, following):
        return True
    if next_indent == "　" and not indent:
        return not _BULLET.match(first)
    if (line[0] == ">") != (following[0] == ">") or _BULLET.match(following):
        return True
    return bool(_NUMBER.match(following) and (line.endswith(_STOPS) or _NUMBER.match(first)))


def _heads(line: str, following: str) -> bool:
    short = len(line) < min(_LONGEST_HEADING, len(following) / 2)
    return short and not line.endswith(_PAUSES) and not following[0].islower()
