"""What every format is read into."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from tenkyo.formats.entry import Entry, dois
from tenkyo.problems import Problem
from tenkyo.spans import Span

SKIP = "\u2060"
"""Masks a character that a reader doesn't see as part of the sentence: markup, a comment, a citation."""

GAP = "\ufffc"
"""Masks the first character of something that stands for a word but isn't prose: a formula, code."""

# In a format with no pages, about this much holds the title, the authors and the abstract.
_FIRST_PAGE = 2000
# A work's own DOI stands beside its journal and volume. One in a longer line is cited by a paragraph.
_LONGEST_IMPRINT = 200

Kind = Literal["paragraph", "heading", "quotation", "note"]
Syntax = Literal["plain", "markdown", "latex", "typst"]


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph of prose.

    `masked` is the document's text from `start` on, character for character, with what is not prose
    replaced by `SKIP` or `GAP`, and markup that prints a character (`~`, `\\"o`) by that character.
    """

    start: int
    masked: str
    kind: Kind = "paragraph"

    @property
    def end(self) -> int:
        return self.start + len(self.masked)

    def quotations_in(self, span: Span) -> list[Span]:
        """What stands inside the outermost quotation marks or in a block quote, where it overlaps `span`."""
        quoted = [Span(0, len(self.masked))] if self.kind == "quotation" else _quoted(self.masked)
        return [each.shifted(self.start) for each in overlapping(quoted, span.shifted(-self.start))]


@dataclass(frozen=True, slots=True)
class Marker:
    """One work cited at one place. `\\cite{a,b}` gives two markers with the same span."""

    key: str
    span: Span
    key_span: Span
    style: Literal["key", "number", "author-year", "author-page", "note"] = "key"
    narrative: bool = False
    """Whether the marker is a word of its sentence, as in "Smith (2020) found"."""
    tentative: bool = False
    """Whether it is a citation only if the key exists: `@name` may be a handle or a label."""
    anchor: Span | None = None
    """For a marker in a footnote's prose, the footnote's mark in the running text."""


@dataclass(frozen=True, slots=True)
class Note:
    """A footnote: its mark in the running text, and its text, which may lie inside that mark.

    A note that nothing calls has an empty mark at its own start.
    """

    anchor: Span
    body: Span


@dataclass(frozen=True, slots=True)
class Links:
    """Other files that a document names, as it spells them."""

    bibliographies: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    root: str = ""
    """The main file, where a chapter names it."""
    standalone: bool = False
    """Whether the file says that it is a whole document, and so not a chapter."""


@dataclass(frozen=True)
class Document:
    text: str
    """What offsets count in: the decoded file, or the text extracted from it."""
    blocks: tuple[Block, ...]
    """By `start`. They are disjoint, but an inline footnote's `note` blocks lie inside their host block."""
    markers: tuple[Marker, ...] = ()
    pages: tuple[int, ...] = ()
    """The offset at which each page starts, in formats that have pages."""
    title: str = ""
    authors: tuple[str, ...] = ()
    syntax: Syntax = "plain"
    comments: tuple[Span, ...] = ()
    """What stands inside each comment, without its delimiters."""
    notes: tuple[Note, ...] = ()
    entries: tuple[Entry, ...] = ()
    """The document's own reference list."""
    links: Links = Links()
    unread: tuple[Problem, ...] = ()
    """Parts of the file that gave no text, such as scanned pages."""

    @property
    def quotations(self) -> list[Span]:
        return sorted(
            span for block in self.blocks for span in block.quotations_in(Span(block.start, block.end))
        )

    @property
    def doi(self) -> str:
        """The DOI on the first page, unless it cites a work there or the page has several."""
        page = self.text[: self.pages[1] if len(self.pages) > 1 else _FIRST_PAGE]
        imprints = (line for line in page.splitlines() if len(line) <= _LONGEST_IMPRINT and "。" not in line)
        found = {doi for line in imprints for doi in dois(line)} - {entry.doi for entry in self.entries}
        return found.pop() if len(found) == 1 else ""

    @cached_property
    def running_blocks(self) -> tuple[Block, ...]:
        """All but the footnotes."""
        return tuple(block for block in self.blocks if block.kind != "note")

    def block_at(self, offset: int) -> Block | None:
        """The innermost block that holds the character at `offset`."""
        for blocks in (self.blocks, self.running_blocks):
            index = bisect_right(blocks, offset, key=lambda block: block.start)
            if index and offset < blocks[index - 1].end:
                return blocks[index - 1]
        return None


def overlapping(spans: Sequence[Span], span: Span) -> Sequence[Span]:
    """Those of ordered, disjoint spans that overlap `span`."""
    low = bisect_right(spans, span.start, key=lambda each: each.end)
    return spans[low : bisect_left(spans, span.end, low, key=lambda each: each.start)]


_CLOSER = {"「": "」", "『": "』", "“": "”", "‘": "’", "«": "»", "〝": "〟", "｢": "｣", '"': '"', "＂": "＂"}
# A closing single mark inside a word is an apostrophe.
_QUOTATION_MARK = re.compile(f"[{''.join(_CLOSER)}{''.join(_CLOSER.values())}](?<!’(?=[A-Za-z]))")


# A keystroke changes one paragraph. This holds all those of a few long drafts.
@lru_cache(maxsize=4096)
def _quoted(masked: str) -> tuple[Span, ...]:
    opened: dict[str, list[int]] = {closer: [] for closer in _CLOSER.values()}
    spans: list[Span] = []
    for mark in _QUOTATION_MARK.finditer(masked):
        if opened.get(mark[0]):
            start = opened[mark[0]].pop()
            while spans and spans[-1].start > start:
                spans.pop()
            if start < mark.start() and not (spans and spans[-1].end >= start):
                spans.append(Span(start, mark.start()))
        elif mark[0] in _CLOSER and not _measures_inches(masked, mark):
            opened[_CLOSER[mark[0]]].append(mark.end())
    return tuple(spans)


def _measures_inches(masked: str, mark: re.Match[str]) -> bool:
    return mark[0] == '"' and masked[mark.start() - 1 : mark.start()].isdigit()
