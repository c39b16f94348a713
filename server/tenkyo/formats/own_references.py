"""Take a document's own reference list out of its prose, and resolve the citations that point into it."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tenkyo.formats import typed_markers
from tenkyo.formats.document import GAP, SKIP, Block, Document, Marker, Note
from tenkyo.formats.entry import Entry
from tenkyo.formats.masking import Mask
from tenkyo.formats.reference_list import Listing, listings, printed
from tenkyo.formats.reference_text import YEAR, describe, is_remark, names_a_work
from tenkyo.spans import Span

_NOTE_MARK = re.compile(r"[(（\[［【]?[注註*＊※]\s?(\d{1,3})[)）\]］】]?")
_SAME_WORK = re.compile(r"(?i)\W*(?:同上|同書|同論文|ibid)")
_SAME_AUTHORS = re.compile(r"[-_―—─–ー－＿]{2}")
_NOTE_NUMBER = re.compile(r"(?i)(?:前掲\W?[注註]|supra note )\W?(\d{1,3})")
_SHORTENED = re.compile(r"(?i)前掲|(?:op|loc)\. ?cit|supra|\d\W*(?:頁|ページ)?\W*$")
_PAGE_NOTE = re.compile(r"[(（⁽]?([\d⁰¹²³⁴-⁹]{1,3})(?![\d⁰¹²³⁴-⁹.])[)）⁾]?\s*")
_RAISED_MARK = re.compile(r"⁽?([⁰¹²³⁴-⁹]{1,3})⁾?")
# A name, a short title and pages. A longer note says something of its own.
_LONGEST_SHORT_REFERENCE = 80
_POINTING_WORDS = re.compile(
    r"(?i)\b(?:see|also|cf|e\.g|pp?|and|for|details|example|chap|sec)\b|[をも]?参照|されたい|のこと|詳[しく細]+は|例えば|文献|による|頁|ページ|[\W\d]"
)
# What is left of a footnote that only cites, once the words that point are taken out.
_MOST_LETTERS_BESIDE_A_CITATION = 5


def with_references(document: Document) -> Document:
    """The document with its typed lists and footnotes read. One that has neither is returned as it is."""
    found = list(listings(document))
    if found:
        document = _with_lists(document, found)
    if document.pages:
        document = replace(document, notes=(*document.notes, *_page_notes(document)))
    return _with_notes(document) if document.notes else document


def _with_lists(document: Document, found: list[Listing]) -> Document:
    references = [listing for listing in found if not listing.is_notes]
    blocks = list(_outside(document.blocks, [listing.span for listing in references]))
    entries = {entry.key: entry for entry in document.entries}
    markers: list[Marker] = []
    notes = list(document.notes)
    starts = [block.start for block in blocks]
    done = {True: 0, False: 0}
    for listing in found:
        # A list serves the text since the last one, and the last list also serves what follows it.
        last = references and listing is references[-1]
        until = len(blocks) if last else bisect_left(starts, listing.span.start)
        served, done[listing.is_notes] = blocks[done[listing.is_notes] : until], until
        if listing.is_notes:
            numbers_taken = any(
                item.label == listing.items[0].label for r in references[-1:] for item in r.items[:1]
            )
            notes += _endnotes(document, served, listing, numbers_taken)
        elif keys := _add_entries(listing := _counted(document, served, listing), entries):
            label = next(item.label for item in listing.items if item.label)
            cited = [
                each for block in served for each in typed_markers.numbered(document, block, keys, label)
            ]
            markers += cited if any(marker.key in entries for marker in cited) else ()
    authors = typed_markers.AuthorIndex(entries.values())
    cited = [marker for block in blocks for marker in authors.markers(block)] if entries else []
    markers += cited if any(marker.key in entries for marker in cited) else ()
    anchors = [note.anchor for note in notes[len(document.notes) :]]
    taken = set(anchors)
    markers = [marker for marker in markers if marker.span not in taken]
    document = replace(document, blocks=tuple(blocks), entries=tuple(entries.values()), notes=tuple(notes))
    hidden = [(anchor, SKIP) for anchor in anchors] + [_hidden(document.text, marker) for marker in markers]
    return replace(
        document, blocks=_masked(document, hidden), markers=_in_order([*document.markers, *markers])
    )


def _outside(blocks: Sequence[Block], spans: list[Span]) -> Iterator[Block]:
    """The blocks, or the parts of them, that lie outside the ordered spans."""
    for block in blocks:
        at = block.start
        for index in range(bisect_right(spans, at, key=lambda span: span.end), len(spans)):
            if spans[index].start >= block.end:
                break
            yield from _part(block, at, spans[index].start)
            at = spans[index].end
        yield from [block] if at == block.start else _part(block, at, block.end)


def _part(block: Block, start: int, end: int) -> Iterator[Block]:
    masked = block.masked[start - block.start : max(0, end - block.start)]
    if any(map(str.isalpha, masked)):
        yield Block(start + len(masked) - len(masked.lstrip()), masked.strip(), block.kind)


def _counted(document: Document, served: list[Block], listing: Listing) -> Listing:
    """Word and list markup number the items as they print. The text's `[3]` then means the third."""
    if document.pages or any(item.number is not None for item in listing.items):
        return listing
    keys = {number: str(number) for number in range(1, len(listing.items) + 1)}
    cited = {each.key for block in served for each in typed_markers.numbered(document, block, keys, "[1]")}
    authors = typed_markers.AuthorIndex(replace(describe(item.text), key="1") for item in listing.items)
    if (
        not cited
        or cited - {*keys.values()}
        or any(marker.key == "1" for block in served for marker in authors.markers(block))
    ):
        return listing
    items = (replace(item, number=n, label=f"[{n}]") for n, item in enumerate(listing.items, 1))
    return replace(listing, items=tuple(items))


def _add_entries(listing: Listing, entries: dict[str, Entry]) -> dict[int, str]:
    """Returns the key for each number, in a numbered list."""
    keys: dict[int, str] = {}
    authors: tuple[str, ...] = ()
    for item in listing.items:
        numbered = item.number is not None
        if keys and not numbered:
            continue
        entry = describe(item.text)
        if _SAME_AUTHORS.match(item.text):
            entry = replace(entry, authors=authors)
        authors = entry.authors
        name = str(item.number) if numbered else " ".join((*entry.authors[:1], entry.year)).strip()
        key = name if name and name not in entries else f"{name}#{len(entries) + 1}"
        entries[key] = replace(entry, key=key, span=item.span)
        if item.number is not None:
            keys.setdefault(item.number, key)
    return keys


def _endnotes(
    document: Document, blocks: list[Block], listing: Listing, numbers_taken: bool
) -> Iterator[Note]:
    bodies = {item.number: item.span for item in listing.items if item.number}
    numbers = {number: str(number) for number in bodies}
    for block in blocks if bodies else ():
        marks = [(int(m[1]), Span(*m.span()).shifted(block.start)) for m in _NOTE_MARK.finditer(block.masked)]
        if not marks and not numbers_taken:
            label = listing.items[0].label
            bare = typed_markers.numbered(document, block, numbers, label)
            marks = [
                (int(marker.key), marker.span)
                for marker in bare
                if label.startswith("[")
                or unicodedata.normalize("NFKC", block.masked[marker.span.start - block.start]) != "["
            ]
        yield from (Note(anchor, bodies[number]) for number, anchor in marks if number in bodies)
    # One whose mark is gone has no place in the text, but may still be a reference and not prose.
    yield from (Note(Span(body.start, body.start), body) for body in bodies.values())


def _page_notes(document: Document) -> Iterator[Note]:
    """A printed footnote starts with a number that is raised earlier on its page."""
    taken = {marker.span.start for marker in document.markers}
    marks: dict[tuple[int, int], Span] = {}

    def place(number: re.Match[str]) -> tuple[int, int]:
        return bisect_right(document.pages, number.start()), int(unicodedata.normalize("NFKC", number[1]))

    for mark in _RAISED_MARK.finditer(document.text):
        if mark.start() not in taken and document.text[mark.start() - 1] != "\n":
            marks.setdefault(place(mark), Span(*mark.span()))
    for block in document.blocks if marks else ():
        label = _PAGE_NOTE.match(document.text, block.start, block.end)
        if label and place(label) in marks and block.kind != "heading":
            body = Span(label.end(), block.end)
            if not is_remark(body.of(document.text)):
                yield Note(marks[place(label)], body)


def _hidden(text: str, marker: Marker) -> tuple[Span, str]:
    """In "Smith (2020) found", the name stays in the sentence."""
    if marker.style == "author-year" and marker.narrative:
        opener = max(text.rfind(mark, *marker.span) for mark in "(（[［")
        return Span(max(opener, marker.span.start), marker.span.end), SKIP
    return marker.span, GAP if marker.narrative else SKIP


def _masked(document: Document, hidden: list[tuple[Span, str]]) -> tuple[Block, ...]:
    masks = {block.start: Mask(block.masked) for block in document.blocks}
    for span, first in sorted(hidden):
        if (block := document.block_at(span.start)) and span.end <= block.end:
            masks[block.start].put(*span.shifted(-block.start), first)
    return tuple(
        Block(block.start, masks[block.start].masked(len(block.masked)), block.kind)
        for block in document.blocks
    )


def _in_order(markers: list[Marker]) -> tuple[Marker, ...]:
    return tuple(sorted(markers, key=lambda marker: marker.span.start))


def _with_notes(document: Document) -> Document:
    """A footnote that only cites, or that is itself a reference, is a citation at its mark."""
    markers = _in_order(list(document.markers))
    starts = [marker.span.start for marker in markers]
    keyed = any(marker.style == "key" and not marker.tentative for marker in markers)
    moved: dict[Marker, list[Marker]] = {}
    added: list[Marker] = []
    entries: dict[Span, Entry] = {}
    not_prose: set[Span] = set()
    previous = ""
    numbers: dict[Span, int] = {}
    cited: dict[int, str] = {}
    by_author: dict[str, str] = {}
    called = {note.body for note in document.notes if note.anchor.length}
    for anchor, body in sorted((note.anchor, note.body) for note in document.notes):
        if body in called and not anchor.length:
            continue
        number = numbers.setdefault(body, len(numbers) + 1)
        inside = markers[bisect_left(starts, body.start) : bisect_left(starts, body.end)]
        if inside and not anchor.length:
            continue
        if inside:
            only_cites = _only_cites(document, body, inside)
            for marker in inside:
                at_mark = replace(marker, span=anchor, narrative=False)
                moved.setdefault(marker, []).append(at_mark if only_cites else replace(marker, anchor=anchor))
            previous = inside[-1].key
            if only_cites:
                not_prose.add(body)
        elif not (keyed and document.syntax == "latex"):
            text = printed(document, body.of(document.text))
            earlier = previous if _SAME_WORK.match(text) else _cited_again(text, cited, by_author)
            if body not in entries and not earlier and (entry := _as_reference(text)):
                entries[body] = replace(entry, key=f"^{number}", span=body)
                for name in _names_of(entry):
                    by_author[name] = "" if name in by_author else f"^{number}"
            previous = entries[body].key if body in entries else earlier
            if previous:
                added += [Marker(previous, anchor, anchor, "note")] if anchor.length else []
                not_prose.add(body)
        cited[number] = previous
    hosts = {block.start for body in not_prose if (block := _host(document, body))}
    kept = _outside([block for block in document.blocks if block.start not in hosts], sorted(not_prose))
    blocks = [*kept, *(block for block in document.blocks if block.start in hosts)]
    return replace(
        document,
        blocks=tuple(sorted(blocks, key=lambda block: block.start)),
        markers=_in_order([*(new for marker in markers for new in moved.get(marker, [marker])), *added]),
        entries=(*document.entries, *entries.values()),
    )


def _names_of(entry: Entry) -> set[str]:
    """What a short reference may call the first author. A Japanese name has no space to cut it at."""
    name = entry.authors[0] if entry.authors else ""
    if name.isascii():
        return set(re.findall(r"\w{2,}", name))
    return {name[:end] for end in range(1, len(name) + 1)} | set(name.split())


def _cited_again(text: str, by_number: dict[int, str], by_author: dict[str, str]) -> str:
    """The work that "青木・前掲注(1)4頁" or "Marsh, Tides, 4" stands for, if only one can be meant."""
    text = unicodedata.normalize("NFKC", text)
    if len(text) > _LONGEST_SHORT_REFERENCE or is_remark(text) or not _SHORTENED.search(text):
        return ""
    name = re.match(r"(?:See |前掲書?\W*)?((?:(?!前掲)\w)+)", text)
    if (named := by_author.get(name[1], "") if name else "") and not re.search(YEAR, text):
        return named
    number = _NOTE_NUMBER.search(text)
    return by_number.get(int(number[1]), "") if number else ""


def _host(document: Document, body: Span) -> Block | None:
    """The block that an inline note lies in, where it is already masked."""
    block = document.block_at(body.start - 1)
    return (
        block
        if block
        and block.masked[body.start - block.start : body.start - block.start + 1] == SKIP
        and block.end > body.end
        else None
    )


def _only_cites(document: Document, body: Span, markers: Sequence[Marker]) -> bool:
    block = document.block_at(body.start) or document.block_at(body.end - 1)
    if not block:
        return True
    edges = [body.start, *(edge for marker in markers for edge in marker.span), body.end]
    between = zip(edges[::2], edges[1::2], strict=True)
    rest = " ".join(
        block.masked[max(0, start - block.start) : max(0, end - block.start)] for start, end in between
    )
    return len(_POINTING_WORDS.sub("", rest)) <= _MOST_LETTERS_BESIDE_A_CITATION


def _as_reference(text: str) -> Entry | None:
    if not names_a_work(text) or is_remark(text) or _SAME_WORK.match(text):
        return None
    entry = describe(text)
    titled = entry.year or "『" in text
    # The quick-fixes write a title and a file's name, where no more is known.
    filed = entry.attachments and any(mark in text for mark in "」”")
    return (
        entry
        if entry.doi or filed or (titled and entry.authors and entry.title and "http" not in entry.authors[0])
        else None
    )
