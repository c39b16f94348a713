"""An open draft, as the editor has it and as it was last checked."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from rapidfuzz.distance import Postfix, Prefix

from tenkyo import engine
from tenkyo.citations.shelf import Shelf, open_shelf
from tenkyo.dismissals import sift
from tenkyo.engine import Draft, Memo
from tenkyo.findings import Citation, Finding, Report
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.library.snapshot import Library
from tenkyo.lsp.lines import clipped
from tenkyo.meaning.models import Models
from tenkyo.positions import Encoding, LineIndex
from tenkyo.problems import Checkpoint, Problem, problem
from tenkyo.report.results import distinct
from tenkyo.report.shares import ProseMeter
from tenkyo.spans import Span
from tenkyo.wording import tr

# A long draft is first checked this far, then so many times as far, and so on, for its marks to come soon.
OPENING_CHARACTERS, OPENING_GROWTH = 2000, 4
# Enough of a title to tell the work by, in a message or a menu.
LONGEST_NAME = 48


@dataclass(frozen=True, eq=False)
class Buffer:
    """One version of a text in the editor."""

    uri: str
    path: Path | None
    suffix: str
    version: int
    text: str
    encoding: Encoding

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text, self.encoding)

    def edited(self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]) -> "Buffer":
        """Each change counts in the text that the one before it left."""
        text, lines = self.text, self.lines
        # "Replace all" sends its changes from the end backwards, and one index of lines serves them all.
        intact = len(text) + 1
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                if span_of(lines, change.range).end >= intact:
                    lines = LineIndex(text, self.encoding)
                intact, end = span_of(lines, change.range)
                text = text[:intact] + change.text + text[end:]
            else:
                text, intact = change.text, 0
        return replace(self, version=version, text=text)

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character)

    def range(self, span: Span) -> types.Range:
        return range_of(self.lines, span)

    def location(self, span: Span) -> types.Location:
        return types.Location(uri=self.uri, range=self.range(span))


def range_of(lines: LineIndex, span: Span) -> types.Range:
    start, end = (types.Position(*lines.position(offset)) for offset in span)
    return types.Range(start=start, end=end)


def span_of(lines: LineIndex, place: types.Range) -> Span:
    return Span(*sorted(lines.offset(end.line, end.character) for end in (place.start, place.end)))


def carried(offset: int, old: Buffer, new: Buffer) -> int | None:
    """Where an offset of one version lies in another, unless it is in the part that differs."""
    if old.text == new.text or offset <= Prefix.similarity(old.text, new.text):
        return offset
    from_end = len(old.text) - offset
    return len(new.text) - from_end if from_end <= Postfix.similarity(old.text, new.text) else None


@dataclass(frozen=True, eq=False)
class Checked:
    """A version with its report, and all that the report was made from."""

    buffer: Buffer
    draft: Draft
    library: Library
    report: Report
    """Without the findings that were dismissed."""
    dismissed: tuple[Finding, ...]
    unchecked: tuple[Problem, ...]
    """What of the draft and of the library was not covered."""
    refining: bool = False
    """Whether the optional models have yet to go through the whole draft."""

    @property
    def library_size(self) -> int:
        """How many sources the draft was checked against."""
        sources = self.library.sources
        return len(sources) - sum(path in sources for path in self.draft.exclusion(self.library).hidden)

    @cached_property
    def _meter(self) -> ProseMeter:
        return ProseMeter(self.draft.document)

    def share(self, source: Path | None = None) -> float:
        """How much of the draft's prose is close to one source, or to any."""
        matches = self.report.matches
        return self._meter.share(match.span for match in matches if source in (None, match.source.path))

    @cached_property
    def shelf(self) -> Shelf:
        draft, library = self.draft, self.library
        thesaurus = load_thesaurus(draft.settings.synonyms)
        return open_shelf(draft.references, library, thesaurus, draft.exclusion(library).hidden)

    def name(self, source: Path) -> str:
        """A source's title, as the bibliography or else the file gives it, or else the file's name."""
        return clipped([source.name, *self.shelf.links.titles(source)][-1], LONGEST_NAME)

    def reference(self, key: str) -> str:
        """The cited work, in a line."""
        entry = self.draft.references.entries.get(key)
        if not entry or not entry.title:
            return entry.text if entry and entry.text else key
        first = entry.authors[0] if entry.authors else ""
        authors = tr("{author} et al.", author=first) if len(entry.authors) > 1 else first
        return " ".join(filter(None, [authors, entry.year and f"({entry.year})", entry.title]))

    def findings_at(self, span: Span) -> list[Finding]:
        """The findings that touch `span`, the narrowest first."""
        touching = (finding for finding in self.report.findings if touches(finding.span, span))
        return sorted(touching, key=lambda finding: finding.span.length)

    def citations_at(self, offset: int) -> list[Citation]:
        """The citation whose key is at `offset`, or else all those of the marker there."""
        here = Span(offset, offset)
        citations = [citation for citation in self.report.citations if touches(citation.span, here)]
        if len(citations) < 2:
            return citations
        keys = {marker.key for marker in self.draft.document.markers if touches(marker.key_span, here)}
        return [citation for citation in citations if citation.key in keys] or citations


def check(
    buffer: Buffer,
    draft: Draft,
    library: Library,
    memo: Memo,
    checkpoint: Checkpoint,
    models: Models | None = None,
) -> Checked:
    report = engine.check(draft, library, memo, checkpoint, models)
    sifted = sift(report.findings, draft.path, draft.document, draft.settings)
    masked = buffer.text.strip() and not draft.document.blocks
    empty = [problem(draft.path, "has no prose to check")] if masked else []
    unchecked = distinct((*empty, *report.unchecked, *sifted.problems, *draft.exclusion(library).skipped))
    return Checked(buffer, draft, library, replace(report, findings=sifted.kept), sifted.dismissed, unchecked)


def openings(draft: Draft) -> Iterator[Draft]:
    """A long draft with only its first paragraphs as prose, and then with more of them."""
    document, length = draft.document, OPENING_CHARACTERS
    start = document.blocks[0].start if document.blocks else len(document.text)
    while start + 3 * length < len(document.text):
        blocks = tuple(block for block in document.blocks if block.start < start + length)
        end = max(block.end for block in blocks)
        markers = tuple(marker for marker in document.markers if marker.span.start <= end)
        yield replace(draft, document=replace(document, blocks=blocks, markers=markers))
        length *= OPENING_GROWTH


def touches(one: Span, other: Span) -> bool:
    """A cursor at the end of a passage is still on it."""
    return one.start <= other.end and other.start <= one.end
