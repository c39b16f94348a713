"""A list of references or of endnotes that was typed as text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tenkyo.formats import latex
from tenkyo.formats.document import Document
from tenkyo.formats.reference_text import is_remark, names_a_work
from tenkyo.spans import Span

# Looking for a few words is many times faster than trying a pattern at every line.
_CUE = re.compile(
    r"献|参考|出典|注(?<!\w\w\w注)(?!\w)|註|R(?i:eference)|B(?i:ibliograph)|C(?i:ited)|S(?i:ources)|N(?i:otes)|notes|references|cited|\[1\]|［[1１]］"
)
_DECORATION = re.compile(r"\\[a-z]+|\{[#.-][^{}]*\}|^\W*(?:第.{1,3}章|[IVX]+\.)|[\W\d_]")
_REFERENCES = re.compile(
    r"(?:主要|主な)?(?:(?:参考|引用|参照)(?:及び|および)?){0,2}(?:文献|資料|図書)(?:一覧|リスト|目録|表)?(?:references)?|出典|参考"
    r"|(?:listof)?references?(?:list|cited)?|bibliography|(?:works|literature)cited|sources"
)
_NOTES = re.compile(r"[脚文末後]{0,2}[注註]釈?|(?:foot|end)?notes")
_SUBHEADING = re.compile(r"(?i)文献|資料|図書|書籍|論文|サイト|ウェブ|web|url|sources|books|articles")
_NEXT_PART = re.compile(
    r"(?i)\W*(?:付\s*録|謝\s*辞|略\s*歴|著者|索\s*引|第.{1,3}章|appendi|acknowledg|chapter \d)"
)
_LINE = re.compile(r"([^\S\r\n]*+)([^\r\n]++)")
_LABEL = re.compile(
    r"(?:(?:[-+*]\s|[・•●]|\\item\b)\s*)?"
    r"(?:(?P<label>\\?[\[［【〔(（]?[注註*＊※]?\s?(?P<number>\d{1,3})(?:\\?[\]］】〕)）]|[.．](?!\d)|(?<=[注註*＊※]\d)|(?=\t))):?\s*)?"
)
_MARKUP_LINE = re.compile(
    r"<!--|</?div|:::|%|//|\\(?!item)[a-z]+(?:\{[^{}]*\}|\[[^\[\]]*\])*\s*$|[-=*_]{3,}\s*$"
)
_CONTINUATION = re.compile(
    r"(?!(?:(?:v[ao]n|de[lnr]?|d[aiu]|te[nr]|l[ae]) ){1,2}[A-Z])[a-z(（<]|In |URL|DOI|Retrieved|Available"
)
_MARKDOWN = re.compile(r"\\(.)|[*`<>]|(?<!\w)_|_(?!\w)|\[(?=[^\[\]]*\]\()|\](?=\()")
_NAME_FIRST = re.compile(r"\s*[^\W\da-zぁ-ゖ]")
_LONGEST_HEADING = 80
# A page number or a reference with no year may interrupt a list, but not this many in a row.
_MOST_STRAYS = 3
_LONGEST_STRAY = 200


@dataclass(frozen=True, slots=True)
class Item:
    span: Span
    """Without the label."""
    text: str
    label: str = ""
    """As it is typed, in half-width characters: `[3]`, `3)`, `3.`."""
    number: int | None = None
    marked: bool = False
    """Whether it starts with a label or a bullet."""


@dataclass(frozen=True, slots=True)
class Listing:
    span: Span
    items: tuple[Item, ...]
    is_notes: bool


def listings(document: Document) -> Iterator[Listing]:
    text, at = document.text, 0
    while cue := _CUE.search(text, at):
        at = cue.end()
        before = text[max(0, cue.start() - _LONGEST_HEADING) : cue.start()]
        line_start = max(before.rfind("\n"), before.rfind("\r")) + 1
        if not line_start and len(before) == _LONGEST_HEADING:
            continue
        start = cue.start() - len(before) + line_start
        if cue[0][0] in "[［":
            unheaded = not before[line_start:].strip(" -\\") and _opens_a_list(document, cue)
            listing = _listing(document, start, start, False) if unheaded else None
        else:
            line = _LINE.match(text, start, cue.end() + _LONGEST_HEADING)
            assert line, "the cue is on this line"
            at = line.end()
            heading = _heading_words(line[2])
            is_notes = bool(_NOTES.fullmatch(heading))
            known = (is_notes or _REFERENCES.fullmatch(heading)) and document.block_at(cue.start())
            listing = _listing(document, start, line.end(), is_notes) if known else None
        if listing:
            yield listing
            at = listing.span.end


def _opens_a_list(document: Document, label: re.Match[str]) -> bool:
    """A wrapped sentence, or a program's output, may start a line with [1] too."""
    block = document.block_at(label.start())
    first = block is not None and label.start() - block.start <= len("- \\")
    return first and bool(_NAME_FIRST.match(document.text, label.end()))


def _listing(document: Document, start: int, first: int, is_notes: bool) -> Listing | None:
    items: list[Item] = []
    strays: list[Item] = []
    works = 0
    for item in _items(document, first):
        work = names_a_work(item.text)
        numbered = item.number is not None
        if is_notes or (start == first and not items):
            if not numbered or (not is_notes and (not work or is_remark(item.text))):
                break
        elif not item.marked and (is_remark(item.text) or (not work and len(item.text) > _LONGEST_STRAY)):
            break
        works += work
        if work or is_notes or (item.marked and (works or item.label.startswith("["))):
            items += (*strays, item)
            strays = []
        elif len(strays) < _MOST_STRAYS:
            strays.append(item)
        else:
            break
    if not items:
        return None
    if len(items) > 1 and all(item.label == "1." for item in items):
        items = [replace(item, number=number) for number, item in enumerate(items, 1)]
    return Listing(Span(start, items[-1].span.end), tuple(items), is_notes)


def _items(document: Document, at: int) -> Iterator[Item]:
    """Lines, joined into items, up to the next part of the document."""
    text = document.text
    head: re.Match[str] | None = None
    end, indent, complete = at, 0, False
    for line in _LINE.finditer(text, at):
        body = line[2].strip()
        if body.startswith(("```", "~~~", "\\end{document}")):
            break
        if not body or _MARKUP_LINE.match(body):
            continue
        if _is_heading(document, line):
            if not _SUBHEADING.search(body) or _heads_a_list(body):
                break
            continue
        label = _LABEL.match(text, line.start(2), line.end())
        assert label, "the pattern matches the empty string"
        work = names_a_work(body)
        adjacent = len(text[end : line.start()].replace("\r\n", "\n")) <= 1
        if (
            head
            and adjacent
            and not label[0]
            and not (complete and is_remark(body) and not line[1].strip("　"))
        ):
            hanging = head[0] or len(line[1]) > indent or _CONTINUATION.match(body)
            if hanging or not (work and complete):
                end, complete = line.end(), complete or work
                continue
        if head:
            yield _item(document, head, end)
        head, end, indent, complete = label, line.end(), len(line[1]), work
    if head:
        yield _item(document, head, end)


def _heading_words(line: str) -> str:
    """A line without its numbering and markup, or nothing if it is a sentence."""
    if len(line.strip()) > _LONGEST_HEADING or any(mark in line for mark in "。，、"):
        return ""
    return _DECORATION.sub("", unicodedata.normalize("NFKC", line)).lower()


def _heads_a_list(line: str) -> bool:
    heading = _heading_words(line)
    return bool(_REFERENCES.fullmatch(heading) or _NOTES.fullmatch(heading))


def _is_heading(document: Document, line: re.Match[str]) -> bool:
    body = line[2].rstrip()
    if len(body) > _LONGEST_HEADING:
        return False
    if document.syntax != "plain" and body.startswith(("#", "= ", "==", "\\section", "\\chapter")):
        return True
    block = document.block_at(line.start(2))
    heading = (block and block.kind == "heading") or _NEXT_PART.match(body) or _heads_a_list(body)
    return bool(heading) and not names_a_work(body)


def _item(document: Document, label: re.Match[str], end: int) -> Item:
    typed = document.text[label.end() : end].rstrip()
    return Item(
        Span(label.end(), label.end() + len(typed)),
        printed(document, typed),
        unicodedata.normalize("NFKC", label["label"] or "").replace("\\", ""),
        int(label["number"]) if label["number"] else None,
        marked=bool(label[0]),
    )


def printed(document: Document, typed: str) -> str:
    """A reference without its markup. Unlike prose, it keeps its addresses."""
    if document.syntax == "latex":
        return latex.to_text(typed)
    return " ".join((typed if document.syntax == "plain" else _MARKDOWN.sub(r"\1", typed)).split())
