"""How an index is laid out on disk."""

import json
import os
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

import platformdirs
import tantivy

from tenkyo.library.sources import Scope, Source, source_id
from tenkyo.problems import Problem

# Raise this when the schema, a format's reader or the analysis changes what is indexed.
FORMAT = 1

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


def index_folder(scope: Scope) -> Path:
    cache = os.environ.get("TENKYO_CACHE_DIR") or platformdirs.user_cache_path("tenkyo", appauthor=False)
    names = b"\0".join(sorted(map(os.fsencode, {*scope.roots, *scope.bibliographies})))
    return Path(cache).resolve() / f"index-{FORMAT}-{blake2b(names, digest_size=8).hexdigest()}"


def extracted_text_file(folder: Path, source: Path) -> Path:
    return folder / "texts" / f"{source_id(source):x}" / f"{source.name}.txt"


def open_index(folder: Path) -> tantivy.Index:
    (folder / "terms").mkdir(parents=True, exist_ok=True)
    index = tantivy.Index(SCHEMA, str(folder / "terms"))
    index.config_reader("manual")
    return index


def of_source(number: int) -> tantivy.Query:
    return tantivy.Query.term_query(SCHEMA, "source", number)


def record(source: int, start: int, masked: bytes, terms: str) -> tantivy.Document:
    document = tantivy.Document()
    document.add_unsigned("source", source)
    document.add_unsigned("start", start)
    document.add_bytes("masked", masked)
    document.add_text("terms", terms)
    return document


def manifest_record(sources: Iterable[Source]) -> tantivy.Document:
    rows = [
        (
            str(s.path),
            s.stamp,
            s.title,
            s.authors,
            s.pages,
            [(p.reason, p.facts) for p in s.problems],
            s.passages,
        )
        for s in sources
    ]
    return record(MANIFEST_ID, 0, json.dumps(rows).encode(), "")


def read_manifest(searcher: tantivy.Searcher) -> dict[Path, Source]:
    sources = {}
    for _, address in searcher.search(of_source(MANIFEST_ID), 1).hits:
        for name, stamp, title, authors, pages, reasons, passages in json.loads(
            searcher.doc(address)["masked"][0]
        ):
            path = Path(name)
            problems = tuple(Problem(path, reason, tuple(map(tuple, facts))) for reason, facts in reasons)
            sources[path] = Source(
                path, tuple(stamp), title, tuple(authors), tuple(pages), problems, passages
            )
    return sources
