"""Quick-fixes, as plain edits in the draft's own syntax. Each removes its finding, and no more."""

import re
from collections.abc import Iterator
from pathlib import Path

from rapidfuzz import fuzz, process

from tenkyo.citations.attribution import blocks_of, needs_quoting, part_in
from tenkyo.citations.references import References
from tenkyo.findings import Citation, Finding, Match
from tenkyo.fixes import citing
from tenkyo.fixes.edits import Edit, Fix, Kind, insertion, joined
from tenkyo.formats import writing
from tenkyo.formats.document import GAP, SKIP, Block, Document, Marker
from tenkyo.formats.writing import key_being_typed
from tenkyo.language.folding import readable
from tenkyo.library.snapshot import Library
from tenkyo.spans import Span

__all__ = ["Edit", "Fix", "cite", "fixes", "key_being_typed"]

# A slip changes a letter or two of a key. A key that is less alike is another work's.
_KEY_LIKENESS = 80
_MOST_KEYS = 3
_STOPS = "。．.!?！？、，, \t\r\n　"
_CLOSING_MARK = re.compile(rf"{SKIP}*[」』”’»〟｣\"＂]'?")


def fixes(finding: Finding, document: Document, references: References, library: Library) -> list[Fix]:
    """The best first. `document` is the one that the finding was made in."""
    if finding.match and finding.code != "reuse/own":
        return list(_for_reuse(finding, finding.match, document, references, library))
    return list(_for_citation(finding.citation, document, references)) if finding.citation else []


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


def _for_reuse(
    finding: Finding, match: Match, document: Document, references: References, library: Library
) -> Iterator[Fix]:
    source = match.source.path
    cited = finding.code == "reuse/unquoted"
    way = (
        citing.Citing("", lambda _: "") if cited else citing.of_source(source, document, references, library)
    )
    if not way:
        return
    parts = [(block, _words(document, block, finding.span)) for block in blocks_of(document, finding.span)]
    quoted = finding.code == "reuse/uncited-quote"
    if quoted or not (cited or any(needs_quoting(document, match, *part) for part in parts)):
        ends = [(_after_quotation(document, *part) if quoted else part[1].end, part[0]) for part in parts]
        edits = [insertion(at, way.written(writing.is_japanese(block.masked))) for at, block in ends]
        yield _fix("cite", edits, way, source)
    elif match.closeness == "verbatim":
        yield _fix("quote", [edit for part in parts for edit in _quote(document, *part, way)], way, source)
    elif finding.span == match.span and len(parts) == 1 and GAP not in match.source.masked:
        # Edited wording in quotation marks would be a misquotation, so the source's own takes its place.
        block, words = parts[0]
        if not {SKIP, GAP} & set(words.shifted(-block.start).of(block.masked)):
            wording = writing.escape(readable(match.source.masked).strip(_STOPS), document.syntax)
            opening, closing = _quote(document, block, words, way)
            yield _fix("quote-source", [opening, Edit(None, words, wording), closing], way, source)


def _quote(document: Document, block: Block, words: Span, way: citing.Citing) -> tuple[Edit, Edit]:
    japanese = writing.is_japanese(words.shifted(-block.start).of(block.masked))
    opening, closing = writing.quotation_marks(document.syntax, japanese)
    return insertion(words.start, opening), insertion(words.end, closing + way.written(japanese))


def _after_quotation(document: Document, block: Block, words: Span) -> int:
    quotations = document.quotations_in(block, words)
    closing = quotations and _CLOSING_MARK.match(block.masked, quotations[-1].end - block.start)
    if not closing or block.kind == "quotation":
        return words.end
    end = block.start + closing.end()
    # LaTeX's closing mark is two characters, and the second is masked.
    return end + (document.text[end - 1 : end + 1] == "''")


def _for_citation(citation: Citation, document: Document, references: References) -> Iterator[Fix]:
    conflict = citation.conflict
    # A negation or a comparison can't be mended by exchanging words and still be grammatical.
    if conflict and conflict.kind in ("figure", "quotation") and (wording := conflict.source_wording):
        restored = Edit(None, conflict.span, writing.escape(wording, document.syntax))
        yield Fix("restore", (restored,), citation.key, wording=wording)
    together = [marker for marker in references.cited(document) if marker.span == citation.span]
    marker = next((marker for marker in together if marker.key == citation.key), None)
    keys = [citation.suggested_key] if citation.suggested_key else []
    if marker and citation.verdict == "unknown-key" and marker.style != "number":
        alike = process.extract(marker.key, list(references.entries), scorer=fuzz.ratio, limit=_MOST_KEYS)
        keys += (key for key, likeness, _ in alike if likeness >= _KEY_LIKENESS and key not in keys)
    for key in keys:
        if (
            marker
            and key in references.entries
            and (edit := _rekeyed(marker, together, key, document, references))
        ):
            yield Fix("change-key", (edit,), key)


def _rekeyed(
    marker: Marker, together: list[Marker], key: str, document: Document, references: References
) -> Edit | None:
    entry, text = references.entries[key], document.text
    way = citing.of_key(key, document, references)
    if not way or sum(other.key_span == marker.key_span for other in together) > 1:
        return None
    japanese = writing.is_japanese(text[max(0, marker.span.start - 20) : marker.span.end])
    written = way.written(japanese).lstrip(" ~")
    if marker.style == "key" and (entry.path or not entry.text or document.syntax == "latex"):
        braced = text[marker.key_span.start - 1] == "{"
        return Edit(None, marker.key_span, key if braced else writing.bare_key(key, document.syntax))
    if marker.style == "number" and key.isdigit():
        return Edit(None, marker.key_span, key)
    if marker.style == "author-year" and (names := writing.author_and_year(entry)):
        if not marker.narrative:
            return Edit(None, marker.key_span, (" " if japanese else ", ").join(names))
        if len(together) == 1:
            return Edit(None, marker.span, ("{}（{}）" if japanese else "{} ({})").format(*names))
    return Edit(None, marker.span, written) if len(together) == 1 and not marker.narrative else None
