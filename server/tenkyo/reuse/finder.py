"""Finding a draft's matches: in a library, or in one source."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tenkyo.findings import Match
from tenkyo.formats.document import Block, Document
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.library.snapshot import Library
from tenkyo.meaning.models import Models
from tenkyo.problems import Checkpoint, keep_going
from tenkyo.reuse.candidates import retrieve
from tenkyo.reuse.decision import decide
from tenkyo.reuse.leads import Study, study
from tenkyo.reuse.matches import Pages, Sketch, draw, moved, sketches
from tenkyo.reuse.model import load_model
from tenkyo.reuse.overlap import Profile, profile
from tenkyo.reuse.refinement import Refinement, across_languages, in_different_languages
from tenkyo.reuse.side import Side, gathered, paragraphs, side_of
from tenkyo.reuse.whole import Whole

# Two texts are aligned in one step while the tables for that stay under about 50 MB.
MOST_SENTENCE_PAIRS = 300_000
# So many are searched for while one is aligned. An edit that interrupts a check waits for their searches.
PARAGRAPHS_AHEAD = 16


@dataclass(frozen=True, slots=True)
class Search:
    """Where to look. What is remembered of a paragraph holds for as long as this stays the same."""

    library: Library
    hidden: frozenset[Path]
    thesaurus: Thesaurus
    models: Models | None = field(default=None, compare=False)


@dataclass(slots=True)
class ReuseMemo:
    search: Search | None = None
    studies: dict[str, Study] = field(default_factory=dict)
    matches: dict[Sketch, Match] = field(default_factory=dict)
    refined: "ReuseMemo | None" = None
    """That of a check with the models, whose studies are used where it has them."""


def with_candidates(blocks: Sequence[Block], search: Search) -> Iterator[tuple[Profile, Side | None]]:
    """Each paragraph, and the passages that are worth aligning with it."""
    sides = (side_of([block]) for block in blocks)
    searches = ((side, retrieve(side.sentences, search.library, search.hidden)) for side in sides)
    begun = deque(islice(searches, PARAGRAPHS_AHEAD))
    while begun:
        side, result = begun.popleft()
        begun.extend(islice(searches, 1))
        draft, candidates = profile(side, search.thesaurus, search.library.weight), result()
        yield draft, gathered(candidates) if candidates else None


def find_in_library(
    document: Document, search: Search, threshold: float, memo: ReuseMemo, checkpoint: Checkpoint = keep_going
) -> list[Match]:
    if memo.search != search:
        memo.search, memo.studies, memo.matches = search, {}, {}
    blocks, models = paragraphs(document), search.models
    meaning = models and Refinement(search.library, search.hidden, search.thesaurus, models)
    new = list({block.masked: block for block in blocks if block.masked not in memo.studies}.values())
    units = with_candidates(new, search)
    for block in new:
        checkpoint()
        draft, candidates = next(units)
        found = study(draft, candidates, load_model())
        memo.studies[block.masked] = meaning.refined(draft, found) if meaning else found
    memo.studies = {block.masked: memo.studies[block.masked] for block in blocks}
    better = memo.refined.studies if memo.refined and memo.refined.search == search else {}
    studies = [better.get(block.masked) or memo.studies[block.masked] for block in blocks]
    sources = search.library.sources
    return _matches(document, blocks, studies, threshold, lambda p: sources[p].pages, search.thesaurus, memo)


def find_in_source(
    draft: Whole, source: Whole, threshold: float, models: Models | None = None
) -> list[Match]:
    """The models serve only where the two texts are in different languages."""
    if models and in_different_languages(draft, source):
        studies = list(across_languages(draft, source, models))
    else:
        studies = [study(part, other, load_model()) for part, other in _parts(draft, source)]
    pages = source.document.pages
    return _matches(
        draft.document, draft.blocks, studies, threshold, lambda _: pages, draft.thesaurus, ReuseMemo()
    )


def _parts(draft: Whole, source: Whole) -> Iterator[tuple[Profile, Side | None]]:
    if len(draft.side.sentences) * len(source.side.sentences) <= MOST_SENTENCE_PAIRS:
        yield draft.profile, source.side
        return
    for number in range(len(draft.blocks)):
        part = profile(draft.side.part([number]), draft.thesaurus)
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
