"""Finding a draft's matches: in a library, or in one source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tenkyo.findings import Match
from tenkyo.formats.document import Block, Document
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.library.snapshot import Library
from tenkyo.problems import Checkpoint, keep_going
from tenkyo.reuse.candidates import retrieve
from tenkyo.reuse.decision import decide
from tenkyo.reuse.leads import Study, study
from tenkyo.reuse.matches import Pages, Sketch, draw, moved, sketches
from tenkyo.reuse.model import Model, load_model
from tenkyo.reuse.overlap import Profile, profile
from tenkyo.reuse.side import Side, gathered, paragraphs, side_of
from tenkyo.reuse.whole import Whole

# Two texts are aligned in one step while the tables for that stay under about 50 MB.
MOST_SENTENCE_PAIRS = 300_000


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


def find_in_source(draft: Whole, source: Whole, threshold: float) -> list[Match]:
    studies = [study(part, other, load_model()) for part, other in _parts(draft, source)]
    pages = source.document.pages
    return _matches(
        draft.document, draft.blocks, studies, threshold, lambda _: pages, draft.thesaurus, ReuseMemo()
    )


def _parts(draft: Whole, source: Whole) -> Iterator[tuple[Profile, Side | None]]:
    if len(draft.side.sentences) * len(source.side.sentences) <= MOST_SENTENCE_PAIRS:
        yield draft.profile, source.side
        return
    for block in draft.blocks:
        part = profile(side_of([block]), draft.thesaurus)
        yield part, source.shortlist(part)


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
