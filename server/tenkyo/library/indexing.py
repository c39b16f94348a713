"""Keeping an index in step with its folders."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

import tantivy

from tenkyo.cache import locked
from tenkyo.library import integrity, store
from tenkyo.library.cache import clear_unused
from tenkyo.library.reading import Reading
from tenkyo.library.scanning import Scan, scan
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Scope, Source, Stamp, source_id
from tenkyo.problems import Cancelled, Checkpoint, Problem, Refused, keep_going, problem

Progress = Callable[[int, int], None]
"""Told how many files are done, and of how many. It is not called when nothing has changed."""

WRITER_HEAP_BYTES = 96_000_000
# Work is saved after this long, and then whenever it has taken half as long again. Saving more often
# would leave many segments, each of which a search has to visit.
FIRST_SAVE_SECONDS = 15


def open_library(
    scope: Scope, progress: Progress | None = None, checkpoint: Checkpoint = keep_going
) -> Library:
    """Bring the scope's index up to date and return a snapshot of it, or raise `Refused`."""
    folder = store.index_folder(scope)
    try:
        with locked(folder, checkpoint):
            found = scan(scope, checkpoint)
            folder.mkdir(exist_ok=True, mode=0o700)
            clear_unused(folder)
            return _open(folder, found, progress, checkpoint)
    except BaseException as error:
        if not integrity.is_failure(error):
            raise
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        raise Refused(
            problem(
                folder.parent,
                "could not take the index: {cause}. Make room, or set TENKYO_CACHE_DIR to another folder",
                cause=cause,
            )
        ) from error


def _open(folder: Path, found: Scan, progress: Progress | None, checkpoint: Checkpoint) -> Library:
    index, sources = integrity.open_index(folder)
    # What is on a drive that is away stays in the index, unseen, so that its return costs nothing.
    prefixes = tuple(name + os.sep for name in found.away)
    missing = sources.keys() - found.stamps.keys()
    away = {name for name in missing if (name + os.sep).startswith(prefixes)}
    changed = {
        name: stamp for name, stamp in found.stamps.items() if not _holds(folder, sources.get(name), stamp)
    }
    problems = found.problems
    if changed or missing != away:
        with closing(_Writer(index, folder, sources)) as writer:
            writer.remove((missing - away) | (changed.keys() & sources.keys()))
            problems += _add(writer, changed, progress, checkpoint)
        integrity.verify(folder)
        index.reload()
        store.remove_other_texts(folder, sources.values())
    present = [source for name, source in sources.items() if name not in away]
    return Library(folder, integrity.Searcher(folder, index.searcher(), away), present, problems, found.links)


def _holds(folder: Path, source: Source | None, stamp: Stamp) -> bool:
    if source is None or source.stamp != stamp:
        return False
    try:
        size = source.extracted_bytes
        return not size or store.extracted_text_file(folder, source.path).stat().st_size == size
    except OSError:
        return False


def _add(
    writer: "_Writer", stamps: Mapping[str, Stamp], progress: Progress | None, checkpoint: Checkpoint
) -> list[Problem]:
    """Read and save the files. Returns the problems that are not saved, so that the next run tries again."""
    from tenkyo.library.workers import read_sources

    problems: list[Problem] = []
    start, due = time.monotonic(), float(FIRST_SAVE_SECONDS)
    try:
        if progress and stamps:
            progress(0, len(stamps))
        with closing(read_sources(stamps, checkpoint)) as readings:
            for done, reading in enumerate(readings, 1):
                if reading.transient:
                    problems += reading.source.problems
                else:
                    writer.add(reading)
                if progress:
                    progress(done, len(stamps))
                if (spent := time.monotonic() - start) > due:
                    writer.save()
                    due = spent + max(FIRST_SAVE_SECONDS, spent / 2)
    except (Cancelled, KeyboardInterrupt):
        writer.save()
        raise
    writer.save()
    return problems


class _Writer:
    """Changes an index and the list of its sources together. What is not saved is dropped."""

    def __init__(self, index: tantivy.Index, folder: Path, sources: dict[str, Source]) -> None:
        integrity.remove_leftovers(folder)
        self._writer = index.writer(WRITER_HEAP_BYTES, 1)
        self._folder = folder
        self._sources = sources
        self._changed = False
        self._adding: str | None = None

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            self._writer.delete_documents_by_query(store.of_source(source_id(name)))
            self._sources.pop(name, None)
            self._changed = True

    def add(self, reading: Reading) -> None:
        source = reading.source
        if reading.extracted:
            file = store.extracted_text_file(self._folder, source.path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(reading.extracted)
        self._adding, self._changed = source.name, True
        number = source_id(source.name)
        for row in reading.rows:
            self._writer.add_document(store.record(number, *row))
        self._sources[source.name] = source
        self._adding = None

    def save(self) -> None:
        # Ctrl-C can come in the middle of a source.
        self.remove([self._adding] if self._adding else [])
        if self._changed:
            self._writer.delete_documents_by_query(store.of_source(store.MANIFEST_ID))
            self._writer.add_document(store.manifest_record(self._sources.values()))
            self._writer.commit()
            self._changed = False

    def close(self) -> None:
        # A merge that fails loses nothing.
        with suppress(ValueError):
            self._writer.wait_merging_threads()
        integrity.remove_leftovers(self._folder)
