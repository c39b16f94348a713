"""EPUB books."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from tenkyo.formats import html
from tenkyo.formats.archive import Archive, local_name, open_archive
from tenkyo.formats.decoding import decode
from tenkyo.formats.document import Document
from tenkyo.formats.extracted import Paragraph, assemble, read_file
from tenkyo.problems import Refused, problem

_ENCRYPTION = "META-INF/encryption.xml"


def _member(folder: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(address.partition("#")[0])))


def _chapters(archive: Archive, package: str) -> list[str]:
    """The members that hold the text, in reading order, without the table of contents."""
    members: dict[str | None, str] = {}
    spine: list[str | None] = []
    for element in archive.elements(package, 2):
        if local_name(element) == "itemref":
            spine.append(element.get("idref"))
        elif "html" in element.get("media-type", "") and "nav" not in element.get("properties", "").split():
            members[element.get("id")] = _member(posixpath.dirname(package), element.get("href", ""))
    return list(dict.fromkeys(members[name] for name in spine if name in members))


def _encrypted(archive: Archive) -> set[str]:
    """Books with no DRM list their embedded fonts here too."""
    entries = archive.elements(_ENCRYPTION, 3) if _ENCRYPTION in archive else ()
    return {_member("", entry.get("URI", "")) for entry in entries}


def _paragraphs(archive: Archive, chapters: list[str]) -> Iterator[Paragraph]:
    for chapter in chapters:
        yield from html.paragraphs(html.parse(archive.path, decode(archive.path, archive.read(chapter))))


def read(path: Path) -> Document:
    with open_archive(path, read_file(path)) as archive:
        roots = archive.elements("META-INF/container.xml", 2)
        package = [root.attrib["full-path"] for root in roots if local_name(root) == "rootfile"][0]  # noqa: RUF015
        chapters = _chapters(archive, package)
        if not _encrypted(archive).isdisjoint(chapters):
            raise Refused(problem(path, "is locked with DRM"))
        facts = archive.texts(package, 2)
        paragraphs = _paragraphs(archive, [chapter for chapter in chapters if chapter in archive])
        document = assemble(path, paragraphs, facts.get("title", [""])[0], facts.get("creator", ()))
        missing = [chapter for chapter in chapters if chapter not in archive]
    if missing:
        return replace(document, unread=(problem(path, "lacks {count} of its chapters", count=len(missing)),))
    return document
