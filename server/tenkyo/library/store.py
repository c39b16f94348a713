"""How an index is laid out on disk."""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

import tantivy

from tenkyo.cache import cache_folder
from tenkyo.library.sources import Scope, Source, source_id
from tenkyo.library.version import analysis_version
from tenkyo.problems import Problem

# The list of sources is a document of the index, so that one commit changes it and the passages together.
MANIFEST_ID = 0

SCHEMA = (
    tantivy.SchemaBuilder()
    .add_unsigned_field("source", stored=True, indexed=True)
    .add_unsigned_field("start", stored=True)
    .add_bytes_field("masked", stored=True)
    .add_text_field("terms", tokenizer_name="whitespace", index_option="basic")
    .build()
)

# With four bytes to a character, this leaves room for ".txt" within the 255 bytes that a name may have.
_LONGEST_NAME = 60


def index_folder(scope: Scope) -> Path:
    """Two versions of Tenkyo on one machine each keep their own index."""
    # Drafts whose bibliographies point to nothing outside the roots share an index.
    paths = {*scope.roots, *(scope.bibliographies if scope.linked else ())}
    # The names of sources are kept as they were decoded, which the locale decides.
    names = b"\0".join(
        [analysis_version(), sys.getfilesystemencoding().encode(), *sorted(map(os.fsencode, paths))]
    )
    return cache_folder() / f"index-{blake2b(names, digest_size=8).hexdigest()}"


def extracted_text_file(folder: Path, source: Path) -> Path:
    return folder / "texts" / f"{source_id(source):x}" / f"{source.name[-_LONGEST_NAME:]}.txt"


def remove_other_texts(folder: Path, sources: Iterable[Source]) -> None:
    kept = {extracted_text_file(folder, source.path).parent for source in sources if source.extracted_bytes}
    for stale in set(folder.glob("texts/*")) - kept:
        shutil.rmtree(stale, ignore_errors=True)


def of_source(number: int) -> tantivy.Query:
    return tantivy.Query.term_query(SCHEMA, "source", number)


def holding(term: str) -> tantivy.Query:
    return tantivy.Query.term_query(SCHEMA, "terms", term, "basic")


def record(source: int, start: int, masked: bytes, terms: str) -> tantivy.Document:
    document = tantivy.Document()
    document.add_unsigned("source", source)
    document.add_unsigned("start", start)
    document.add_bytes("masked", masked)
    document.add_text("terms", terms)
    return document


def manifest_record(sources: Iterable[Source]) -> tantivy.Document:
    rows = json.dumps(list(sources), default=lambda problem: (problem.reason, problem.facts))
    return record(MANIFEST_ID, 0, rows.encode(), "")


def read_manifest(searcher: tantivy.Searcher) -> dict[str, Source]:
    """The sources by name. Raises `ValueError` if they don't agree with the passages."""
    hits = searcher.search(of_source(MANIFEST_ID), 1).hits
    rows = json.loads(searcher.doc(hits[0][1])["masked"][0]) if hits else []
    sources = {}
    for name, stamp, title, authors, pages, reasons, *rest in rows:
        problems = [Problem(Path(name), reason, tuple(map(tuple, facts))) for reason, facts in reasons]
        sources[name] = Source(
            name, tuple(stamp), title, tuple(authors), tuple(pages), tuple(problems), *rest
        )
    if searcher.num_docs != len(hits) + sum(source.passages for source in sources.values()):
        raise ValueError("passages are missing")
    return sources
