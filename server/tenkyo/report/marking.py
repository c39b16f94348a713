"""Masked text as a reader sees it, cut into runs where its marks start and end."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Literal, TypeVar

from tenkyo.findings import Citation, Excerpt, Match
from tenkyo.formats.document import SKIP, Block, Document
from tenkyo.language.folding import readable
from tenkyo.spans import Span

Tag = TypeVar("Tag")
Mark = Literal["shared", "swapped", "paired"]
Runs = list[tuple[str, Mark | None]]

_SPACES = re.compile(" {2,}")


def runs(masked: str, start: int, tags: Iterable[tuple[Span, Tag]]) -> list[tuple[str, Tag | None]]:
    """Each stretch of the readable text with its tag. `masked` begins at `start`, and later tags win."""
    shown = _SPACES.sub(" ", readable(masked)).strip()
    # `readable` changes only masks and white space, so the other characters correspond one to one.
    origins = [
        at for at, character in enumerate(masked, start) if not (character == SKIP or character.isspace())
    ]
    places = [at for at, character in enumerate(shown) if not character.isspace()]
    tagged: list[Tag | None] = [None] * len(shown)
    for span, tag in tags:
        first, last = bisect_left(origins, span.start), bisect_left(origins, span.end) - 1
        if first <= last:
            # Neighbouring words with one tag read as one phrase.
            joined = first and tagged[places[first - 1]] == tag
            begin, end = places[first - 1] if joined else places[first], places[last] + 1
            tagged[begin:end] = [tag] * (end - begin)
    groups = groupby(zip(shown, tagged, strict=True), key=lambda pair: pair[1])
    return [("".join(character for character, _ in group), tag) for tag, group in groups]


def masked_text(document: Document, span: Span) -> str:
    """The document's prose over `span`, character for character, with its citation markers as written."""
    inner = document.block_at(span.start)
    characters = [" "] * span.length
    whole = inner and inner.end >= span.end
    for block in [inner] if inner and whole else reversed(_blocks_near(document, span)):
        _overlay(characters, span, block.start, block.masked)
    first = bisect_left(document.markers, span.start, key=lambda marker: marker.span.start)
    last = bisect_left(document.markers, span.end, key=lambda marker: marker.span.start)
    for marker in document.markers[first:last]:
        if marker.style != "note" and (whole or not marker.anchor):
            _overlay(characters, span, marker.span.start, marker.span.of(document.text))
    return "".join(characters)


def draft_runs(document: Document, match: Match) -> Runs:
    if match.pairs:
        return _numbered(masked_text(document, match.span), match, 0)
    marks = _marks(match.marks, (swap.draft_span for swap in match.swaps))
    return runs(masked_text(document, match.span), match.span.start, marks)


def counterpart_runs(document: Document, match: Match) -> Runs:
    """Like `source_runs`, from the source's own document, where the match's excerpt has parts left out."""
    whole = replace(match.source, masked=masked_text(document, match.source.span))
    return source_runs(replace(match, source=whole))


def source_runs(match: Match) -> Runs:
    if match.pairs:
        return _numbered(match.source.masked, match, 1)
    return excerpt_runs(match.source, (swap.source_span for swap in match.swaps))


def excerpt_runs(excerpt: Excerpt, swapped: Iterable[Span] = ()) -> Runs:
    return runs(excerpt.masked, excerpt.span.start, _marks(excerpt.marks, swapped))


def claim_runs(document: Document, citation: Citation) -> Runs:
    """The citing sentence with its marker, and a mark on the words that differ from the source."""
    claim = citation.claim or citation.span
    span = Span(min(claim.start, citation.span.start), max(claim.end, citation.span.end))
    differing = [citation.conflict.span] if citation.conflict else []
    return runs(masked_text(document, span), span.start, _marks((), differing))


def _numbered(masked: str, match: Match, side: Literal[0, 1]) -> Runs:
    """A translation has no shared words to mark, so sentences that go together get the same number."""
    sentences = sorted({theirs for _, theirs in match.pairs})
    numbers = [(pair[side], sentences.index(pair[1]) + 1) for pair in match.pairs]
    numbered: Runs = []
    for text, number in runs(masked, (match.span, match.source.span)[side].start, numbers):
        numbered += [(f"⟨{number}⟩", "paired"), (text, None)] if number else [(text, None)]
    return numbered


def _marks(shared: Iterable[Span], swapped: Iterable[Span]) -> list[tuple[Span, Mark]]:
    kinds: dict[Mark, Iterable[Span]] = {"shared": shared, "swapped": swapped}
    return [(span, kind) for kind, spans in kinds.items() for span in sorted(spans)]


def _blocks_near(document: Document, span: Span) -> Sequence[Block]:
    """All that overlap `span`. They begin with the paragraph before it, which a footnote may lie in."""
    start = attrgetter("start")
    hosts = bisect_right(document.running_blocks, span.start, key=start)
    low = bisect_left(document.blocks, document.running_blocks[hosts - 1].start, key=start) if hosts else 0
    return document.blocks[low : bisect_left(document.blocks, span.end, key=start)]


def _overlay(characters: list[str], span: Span, start: int, text: str) -> None:
    common = Span(max(span.start, start), min(span.end, start + len(text)))
    if common.length > 0:
        characters[common.start - span.start : common.end - span.start] = common.shifted(-start).of(text)
