"""Mending a citation: its key, or the figure or quotation that it stands for."""

from collections.abc import Iterator

from rapidfuzz import fuzz, process

from tenkyo.citations.references import References
from tenkyo.findings import Citation
from tenkyo.fixes import citing
from tenkyo.fixes.edits import Edit, Fix, is_plain, joined
from tenkyo.formats import writing
from tenkyo.formats.document import Document, Marker
from tenkyo.library.snapshot import Library

# A slip changes a letter or two of a key. A key that is less alike is another work's.
_KEY_LIKENESS = 80
_MOST_KEYS = 3


def for_citation(
    citation: Citation, document: Document, references: References, library: Library
) -> Iterator[Fix]:
    conflict = citation.conflict
    # A negation or a comparison can't be mended by exchanging words and still be grammatical.
    exchangeable = conflict and conflict.kind in ("figure", "quotation") and conflict.source_wording
    if conflict and exchangeable and is_plain(document, conflict.span):
        wording = conflict.source_wording
        restored = Edit(None, conflict.span, writing.escape(wording, document.syntax))
        yield Fix("restore", (restored,), citation.key, wording=wording)
    together = [marker for marker in references.cited(document) if marker.span == citation.span]
    marker = next((marker for marker in together if marker.key == citation.key), None)
    # The numbers of a range share one place, so none can be changed alone.
    if not marker or sum(other.key_span == marker.key_span for other in together) > 1:
        return
    keys = [citation.suggested_key] if citation.suggested_key else []
    if citation.verdict == "unknown-key" and marker.style != "number":
        alike = process.extract(marker.key, list(references.entries), scorer=fuzz.ratio, limit=_MOST_KEYS)
        keys += (key for key, likeness, _ in alike if likeness >= _KEY_LIKENESS and key not in keys)
    ways = [citing.of_key(key, document, references) for key in keys if key in references.entries]
    if citation.suggested_passage and not any(ways):
        ways = [citing.of_source(citation.suggested_passage.path, document, references, library)]
    for way in filter(None, ways):
        if edit := _rekeyed(marker, len(together) == 1, way, document, references):
            edits = joined([edit, way.entry] if way.entry else [edit])
            yield Fix("change-key", edits, way.key, adds_entry=bool(way.entry))


def _rekeyed(
    marker: Marker, alone: bool, way: citing.Citing, document: Document, references: References
) -> Edit | None:
    key, text = way.key, document.text
    entry = references.entries.get(key)
    japanese = writing.is_japanese(text[max(0, marker.span.start - 20) : marker.span.end])
    written = way.written(japanese).lstrip(" ~")
    if marker.style == "key" and way.keyed:
        braced = text[marker.key_span.start - 1] == "{"
        return Edit(None, marker.key_span, key if braced else writing.bare_key(key, document.syntax))
    if marker.style == "number" and key.isdigit():
        return Edit(None, marker.key_span, key)
    if marker.style == "author-year" and entry and (names := writing.author_and_year(entry)):
        if not marker.narrative:
            return Edit(None, marker.key_span, (" " if japanese else ", ").join(names))
        if alone:
            return Edit(None, marker.span, ("{}（{}）" if japanese else "{} ({})").format(*names))
    if marker.style == "author-page":
        # In "Marsh finds … (14)", the sentence itself would have to change.
        if not marker.key_span.length:
            return None
        if way.name:
            return Edit(None, marker.key_span, way.name)
    return Edit(None, marker.span, written) if alone and not marker.narrative else None
