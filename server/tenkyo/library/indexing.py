"""Keeping an index in step with its folders."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

import tantivy
from filelock import FileLock

from tenkyo.library import store
from tenkyo.library.reading import read_sources
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Scope, Source, Stamp, scan, source_id
from tenkyo.problems import Checkpoint, keep_going

Progress = Callable[[int, int], None]
"""Told how many files are done, and of how many. It is not called when nothing has changed."""

WRITER_HEAP_BYTES = 96_000_000


def open_library(
    scope: Scope, progress: Progress | None = None, checkpoint: Checkpoint = keep_going
) -> Library:
    """Bring the scope's index up to date and return a snapshot of it, or raise `Refused`."""
    folder = store.index_folder(scope)
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(folder / "lock"):
        stamps, problems = scan(scope)
        try:
            index = store.open_index(folder)
            sources = store.read_manifest(index.searcher())
        except ValueError:
            shutil.rmtree(folder / "terms")
            index, sources = store.open_index(folder), {}
        if stamps != {path: source.stamp for path, source in sources.items()}:
            sources = _update(index, folder, sources, stamps, progress, checkpoint)
        return Library(folder, index.searcher(), sources, problems)


def _update(
    index: tantivy.Index,
    folder: Path,
    before: Mapping[Path, Source],
    stamps: Mapping[Path, Stamp],
    progress: Progress | None,
    checkpoint: Checkpoint,
) -> dict[Path, Source]:
    sources = {path: source for path, source in before.items() if stamps.get(path) == source.stamp}
    changed = {path: stamp for path, stamp in stamps.items() if path not in sources}
    writer = index.writer(WRITER_HEAP_BYTES, 1)
    try:
        for path in before.keys() - sources.keys():
            writer.delete_documents_by_query(store.of_source(source_id(path)))
            shutil.rmtree(store.extracted_text_file(folder, path).parent, ignore_errors=True)
        for done, reading in enumerate(read_sources(folder, changed), 1):
            checkpoint()
            number = source_id(reading.source.path)
            for row in reading.rows:
                writer.add_document(store.record(number, *row))
            sources[reading.source.path] = reading.source
            if progress:
                progress(done, len(changed))
        writer.delete_documents_by_query(store.of_source(store.MANIFEST_ID))
        writer.add_document(store.manifest_record(sources.values()))
        writer.commit()
    finally:
        writer.wait_merging_threads()
    index.reload()
    return sources
