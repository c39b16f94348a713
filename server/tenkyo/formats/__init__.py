"""A file in, prose out. Nothing outside this package knows a file format."""

from pathlib import Path

from tenkyo.formats import plain
from tenkyo.formats.decoding import read_text
from tenkyo.formats.document import Document

_PARSERS = {".txt": plain.parse, ".md": plain.parse, ".tex": plain.parse}

SOURCE_SUFFIXES = frozenset(_PARSERS)
DRAFT_SUFFIXES = frozenset(_PARSERS)


def is_extracted(path: Path) -> bool:
    """Whether offsets count in text extracted from the file, which an editor can't show as it is."""
    return path.suffix.lower() not in _PARSERS


def parse(text: str, suffix: str) -> Document:
    """Read an editor's buffer."""
    return _PARSERS.get(suffix.lower(), plain.parse)(text)


def read(path: Path) -> Document:
    """Read a file, or raise `Refused`."""
    return parse(read_text(path), path.suffix)
