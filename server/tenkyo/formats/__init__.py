"""A file in, prose out. Nothing outside this package knows a file format.

Readers are imported when they are first used, so that starting up costs nothing.
"""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from tenkyo.formats.decoding import read_text
from tenkyo.formats.document import Document
from tenkyo.problems import Refused

_TYPED = {
    ".txt": "plain", ".tex": "latex", ".ltx": "latex", ".typ": "typst",
    ".md": "markdown", ".markdown": "markdown", ".qmd": "markdown", ".rmd": "markdown",
}  # fmt: skip
_EXTRACTED = {
    ".pdf": "pdf", ".docx": "word", ".docm": "word", ".doc": "word",
    ".html": "html", ".htm": "html", ".xhtml": "html", ".epub": "epub",
}  # fmt: skip

SOURCE_SUFFIXES = frozenset({*_TYPED, *_EXTRACTED})
DRAFT_SUFFIXES = frozenset({*_TYPED, ".pdf", ".docx", ".docm", ".doc"})


def is_extracted(path: Path) -> bool:
    """Whether offsets count in text extracted from the file, which an editor can't show as it is."""
    return path.suffix.lower() in _EXTRACTED


def parse(text: str, suffix: str) -> Document:
    """Read an editor's buffer, or raise `Refused`. An unknown suffix means plain text."""
    return _with_references(import_module(f"{__name__}.{_TYPED.get(suffix.lower(), 'plain')}").parse(text))


def read(path: Path) -> Document:
    """Read a file, or raise `Refused`."""
    try:
        if reader := _EXTRACTED.get(path.suffix.lower()):
            return _with_references(import_module(f"{__name__}.{reader}").read(path))
        return parse(read_text(path), path.suffix)
    except Refused as refusal:
        raise Refused(replace(refusal.problem, path=refusal.problem.path or path)) from refusal


def _with_references(document: Document) -> Document:
    from tenkyo.formats.own_references import with_references

    return with_references(document)
