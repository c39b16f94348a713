"""Files and passages as an editor addresses them."""

from functools import lru_cache
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from tenkyo.findings import Excerpt
from tenkyo.formats.decoding import read_text
from tenkyo.formats.stamps import Stamp, stamp
from tenkyo.lsp.drafts import Checked, range_of
from tenkyo.positions import Encoding, LineIndex
from tenkyo.problems import Refused, problem
from tenkyo.settings import locate
from tenkyo.spans import Span

# Few whole texts are kept, since they are large. Places are small, and every edit needs them all.
KEPT_TEXTS = 16
KEPT_PLACES = 8192


def path_of(uri: str) -> Path | None:
    """The file behind a URI, however the editor spelled it. None for an untitled buffer."""
    name = to_fs_path(uri)
    return locate(Path(name), ".") if name else None


def file_of(uri: str) -> Path:
    if path := path_of(uri):
        return path
    raise Refused(problem(None, "{uri} is not a file on this computer", uri=uri))


def top_of(file: Path) -> types.Location:
    return types.Location(uri=file.as_uri(), range=range_of(LineIndex(""), Span(0, 0)))


def source_location(checked: Checked, excerpt: Excerpt) -> types.Location:
    """The passage in its source or, for a PDF and the like, in the text extracted from it."""
    file, version = checked.library.text_file(excerpt.path), checked.library.sources[excerpt.path].stamp
    return _location(file, version, checked.buffer.encoding, excerpt.span)


def lines_of(file: Path, encoding: Encoding) -> LineIndex:
    return _lines(file, stamp(file), encoding)


@lru_cache(maxsize=KEPT_PLACES)
def _location(file: Path, version: Stamp, encoding: Encoding, span: Span) -> types.Location:
    return types.Location(uri=file.as_uri(), range=range_of(_lines(file, version, encoding), span))


@lru_cache(maxsize=KEPT_TEXTS)
def _lines(file: Path, version: Stamp, encoding: Encoding) -> LineIndex:
    """`version` only keys the cache."""
    try:
        return LineIndex(read_text(file), encoding)
    except Refused:
        # It went away after the last look. The watcher is about to notice.
        return LineIndex("", encoding)


def argument_at(uri: str, position: types.Position) -> dict[str, object]:
    """A place in a draft, as commands take it."""
    return {"uri": uri, "position": {"line": position.line, "character": position.character}}
