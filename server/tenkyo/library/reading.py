"""Reading sources into what the index holds, on every core."""

import multiprocessing
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tenkyo import formats
from tenkyo.language.prose import terms
from tenkyo.library.passages import pieces
from tenkyo.library.sources import Source, Stamp
from tenkyo.library.store import extracted_text_file
from tenkyo.problems import Refused

# Starting workers takes about as long as reading this much text.
WORTH_WORKERS_BYTES = 1_000_000


@dataclass(frozen=True, slots=True)
class Reading:
    source: Source
    rows: list[tuple[int, bytes, str]]
    """Each passage's start, masked text and terms."""


def read_source(folder: Path, path: Path, stamp: Stamp) -> Reading:
    try:
        document = formats.read(path)
    except Refused as refusal:
        return Reading(Source(path, stamp, problems=(refusal.problem,)), [])
    if formats.is_extracted(path):
        file = extracted_text_file(folder, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(document.text.encode(errors="replace"))
    rows = [
        (piece.start, piece.masked.encode(errors="replace"), " ".join(found))
        for piece in pieces(document)
        if (found := terms(piece.masked))
    ]
    return Reading(Source(path, stamp, document.title, document.authors, document.pages, (), len(rows)), rows)


def read_sources(folder: Path, stamps: Mapping[Path, Stamp]) -> Iterator[Reading]:
    read = partial(read_source, folder)
    if sum(size for size, _ in stamps.values()) < WORTH_WORKERS_BYTES:
        yield from map(read, stamps, stamps.values())
        return
    pool = ProcessPoolExecutor(os.cpu_count(), multiprocessing.get_context("spawn"))
    try:
        yield from pool.map(read, stamps, stamps.values(), chunksize=4)
    finally:
        pool.shutdown(cancel_futures=True)
