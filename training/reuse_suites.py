"""The evaluation suites, as drafts laid over their candidates, for `reuse.py`."""

import importlib.util
import json
import lzma
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

from tenkyo import formats
from tenkyo.formats.document import Block, Document
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.library.indexing import open_library
from tenkyo.library.passages import pieces
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Scope
from tenkyo.problems import Refused
from tenkyo.reuse.finder import Search, with_candidates
from tenkyo.reuse.overlap import Profile, profile
from tenkyo.reuse.side import Side, paragraphs, side_of
from tenkyo.spans import Span

# Enough honest English for a false-alarm rate of a few in a thousand.
HONEST_PAPERS = 30


@dataclass(frozen=True)
class Case:
    span: Span
    source: str
    passages: list[Span]


@dataclass(frozen=True)
class Example:
    name: str
    document: Document
    blocks: list[Block]
    units: list[tuple[Profile, Side | None]]
    cases: list[Case]
    source: str = ""


@dataclass(frozen=True)
class Suite:
    name: str
    truth: dict
    examples: list[Example]


@cache
def scorer(shared: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("score", shared / "eval/score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _span(record: dict) -> Span:
    return Span(record["start"], record["end"])


def _in_library(path: Path, library: Library, hidden: frozenset[Path], cases: list[Case]) -> Example:
    document = formats.read(path)
    blocks = paragraphs(document)
    units = list(with_candidates(blocks, Search(library, hidden, load_thesaurus())))
    return Example(path.name, document, blocks, units, cases)


def planted(shared: Path, name: str) -> Suite:
    folder = scorer(shared).unpack(name)
    truth = json.loads((folder / "truth.json").read_bytes())
    library = open_library(Scope((folder / "library",)))

    def cases(draft: str) -> list[Case]:
        own = (case for case in truth["cases"] if case["draft"] == draft)
        return [Case(_span(case), case["source"], list(map(_span, case["passages"]))) for case in own]

    drafts = sorted((folder / "drafts").iterdir())
    return Suite(name, truth, [_in_library(path, library, frozenset(), cases(path.name)) for path in drafts])


def pairs(shared: Path, every: int) -> Suite:
    folder = scorer(shared).unpack("align-en")
    chosen = json.loads((folder / "truth.json").read_bytes())["pairs"][::every]
    examples = []
    for pair in chosen:
        document, path = formats.read(folder / "susp" / pair["draft"]), folder / "src" / pair["source"]
        blocks = paragraphs(document)
        try:
            source = side_of(list(pieces(formats.read(path))), path)
        except Refused:
            # A few of the suite's sources are binary files.
            source = None
        unit = profile(side_of(blocks), load_thesaurus()), source
        cases = [Case(_span(case), pair["source"], [_span(case["source"])]) for case in pair["cases"]]
        examples.append(Example(pair["draft"], document, blocks, [unit], cases, pair["source"]))
    return Suite("align-en", {"kind": "alignment", "pairs": chosen}, examples)


def honest_english(shared: Path) -> Suite:
    """English papers, each against those of its field by other authors. They are presumed clean."""
    with lzma.open(shared / "corpora/jnlp-paragraphs.jsonl.xz", "rt", encoding="utf-8") as lines:
        english = {paper["id"] for paper in map(json.loads, lines) if paper["lang"] == "en"}
    folder = Path(tempfile.mkdtemp()).resolve()
    with tarfile.open(shared / "corpora/jnlp-tex.tar.xz") as tar:
        tar.extractall(folder, [one for one in tar if Path(one.name).stem in english], filter="data")
    names = {
        path: set(" ".join(formats.read(path).authors).lower().split())
        for path in sorted(folder.rglob("*.tex"))
    }
    library = open_library(Scope((folder,)))
    examples = [
        _in_library(path, library, frozenset(o for o in names if o == path or names[o] & names[path]), [])
        for path in list(names)[:: len(names) // HONEST_PAPERS]
    ]
    clean = [sentence for example in examples for sentence in _sentences(example)]
    return Suite("honest-en", {"kind": "reuse", "cases": [], "clean": clean}, examples)


def _sentences(example: Example) -> Iterator[dict]:
    for draft, _ in example.units:
        for number in range(len(draft.side.sentences)):
            yield {"draft": example.name, **draft.side.span(number)._asdict()}
