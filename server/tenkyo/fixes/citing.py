"""How this draft would cite a source, and the entry that it needs for that."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tenkyo import formats
from tenkyo.citations.references import References, link
from tenkyo.fixes.edits import Edit, insertion
from tenkyo.formats import writing
from tenkyo.formats.bibliographies import BIBTEX_SUFFIXES
from tenkyo.formats.document import Block, Document
from tenkyo.formats.entry import Entry
from tenkyo.formats.typed_markers import AuthorIndex
from tenkyo.library.linking import Links
from tenkyo.library.snapshot import Library
from tenkyo.problems import Refused

_LONGEST_KEY = 40


@dataclass(frozen=True, slots=True)
class Citing:
    key: str
    written: Callable[[bool], str]
    """The marker, for a sentence that is or is not Japanese."""
    entry: Edit | None = None
    keyed: bool = False
    """Whether the marker spells the key, as `\\cite{key}` does."""
    footnote: bool = False
    """Whether the marker is a footnote's mark, which can't stand in another footnote."""
    name: str = ""
    """What stands in the parentheses of an author-page citation. The writer adds the page."""


def _by_key(key: str, document: Document) -> Citing:
    return Citing(key, partial(writing.keyed_citation, document, key), keyed=True)


def of_key(key: str, document: Document, references: References) -> Citing | None:
    entry = references.entries[key]
    if key.startswith("^"):
        return _of_note(key, document)
    if (
        entry.path
        or not entry.text
        or (document.syntax == "latex" and not writing.label_of(document, entry).strip())
    ):
        return None if document.syntax == "plain" else _by_key(key, document)
    if key.isdigit():
        return Citing(key, partial(writing.numbered_citation, document, int(key)))
    if any(marker.style == "author-page" for marker in document.markers) and (name := _name(entry, document)):
        return Citing(key, lambda japanese: f"（{name}）" if japanese else f" ({name})", name=name)
    names = None if "#" in key else writing.author_and_year(entry)
    return Citing(key, partial(writing.author_year_citation, *names)) if names else None


def _name(entry: Entry, document: Document) -> str:
    """The shortest author-page citation that is read back as this entry."""
    index = AuthorIndex(document.entries)
    first, *others = entry.authors or [""]
    if len(others) > 1 or "et al" in entry.text:
        first += " et al."
    elif others:
        first += f" and {others[0].split()[-1]}"
    for name in (first, f"{first}, {entry.title}"):
        if [marker.key for marker in index.markers(Block(0, f"({name})"))] == [entry.key]:
            return writing.escape(name, document.syntax)
    return ""


def _of_note(key: str, document: Document) -> Citing | None:
    """The mark of the note that gives the work in full. 同上 would mean another work in another place."""
    body = next(entry.span for entry in document.entries if entry.key == key)
    mark = next(note.anchor for note in document.notes if note.body == body).of(document.text)
    return Citing(key, lambda _: mark, footnote=True) if mark else None


def of_source(source: Path, document: Document, references: References, library: Library) -> Citing | None:
    """A new entry has only what the source or an existing entry states. Nothing is guessed."""
    keys = link(references, library).keys(source)
    if citing := next(filter(None, (of_key(key, document, references) for key in keys)), None):
        return citing
    facts = library.sources[source]
    entry = references.entries[keys[0]] if keys else Entry("", facts.title, facts.authors, doi=facts.doi)
    entry = replace(entry, key=_new_key(source, references), attachments=(), files=())
    listed = [each for each in document.entries if each.text and not each.key.startswith("^")]
    last = max(listed, key=lambda each: each.span, default=None)
    keyed = _by_key(entry.key, document)
    if not listed and not any(marker.style == "key" for marker in references.cited(document)):
        filed = replace(entry, attachments=(_file_name(source, library),))
        if note := writing.add_note(document, filed):
            return Citing(entry.key, lambda _: note[0], note[1] and insertion(*note[1]), footnote=True)
    if document.syntax != "plain" and not listed:
        if edit := _in_bibliography(entry, source, references) or _in_other_chapter(
            entry, source, references, library
        ):
            return replace(keyed, entry=edit)
        if references.bibliographies or not references.complete or references.entries:
            # With no bibliography at hand, a key that is the file's name cites it all the same.
            if entry.key == source.stem and not references.complete:
                return keyed
            if document.syntax == "latex" or any(not key.startswith("^") for key in references.entries):
                return None
    if document.syntax == "latex" and not (last and writing.label_of(document, last).strip()):
        entry = _linkable(entry, source, library)
        return replace(keyed, entry=insertion(*writing.add_bibitem(document, entry, last)))
    number = 1 + max((int(each.key) for each in listed if each.key.isdigit()), default=0)
    entry = _linkable(replace(entry, key=str(number)), source, library)
    edit = insertion(*writing.add_numbered(document, entry, number, last))
    return Citing(entry.key, partial(writing.numbered_citation, document, number), edit)


def _new_key(source: Path, references: References) -> str:
    stem = source.stem if writing.is_plain_key(source.stem) else "-".join(re.findall(r"\w+", source.stem))
    key = base = stem[:_LONGEST_KEY].rstrip(".:-") or "source"
    number = 1
    while references.resolve(key):
        number += 1
        key = f"{base}-{number}"
    return key


def _in_bibliography(entry: Entry, source: Path, references: References) -> Edit | None:
    for path, text in references.texts.items():
        try:
            file = Path(os.path.relpath(source, path.parent))
        except ValueError:  # They are on different drives.
            file = source
        entry = replace(entry, attachments=(file.as_posix(),))
        if path.suffix.lower() in BIBTEX_SUFFIXES:
            return insertion(*writing.add_bibtex(text, entry), path)
        if path.suffix.lower() == ".json" and (added := writing.add_csl_json(text, entry)):
            return insertion(*added, path)
    return None


def _in_other_chapter(entry: Entry, source: Path, references: References, library: Library) -> Edit | None:
    """A thesis often keeps its `thebibliography` in the root, or in a file of its own."""
    items = [each for each in references.entries.values() if each.path in references.chapters and each.text]
    if not items or not (path := items[-1].path):
        return None
    try:
        chapter = formats.read(path)
    except Refused:
        return None
    if writing.label_of(chapter, items[-1]).strip():
        return None
    return insertion(*writing.add_bibitem(chapter, _linkable(entry, source, library), items[-1]), path)


def _linkable(entry: Entry, source: Path, library: Library) -> Entry:
    """With the file's name, unless what else is known already leads to the source."""
    entry = replace(entry, text=entry.title or source.name)
    if entry.title and source in Links({entry.key: entry}, library).copies(entry.key):
        return entry
    return replace(entry, attachments=(_file_name(source, library),))


def _file_name(source: Path, library: Library) -> str:
    shared = any(other.name == source.name and other != source for other in library.sources)
    return f"{source.parent.name}/{source.name}" if shared else source.name
