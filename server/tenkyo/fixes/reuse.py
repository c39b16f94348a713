"""Citing a source, and marking its wording as a quotation."""

import re
from collections.abc import Iterator
from pathlib import Path

from tenkyo.citations.attribution import blocks_of, has_wording, needs_quoting, part_in
from tenkyo.citations.references import References
from tenkyo.findings import Finding, Match
from tenkyo.fixes import citing
from tenkyo.fixes.edits import Edit, Fix, Kind, insertion, is_plain, joined
from tenkyo.formats import writing
from tenkyo.formats.document import GAP, SKIP, Block, Document
from tenkyo.language.folding import readable
from tenkyo.language.prose import analyse
from tenkyo.library.linking import squash
from tenkyo.library.snapshot import Library
from tenkyo.spans import Span

_ALREADY_CITED = citing.Citing("", lambda _: "")
_STOPS = "。．.!?！？、，, \t\r\n　"
_CLOSING_MARK = re.compile(rf"{SKIP}*[」』”’»〟｣\"＂]'?")


def cite(
    source: Path, span: Span, document: Document, references: References, library: Library
) -> Fix | None:
    """Cite a source at the end of `span`, before its full stop."""
    way = citing.of_source(source, document, references, library)
    block = document.block_at(max(span.start, span.end - 1))
    at = _words(document, block, span).end if block else span.end
    japanese = writing.is_japanese(block.masked if block else document.text)
    return _fix("cite", [insertion(at, way.written(japanese))], way, source) if way else None


def _fix(kind: Kind, edits: list[Edit], way: citing.Citing, source: Path) -> Fix:
    return Fix(
        kind, joined([*edits, way.entry] if way.entry else edits), way.key, source, adds_entry=bool(way.entry)
    )


def _words(document: Document, block: Block, span: Span) -> Span:
    """The stretch without the stop and the citations at its end."""
    start, end = part_in(block, span)
    starts = {marker.span.end: marker.span.start for marker in document.markers if not marker.narrative}
    while end > start and (end in starts or block.masked[end - 1 - block.start] in _STOPS):
        end = starts.get(end, end - 1)
    return Span(start, max(start, end))


def for_reuse(
    finding: Finding, match: Match, document: Document, references: References, library: Library
) -> Iterator[Fix]:
    source = match.source.path
    cited = finding.code == "reuse/unquoted"
    way = _ALREADY_CITED if cited else citing.of_source(source, document, references, library)
    parts = [(block, _words(document, block, finding.span)) for block in blocks_of(document, finding.span)]
    if not way or (way.footnote and any(block.kind == "note" for block, _ in parts)):
        return
    quoted = finding.code == "reuse/uncited-quote"
    if quoted or not (cited or any(needs_quoting(match, *part) for part in parts)):
        ends = [(_after_quotation(document, *part) if quoted else part[1].end, part[0]) for part in parts]
        edits = [insertion(at, way.written(writing.is_japanese(block.masked))) for at, block in ends]
        yield _fix("cite", edits, way, source)
    elif match.closeness == "verbatim" and all(_is_exact(match, *part) for part in parts):
        yield _fix("quote", [edit for part in parts for edit in _quote(document, *part, way)], way, source)
    else:
        yield from _for_edited(finding, match, document, parts, way)


def _is_exact(match: Match, block: Block, words: Span) -> bool:
    """A verbatim passage may still hold a word or two of the writer's, which must stay outside the marks."""
    return squash(words.shifted(-block.start).of(block.masked)) in squash(match.source.masked)


def _for_edited(
    finding: Finding, match: Match, document: Document, parts: list[tuple[Block, Span]], way: citing.Citing
) -> Iterator[Fix]:
    source = match.source.path
    edits: list[Edit] = []
    for block, words in parts:
        for run in _copied_runs(block, words, match.source.masked):
            edits += _quote(document, block, run, _ALREADY_CITED)
        edits.append(insertion(words.end, way.written(writing.is_japanese(block.masked))))
    if len(edits) > len(parts):
        yield _fix("quote", edits, way, source)
    if finding.span == match.span and len(parts) == 1 and GAP not in match.source.masked:
        # Edited wording in quotation marks would be a misquotation, so the source's own takes its place.
        block, words = parts[0]
        if is_plain(document, words):
            wording = writing.escape(readable(match.source.masked).strip(_STOPS), document.syntax)
            opening, closing = _quote(document, block, words, way)
            yield _fix("quote-source", [opening, Edit(None, words, wording), closing], way, source)


def _copied_runs(block: Block, span: Span, source: str) -> Iterator[Span]:
    """The long runs of whole words that stand in the source as they are, and in no quotation yet."""
    prose = analyse(span.shifted(-block.start).of(block.masked))
    spans = [
        word for sentence in prose.sentences for word in sentence.word_spans() if squash(word.of(prose.text))
    ]
    words, letters = [squash(word.of(prose.text)) for word in spans], squash(source)
    first = 0
    while first < len(words):
        end, run = first, ""
        while end < len(words) and (run := run + words[end]) in letters:
            end += 1
        # The shared letters may begin and end inside the neighbouring words.
        if end > first + 1 and has_wording("".join(words[max(0, first - 1) : end + 1]), source):
            found = prose.locate(Span(spans[first].start, spans[end - 1].end)).shifted(span.start)
            if not any(each.overlap(found) == found.length for each in block.quotations_in(found)):
                yield found
            first = end
        else:
            first += 1


def _quote(document: Document, block: Block, words: Span, way: citing.Citing) -> tuple[Edit, Edit]:
    japanese = writing.is_japanese(words.shifted(-block.start).of(block.masked))
    opening, closing = writing.quotation_marks(document.syntax, japanese)
    return insertion(words.start, opening), insertion(words.end, closing + way.written(japanese))


def _after_quotation(document: Document, block: Block, words: Span) -> int:
    quotations = block.quotations_in(words)
    closing = quotations and _CLOSING_MARK.match(block.masked, quotations[-1].end - block.start)
    if not closing or block.kind == "quotation":
        return words.end
    end = block.start + closing.end()
    # LaTeX's closing mark is two characters, and the second is masked.
    return end + (document.text[end - 1 : end + 1] == "''")
