"""Dismissals that stand in the draft's own comments."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field

from tenkyo.dismissals.file import CODE
from tenkyo.formats.document import SKIP, Document
from tenkyo.spans import Span

_DIRECTIVE = re.compile(r"[\s%]*tenkyo\s*[:：]\s*(\S+)\s*(.*?)(?:\s+--\s.*)?\s*", re.IGNORECASE | re.DOTALL)
# A longer comment is text that was commented out.
_LONGEST_DIRECTIVE = 1000


@dataclass(slots=True)
class Directives:
    paragraphs: list[tuple[Span, str]] = field(default_factory=list)
    """Each with the code that is ignored there, or "" for all."""
    regions: list[Span] = field(default_factory=list)
    """From `off` to `on`."""
    sources: list[str] = field(default_factory=list)
    unknown: list[Span] = field(default_factory=list)
    """Comments that address Tenkyo and mean nothing to it."""


def directives(document: Document) -> Directives:
    found = Directives()
    off: int | None = None
    for comment in document.comments:
        match = comment.length < _LONGEST_DIRECTIVE and _DIRECTIVE.fullmatch(document.text, *comment)
        if not match:
            continue
        word, argument = match[1].lower(), match[2]
        codes = argument.replace(",", " ").split()
        if word == "ignore" and all(map(CODE.fullmatch, codes)):
            found.paragraphs += [(_paragraph(document, comment), code) for code in codes or [""]]
        elif word == "ignore-source" and argument:
            found.sources.append(argument.strip("\"'"))
        elif word == "off" and not argument:
            off = comment.start if off is None else off
        elif word == "on" and not argument:
            if off is not None:
                found.regions.append(Span(off, comment.end))
            off = None
        else:
            found.unknown.append(comment)
    if off is not None:
        found.regions.append(Span(off, len(document.text)))
    return found


def _paragraph(document: Document, comment: Span) -> Span:
    """The paragraph that has prose on the comment's line or around it, or else the next one."""
    line_start = max(document.text.rfind(end, 0, comment.start) for end in "\r\n") + 1
    first = bisect_right(document.blocks, line_start, key=lambda block: block.start)
    host = document.block_at(line_start)
    if host and host.masked[line_start - host.start :].replace(SKIP, "").strip():
        return Span(host.start, host.end)
    return next((Span(block.start, block.end) for block in document.blocks[first : first + 1]), Span(0, 0))
