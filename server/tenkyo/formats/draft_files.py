"""The files that make up one draft: its root, its chapters and the bibliographies that they name."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from tenkyo import formats
from tenkyo.formats import metadata
from tenkyo.formats.decoding import read_text
from tenkyo.formats.document import Document, Links
from tenkyo.formats.entry import Entry
from tenkyo.formats.stamps import Stamp, locate, stamp
from tenkyo.problems import Refused

_WITH_CHAPTERS = (".tex", ".ltx", ".typ", ".qmd", ".rmd")
# A root lies in the chapter's folder or at most this many above it, as with parts/one/intro.tex.
_LEVELS_UP = 2
# A folder with more files than this is a collection. Only those with a root's usual name are then tried.
_MOST_CANDIDATES = 40
_ROOT_NAMES = ("main", "thesis", "paper", "index", "root", "master", "book")
_MOST_CHAPTERS = 500
_INSTALLED = re.compile(r"#|^(?:glyphtounicode|epsf|psfig|amssym|xy|xypic|pictex)\b")


@dataclass(slots=True)
class DraftFiles:
    root: Path
    chapters: list[Path] = field(default_factory=list)
    """The root and all that it includes, without the draft."""
    included: list[Path] = field(default_factory=list)
    """What the draft includes, if it is the root."""
    missing: list[Path] = field(default_factory=list)
    """What it would include, if they existed."""
    bibliographies: list[Path] = field(default_factory=list)
    """As they are named. They may not exist."""
    entries: list[Entry] = field(default_factory=list)
    """Those that the chapters list themselves."""
    watched: list[Path] = field(default_factory=list)


def find(path: Path, document: Document, within: Path | None) -> DraftFiles:
    """`path` and `within` are resolved. The draft's own links come from `document`, which may be unsaved."""
    if not document.links.standalone:
        for root in _possible_roots(path, document, within):
            files = _gather(root, path, document.links, within)
            if path in files.watched or document.links.root:
                return _with_project(files, path, within)
    return _with_project(_gather(path, path, document.links, within), path, within)


def _folders(path: Path, within: Path | None) -> list[Path]:
    return [
        folder for folder in path.parents[: _LEVELS_UP + 1] if not within or folder.is_relative_to(within)
    ]


def _possible_roots(path: Path, document: Document, within: Path | None) -> Iterator[Path]:
    if document.links.root and (named := _find(document.links.root, [path.parent], ".tex", within)):
        yield named
    if path.suffix.lower() not in _WITH_CHAPTERS:
        return
    for folder in _folders(path, within):
        found = [name for name in names_in(folder) if name.lower().endswith(path.suffix.lower())]
        if len(found) > _MOST_CANDIDATES:
            found = [name for name in found if name.lower().startswith(_ROOT_NAMES)][:_MOST_CANDIDATES]
        for candidate in filter(None, (locate(folder, name, within) for name in found)):
            links, _ = _outline(candidate, stamp(candidate))
            if candidate != path and links.includes and (links.standalone or document.syntax != "latex"):
                yield candidate


def names_in(folder: Path) -> tuple[str, ...]:
    return _names_in(folder, stamp(folder))


@lru_cache(maxsize=64)
def _names_in(folder: Path, _: Stamp) -> tuple[str, ...]:
    try:
        return tuple(sorted(os.listdir(folder)))  # noqa: PTH208
    except OSError:
        return ()


@lru_cache(maxsize=2 * _MOST_CHAPTERS)
def _outline(path: Path, _: Stamp) -> tuple[Links, tuple[Entry, ...]]:
    try:
        document = formats.parse(read_text(path), ".tex" if path.suffix == ".bbl" else path.suffix)
    except Refused:
        return Links(), ()
    # Numbers and footnotes mean something only in the file that has them.
    shared = (entry for entry in document.entries if document.syntax == "latex" and entry.key[0] != "^")
    return document.links, tuple(replace(entry, path=path) for entry in shared)


def _find(name: str, folders: list[Path], suffix: str, within: Path | None) -> Path | None:
    """The first reading of the name that exists, or else the likeliest. Windows ignores letter case."""
    name = name.replace("\\", "/").strip('"')
    spellings = (name,) if name.lower().endswith(suffix.lower()) else (name + suffix, name)
    paths = [path for folder in folders for each in spellings if (path := locate(folder, each, within))]
    for path in paths:
        if stamp(path) and not path.is_dir():
            return path
    for path in paths:
        for other in names_in(path.parent):
            if other.lower() == path.name.lower() and not (path.parent / other).is_dir():
                return locate(path.parent, other, within)
    return next(
        (path for path in paths if path.name == Path(name).name and path.suffix), paths[0] if paths else None
    )


def _gather(root: Path, draft: Path, draft_links: Links, within: Path | None) -> DraftFiles:
    files = DraftFiles(root, watched=[root])
    seen = {root}
    for path in files.watched:
        links, entries = (draft_links, ()) if path == draft else _outline(path, stamp(path))
        files.entries += entries
        # LaTeX looks from the root's folder, and the others from the including file's.
        folders = [root.parent, path.parent] if root.suffix.lower() == ".tex" else [path.parent, root.parent]
        for name in links.includes[:_MOST_CHAPTERS]:
            chapter = _find(name, folders, root.suffix, within)
            if chapter and chapter not in seen and len(seen) < _MOST_CHAPTERS:
                seen.add(chapter)
                files.watched.append(chapter)
        named = (_find(name, folders, ".bib", within) for name in links.bibliographies[:_MOST_CHAPTERS])
        files.bibliographies += filter(None, named)
    files.chapters = [path for path in files.watched if path != draft and stamp(path)]
    if root == draft:
        texts = [path for path in files.watched[1:] if path.suffix.lower() in ("", *formats.DRAFT_SUFFIXES)]
        files.included = [path for path in texts if stamp(path) and path.suffix]
        # TeX finds some files in its own folders, and a name may be made by a macro.
        files.missing = [path for path in texts if not stamp(path) and not _INSTALLED.search(path.name)]
    return files


def _with_project(files: DraftFiles, draft: Path, within: Path | None) -> DraftFiles:
    """Quarto and bookdown name a book's chapters and bibliography outside the chapters."""
    if draft.suffix.lower() not in (".qmd", ".rmd", ".md"):
        return files
    for folder in _folders(draft, within):
        names = names_in(folder)
        if "_quarto.yml" in names and (project := locate(folder, "_quarto.yml", within)):
            bibliographies, chapters = _quarto(project, stamp(project))
        elif "_bookdown.yml" in names and (project := locate(folder, "index.Rmd", within)):
            bibliographies = _outline(project, stamp(project))[0].bibliographies
            chapters = tuple(name for name in names if name.lower().endswith(".rmd"))
        else:
            continue
        files.watched.append(project)
        files.bibliographies += filter(
            None, (_find(name, [folder], ".bib", within) for name in bibliographies)
        )
        paths = [path for name in chapters[:_MOST_CHAPTERS] if (path := locate(folder, name, within))]
        if draft in paths:
            files.chapters += (path for path in paths if path != draft)
        break
    return files


@lru_cache(maxsize=16)
def _quarto(path: Path, _: Stamp) -> tuple[tuple[str, ...], tuple[str, ...]]:
    try:
        project = metadata.load(read_text(path))
    except Refused:
        return (), ()
    book = metadata.field(project, "book")
    listed = [
        item for part in ("chapters", "appendices") for item in metadata.items(metadata.field(book, part))
    ]
    nested = [name for part in listed for name in metadata.items(metadata.field(part, "chapters"))]
    return tuple(metadata.strings(metadata.field(project, "bibliography"))), tuple(
        metadata.strings(listed + nested)
    )
