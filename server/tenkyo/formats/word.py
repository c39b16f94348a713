"""Word documents, read as they would print with every tracked change accepted."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree.ElementTree import Element

from tenkyo.formats.archive import Archive, local_name, open_archive
from tenkyo.formats.document import Document, Kind
from tenkyo.formats.extracted import NOTE_MARK, Paragraph, assemble, formula, raised, read_file
from tenkyo.problems import Refused, problem

# Word 97-2003 files and password-protected ones of any version are both OLE compound files.
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")

# Deleted and moved-away text, readings, formatting, and the second copy of a text box kept for old programs.
_UNREAD = frozenset({"del", "moveFrom", "rt", "rubyPr", "pPr", "rPr", "sdtPr", "tblPr", "tcPr", "Fallback"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")

# Built-in styles keep their English names in every language's Word.
_STYLE_KINDS: dict[Kind | None, re.Pattern[str]] = {
    "heading": re.compile(r"heading \d|(sub)?title|toc heading"),
    "quotation": re.compile(r"(intense )?quote|quotations|block ?text"),
    None: re.compile(r"toc \d|index \d|table of figures|source ?code|html preformatted|.*bibliography"),
}
_LIST_FIELD = re.compile(
    r"\s*(TOC|INDEX|BIBLIOGRAPHY|ADDIN (ZOTERO_BIBL|EN\.REFLIST|Mendeley Bibliography))\b"
)
# Word writes ruby as an equation field that overlays a raised reading on its base.
_RUBY_FIELD = re.compile(r"\s*EQ .{0,200}?\\o ?(?:\\a. ?)?\(\\s ?\\(?:up|do) ?\d+ ?\([^()]*\)[,;](.*)\)")


def _attribute(element: Element | None, name: str) -> str:
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.rpartition("}")[2] == name), "")


def _properties(element: Element | None, group: str) -> dict[str, Element]:
    """A paragraph's or a run's formatting, which is its first child."""
    if element is None or not len(element) or local_name(element[0]) != group:
        return {}
    return {local_name(setting): setting for setting in element[0]}


@dataclass
class _Field:
    instruction: list[str] = field(default_factory=list)
    in_result: bool = False
    in_list: bool = False
    """Whether this field, or one around it, generates a table of contents or a bibliography."""


@dataclass
class _Story:
    """Walks one flow of text: the body, a note or a text box."""

    styles: dict[str, Kind | None]
    notes: dict[tuple[str, str], list[Paragraph]]
    pieces: list[str] = field(default_factory=list)
    asides: list[Paragraph] = field(default_factory=list)
    """Notes and text boxes, which follow the paragraph that they are anchored in."""
    fields: list[_Field] = field(default_factory=list)
    generated: bool = False

    def paragraphs(self, element: Element) -> Iterator[Paragraph]:
        name = local_name(element)
        if name == "p":
            yield from self._paragraph(element)
        elif name not in _UNREAD:
            for child in element:
                yield from self.paragraphs(child)

    def flush(self, kind: Kind | None = "paragraph") -> Iterator[Paragraph]:
        # People break lines by hand both between paragraphs and inside sentences.
        for text in re.split(r"(?<=[。．.!?！？」\n])\n", "".join(self.pieces)):
            yield Paragraph(text, None if self.generated else kind)
        yield from self.asides
        self.pieces, self.asides, self.generated = [], [], False

    def _paragraph(self, element: Element) -> Iterator[Paragraph]:
        self._inline(element)
        properties = _properties(element, "pPr")
        mark_deleted = any(local_name(change) in ("del", "moveFrom") for change in properties.get("rPr", ()))
        if not mark_deleted:
            yield from self.flush(self.styles.get(_attribute(properties.get("pStyle"), "val"), "paragraph"))

    def _write(self, text: str) -> None:
        if not self.fields or self.fields[-1].in_result:
            self.pieces.append(text)
            self.generated |= bool(self.fields) and self.fields[-1].in_list

    def _field_mark(self, mark: str) -> None:
        if mark == "begin":
            self.fields.append(_Field(in_list=bool(self.fields) and self.fields[-1].in_list))
        elif self.fields and mark == "separate":
            current = self.fields[-1]
            current.in_result = True
            current.in_list |= bool(_LIST_FIELD.match("".join(current.instruction)))
        elif self.fields:
            ended = self.fields.pop()
            if not ended.in_result and (ruby := _RUBY_FIELD.match("".join(ended.instruction))):
                self._write(ruby[1])

    def _inline(self, parent: Element, superscript: bool = False) -> None:
        for element in parent:
            match name := local_name(element):
                case "t":
                    self._write(raised(element.text or "") if superscript else element.text or "")
                case "r":
                    properties = _properties(element, "rPr")
                    if "vanish" not in properties or _attribute(properties["vanish"], "val") in _OFF:
                        self._inline(element, _attribute(properties.get("vertAlign"), "val") == "superscript")
                case "fldChar":
                    self._field_mark(_attribute(element, "fldCharType"))
                case "instrText" if self.fields:
                    self.fields[-1].instruction.append(element.text or "")
                case "footnoteReference" | "endnoteReference":
                    if note := self.notes.pop(
                        (name.removesuffix("Reference"), _attribute(element, "id")), ()
                    ):
                        self._write(NOTE_MARK)
                        self.asides += note
                case "txbxContent":
                    self.asides += _Story(self.styles, self.notes).paragraphs(element)
                case "oMath":
                    self._write(formula("".join(element.itertext())))
                case _ if name in _CHARACTERS:
                    self._write(_CHARACTERS[name])
                case _ if name not in _UNREAD:
                    self._inline(element)


def _parts(archive: Archive, owner: str) -> dict[str, str]:
    """The members that a part refers to, by the kind of relationship. The package itself is ""."""
    folder, name = posixpath.split(owner)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    links = archive.elements(listing, 1) if listing in archive else ()
    targets = {
        link.get("Type", "").rpartition("/")[2]: posixpath.join("/", folder, link.get("Target", ""))
        for link in links
    }
    return {kind: posixpath.normpath(target).lstrip("/") for kind, target in targets.items()}


def _style_kinds(archive: Archive, part: str) -> dict[str, Kind | None]:
    kinds: dict[str, Kind | None] = {}
    for style in archive.elements(part, 1) if part in archive else ():
        name = _attribute(style.find("{*}name"), "val").lower()
        for kind, pattern in _STYLE_KINDS.items():
            if pattern.fullmatch(name):
                kinds[_attribute(style, "styleId")] = kind
    return kinds


def _note(paragraphs: Iterator[Paragraph]) -> list[Paragraph]:
    texts = [paragraph.text for paragraph in paragraphs if paragraph.text.strip()]
    return [Paragraph(text if number else f"{NOTE_MARK} {text}", "note") for number, text in enumerate(texts)]


def _paragraphs(archive: Archive, main: str) -> Iterator[Paragraph]:
    parts = _parts(archive, main)
    styles = _style_kinds(archive, parts.get("styles", ""))
    notes = {
        (local_name(note), _attribute(note, "id")): _note(_Story(styles, {}).paragraphs(note))
        for kind in ("footnotes", "endnotes")
        if kind in parts
        for note in archive.elements(parts[kind], 1)
    }
    body = _Story(styles, notes)
    for element in archive.elements(main, 2):
        yield from body.paragraphs(element)
    yield from body.flush()


def read(path: Path) -> Document:
    data = read_file(path)
    if data.startswith(_COMPOUND_FILE) and _ENCRYPTED_STREAM in data:
        raise Refused(problem(path, "is protected by a password"))
    if data.startswith((_COMPOUND_FILE, rb"{\rtf")):
        raise Refused(problem(path, "is in an old Word format: save it as .docx"))
    with open_archive(path, data) as archive:
        parts = _parts(archive, "")
        about = parts.get("core-properties", "")
        facts = archive.texts(about, 1) if about in archive else {}
        main = parts.get("officeDocument", "word/document.xml")
        paragraphs = _paragraphs(archive, main)
        document = assemble(path, paragraphs, facts.get("title", [""])[0], facts.get("creator", ()))
        # Programs that generate reports leave HTML or RTF for Word to merge in when it opens the file.
        if "aFChunk" not in _parts(archive, main):
            return document
    inserted = problem(path, "has inserted files, which were not read: open it in Word and save it")
    return replace(document, unread=(inserted,))
