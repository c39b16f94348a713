"""Finding a draft's matches: in a library, or in one source."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tenkyo.findings import Match
from tenkyo.formats.document import Block, Document
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.library.passages import Passage, pieces
from tenkyo.library.snapshot import Library
from tenkyo.problems import Checkpoint, keep_going
from tenkyo.reuse.candidates import retrieve
from tenkyo.reuse.decision import decide
from tenkyo.reuse.leads import Study, study
from tenkyo.reuse.matches import Pages, Sketch, draw, moved, sketches
from tenkyo.reuse.model import Model, load_model
from tenkyo.reuse.overlap import profile
from tenkyo.reuse.side import Side, gathered, whole


@dataclass(frozen=True, slots=True)
class Search:
    """Where to look. What is remembered of a paragraph holds for as long as this stays the same."""

    library: Library
    hidden: frozenset[Path]
    thesaurus: Thesaurus


@dataclass(slots=True)
class ReuseMemo:
    search: Search | None = None
    studies: dict[str, Study] = field(default_factory=dict)
    matches: dict[Sketch, Match] = field(default_factory=dict)


def paragraphs(document: Document) -> list[Block]:
    """What is checked. Headings are not: they are names, and texts on one subject share them."""
    return [block for block in pieces(document) if block.kind != "heading"]


def side_of(blocks: Sequence[Block], path: Path = Path()) -> Side:
    return whole([Passage(path, block.start, block.masked) for block in blocks])


def study_paragraph(block: Block, search: Search, model: Model) -> Study:
    side = side_of([block])
    candidates = retrieve(side.sentences, search.library, search.hidden)
    draft = profile(side, search.thesaurus, search.library.weight)
    return study(draft, gathered(candidates) if candidates else None, model)


def find_in_library(
    document: Document, search: Search, threshold: float, memo: ReuseMemo, checkpoint: Checkpoint = keep_going
) -> list[Match]:
    if memo.search != search:
        memo.search, memo.studies, memo.matches = search, {}, {}
    blocks = paragraphs(document)
    for block in blocks:
        if block.masked not in memo.studies:
            checkpoint()
            memo.studies[block.masked] = study_paragraph(block, search, load_model())
    memo.studies = {block.masked: memo.studies[block.masked] for block in blocks}
    studies = [memo.studies[block.masked] for block in blocks]
    sources = search.library.sources
    return _matches(document, blocks, studies, threshold, lambda p: sources[p].pages, search.thesaurus, memo)


def find_in_source(
    document: Document,
    draft: Side,
    source: Side,
    pages: tuple[int, ...],
    thesaurus: Thesaurus,
    threshold: float,
) -> list[Match]:
    """`draft` is the side of the document's paragraphs."""
    studies = [study(profile(draft, thesaurus), source, load_model())]
    return _matches(
        document, paragraphs(document), studies, threshold, lambda _: pages, thesaurus, ReuseMemo()
    )


def _matches(
    document: Document,
    blocks: Sequence[Block],
    studies: Sequence[Study],
    threshold: float,
    pages: Pages,
    thesaurus: Thesaurus,
    memo: ReuseMemo,
) -> list[Match]:
    placed = list(sketches(document, blocks, studies, decide(studies, threshold)))
    memo.matches = {
        sketch: memo.matches.get(sketch) or draw(sketch, pages, thesaurus) for _, sketch in placed
    }
    return sorted((moved(memo.matches[sketch], origin) for origin, sketch in placed), key=lambda m: m.span)
