"""Opening an index only if it is sound, and starting afresh if it is not.

tantivy writes a checksum into each file but never looks at it, so a damaged file would give wrong results.
"""

import json
import shutil
import struct
import time
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import tantivy

from tenkyo.library import store
from tenkyo.library.sources import Source, source_id, stamp_of
from tenkyo.problems import Refused, problem

# A file whose stamp is unchanged is taken on trust for this long. A failing disk changes no stamps.
TRUSTED_SECONDS = 24 * 3600

_VERIFIED = "verified.json"
_SEGMENT_PARTS = ("idx", "pos", "term", "store", "fast", "fieldnorm")
# A file ends in JSON with its checksum, the length of that JSON, and a magic number.
_TAIL = struct.Struct("<II")
_CHUNK_BYTES = 1 << 20

_Result = TypeVar("_Result")


class Damaged(Refused):
    """The index was damaged while it was open. Opening the library again rebuilds it."""


def is_failure(error: BaseException) -> bool:
    """Whether this is how tantivy fails. Its panics have no importable class and are not `Exception`s."""
    return isinstance(error, ValueError | OSError) or type(error).__name__ == "PanicException"


def open_index(folder: Path) -> tuple[tantivy.Index, dict[str, Source]]:
    """The index in `folder` and its sources, both empty if it was damaged. The caller holds the lock."""
    generations = _generations(folder)
    for old in generations[:-1]:
        shutil.rmtree(old, ignore_errors=True)
    if generations:
        try:
            verify(folder)
            index = _open(generations[-1])
            return index, store.read_manifest(index.searcher())
        except BaseException as error:
            if not (is_failure(error) or isinstance(error, LookupError | TypeError | struct.error)):
                raise
    fresh = folder / f"terms-{int(generations[-1].name[-6:]) + 1 if generations else 0:06}"
    fresh.mkdir()
    for old in generations[-1:]:
        shutil.rmtree(old, ignore_errors=True)
    return _open(fresh), {}


def _generations(folder: Path) -> list[Path]:
    """Windows can't delete what another process has mapped, so each fresh start gets a folder of its own."""
    return sorted(folder.glob("terms-" + "[0-9]" * 6))


def _open(generation: Path) -> tantivy.Index:
    index = tantivy.Index(store.SCHEMA, str(generation))
    index.config_reader("manual")
    return index


def _segments(generation: Path) -> list[dict[str, Any]]:
    return list(json.loads((generation / "meta.json").read_bytes())["segments"])


def _live_files(generation: Path) -> list[Path]:
    files = []
    for segment in _segments(generation):
        deletes = [f"{segment['deletes']['opstamp']}.del"] if segment["deletes"] else []
        stem = str(segment["segment_id"]).replace("-", "")
        files += [generation / f"{stem}.{part}" for part in (*_SEGMENT_PARTS, *deletes)]
    return files


def verify(folder: Path) -> None:
    """Check the sums of the files that are new, changed or due. Raises if one is damaged."""
    generation, record, now = _generations(folder)[-1], folder / _VERIFIED, time.time()
    trusted: dict[str, float] = {}
    with suppress(OSError, ValueError, TypeError):
        times = dict(json.loads(record.read_bytes()))
        trusted = {key: when for key, when in times.items() if abs(now - when) < TRUSTED_SECONDS}
    files = {f"{file.name} {stamp_of(file.stat())}": file for file in _live_files(generation)}
    if unproven := files.keys() - trusted.keys():
        for key in unproven:
            _check_sum(files[key])
        # A full disk is no reason to distrust the index.
        with suppress(OSError):
            record.write_text(json.dumps({key: trusted.get(key, now) for key in files}))


def _check_sum(file: Path) -> None:
    with file.open("rb") as stream:
        stream.seek(-_TAIL.size, 2)
        length, _ = _TAIL.unpack(stream.read())
        size = stream.seek(-_TAIL.size - length, 2)
        expected = json.loads(stream.read(length))["crc"]
        stream.seek(0)
        found = 0
        for start in range(0, size, _CHUNK_BYTES):
            found = zlib.crc32(stream.read(min(_CHUNK_BYTES, size - start)), found)
    if found != expected:
        raise ValueError(f"{file.name} is damaged")


def remove_leftovers(folder: Path) -> None:
    """Remove what an interrupted run wrote. It takes room, and tantivy refuses to write a name twice."""
    generation = _generations(folder)[-1]
    kept = {*_live_files(generation), generation / "meta.json", generation / ".managed.json"}
    for file in generation.iterdir():
        if file not in kept and file.suffix != ".lock":
            with suppress(OSError):
                file.unlink()


class Searcher:
    """tantivy's searcher, blind to the sources that are away, and raising `Damaged` when it fails."""

    def __init__(self, folder: Path, searcher: tantivy.Searcher, away: Collection[str]) -> None:
        self._folder = folder
        self._searcher = searcher
        self._away = away and tantivy.Query.term_set_query(store.SCHEMA, "source", list(map(source_id, away)))
        written = sum(segment["max_doc"] for segment in _segments(_generations(folder)[-1]))
        # Every save deletes the last manifest, which holds no terms.
        passages = written - searcher.doc_freq("source", store.MANIFEST_ID)
        self._sees_all = not away and passages == searcher.num_docs - 1

    def search(self, query: tantivy.Query, limit: int, count: bool = True) -> tantivy.SearchResult:
        if isinstance(self._away, tantivy.Query):
            query = query.and_must_not_match(self._away)
        return self._guarded(self._searcher.search, query, limit, count)

    def doc(self, address: tantivy.DocAddress) -> tantivy.Document:
        return self._guarded(self._searcher.doc, address)

    def count(self, term: str) -> int:
        """How many passages hold the term."""
        # This is cheap, but counts the passages that are deleted or away too.
        held = self._guarded(self._searcher.doc_freq, "terms", term)
        return held if self._sees_all or not held else self.search(store.holding(term), 1).count  # type: ignore[attr-defined]

    def damaged(self) -> Damaged:
        """Have the next opening check every file."""
        with suppress(OSError):
            (self._folder / _VERIFIED).unlink()
        return Damaged(problem(self._folder, "is a damaged index: it will be rebuilt at the next check"))

    def _guarded(self, call: Callable[..., _Result], *arguments: object) -> _Result:
        try:
            return call(*arguments)
        except BaseException as error:
            if is_failure(error):
                raise self.damaged() from error
            raise
