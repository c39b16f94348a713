"""What every format is read into."""

from dataclasses import dataclass
from typing import Literal

from tenkyo.spans import Span

SKIP = "\u2060"
"""Masks a character that a reader doesn't see as part of the sentence: markup, a comment, a citation."""

GAP = "\ufffc"
"""Masks the first character of something that stands for a word but isn't prose: a formula, code."""


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph of prose.

    `masked` is the document's text from `start` on, character for character, with what is not prose
    replaced by `SKIP` or `GAP`. Line ends stay as they are.
    """

    start: int
    masked: str
    kind: Literal["paragraph", "heading", "quotation"] = "paragraph"

    @property
    def end(self) -> int:
        return self.start + len(self.masked)


@dataclass(frozen=True, slots=True)
class Marker:
    """One work cited at one place. `\\cite{a,b}` gives two markers with the same span."""

    key: str
    span: Span
    key_span: Span


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    """What offsets count in: the decoded file, or the text extracted from it."""
    blocks: tuple[Block, ...]
    markers: tuple[Marker, ...] = ()
    quotations: tuple[Span, ...] = ()
    """What stands inside quotation marks, block quotes and quote environments."""
    pages: tuple[int, ...] = ()
    """The offset at which each page starts, in formats that have pages."""
    title: str = ""
    authors: tuple[str, ...] = ()
