"""Turning the stretches that were decided on into matches, with their evidence."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path

from tenkyo.findings import Match
from tenkyo.formats.document import SKIP, Block, Document
from tenkyo.language.prose import Placed
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.language.words import Word
from tenkyo.library.passages import Passage
from tenkyo.library.snapshot import excerpt
from tenkyo.reuse.decision import Taken, source_span
from tenkyo.reuse.distance import translated_distance
from tenkyo.reuse.edges import trim, widen
from tenkyo.reuse.explain import explain
from tenkyo.reuse.leads import FEWEST_TRANSLATED_TERMS, Link, Study
from tenkyo.reuse.side import prose_of
from tenkyo.spans import Span

Pages = Callable[[Path], tuple[int, ...]]

MOST_OTHER_SOURCES = 5
# Between two links this strong, an unlinked sentence is the writer's own, and not a heavier rewording.
NEAR_COPY = 10.0
# What is left of a passage after it was cut, or shared out between sources, may be too little to show.
FEWEST_TERMS = 5
# A passage this much shorter than the stretch that it draws on sums up those paragraphs whole.
SUMMARY_RATIO = 2.5


@dataclass(frozen=True, slots=True)
class Sketch:
    """All that a match is made from. The draft's side counts from the start of its first paragraph."""

    draft: tuple[Placed, ...]
    passages: tuple[Passage, ...]
    source: Span
    others: tuple[tuple[Passage, Span], ...]
    pairs: tuple[tuple[int, Span], ...] = ()
    """For a translation: sentences by their number in `draft`, each with the source's."""


def sketches(
    document: Document, blocks: Sequence[Block], studies: Sequence[Study], stretches: list[list[Taken]]
) -> Iterator[tuple[int, Sketch]]:
    """Each with the offset that its draft's side counts from. `blocks` are the studies' paragraphs."""
    proses = [prose for study in studies for prose in study.proses]
    firsts = list(accumulate((len(prose.sentences) for prose in proses), initial=0))

    def home(number: int) -> int:
        return bisect_right(firsts, number) - 1

    def placed(numbers: range, origin: int = 0) -> Iterator[Placed]:
        for number in numbers:
            at = home(number)
            yield Placed(proses[at], proses[at].sentences[number - firsts[at]], blocks[at].start - origin)

    def run_on(before: Taken, after: Taken) -> bool:
        """Whether one mark can cover both. It ends at a formula, a heading or a note."""
        if after.sentence == before.sentence + 1 and home(before.sentence) == home(after.sentence):
            return True
        between = sum(len(one.sentence.terms) for one in placed(range(before.sentence + 1, after.sentence)))
        if between >= FEWEST_TERMS and min(before.link.odds, after.link.odds) >= NEAR_COPY:
            return False
        goes_on = after.lead is before.lead or (not between and after.link.span >= before.link.span)
        return all(
            a.end == b.start or (a.end < b.start and goes_on and document.text[a.end : b.start].isspace())
            for a, b in pairwise(blocks[home(before.sentence) : home(after.sentence) + 1])
        )

    for stretch in stretches:
        cuts = [
            0,
            *(at for at in range(1, len(stretch)) if not run_on(*stretch[at - 1 : at + 1])),
            len(stretch),
        ]
        for part in (stretch[start:end] for start, end in pairwise(cuts)):
            origin = blocks[home(part[0].sentence)].start
            draft = tuple(placed(range(part[0].sentence, part[-1].sentence + 1), origin))
            fewest = FEWEST_TRANSLATED_TERMS if part[0].lead.translated else FEWEST_TERMS
            if not any(count >= fewest for count in accumulate(len(one.sentence.terms) for one in draft)):
                continue
            span = source_span([taken.link for taken in part])
            drawn_on = {p for lead in {taken.lead for taken in part} for p in lead.passages}
            passages = sorted(
                (p for p in drawn_on if span.overlap(Span(p.start, p.end))), key=lambda p: p.start
            )
            pairs = [(one.sentence - part[0].sentence, one.link.span) for one in part if one.lead.translated]
            yield origin, Sketch(draft, tuple(passages), span, _others(part), tuple(pairs))


def _others(part: list[Taken]) -> tuple[tuple[Passage, Span], ...]:
    """One passage for each further source that has at least half of the sentences."""
    by_source: dict[Path, list[Link]] = {}
    for link in (link for taken in part for link in taken.others):
        by_source.setdefault(link.passage.path, []).append(link)
    return tuple(
        (links[0].passage, source_span([link for link in links if link.passage == links[0].passage]))
        for links in by_source.values()
        if 2 * len(links) >= len(part)
    )[:MOST_OTHER_SOURCES]


def draw(sketch: Sketch, pages: Pages, thesaurus: Thesaurus) -> Match:
    nearby = [
        Placed(prose, sentence, passage.start)
        for passage in sketch.passages
        for prose in [prose_of(passage.masked)]
        for sentence in prose.sentences
    ]
    linked = [at for at, sentence in enumerate(nearby) if sketch.source.overlap(_extent([sentence]))]
    whole = _joined(sketch.passages)
    others = tuple(excerpt(passage, pages(passage.path), span) for passage, span in sketch.others)
    if sketch.pairs:
        return Match(
            _extent(sketch.draft),
            excerpt(whole, pages(whole.path), sketch.source),
            "translation",
            translated_distance(_words(sketch.draft), _words([nearby[at] for at in linked]), thesaurus),
            others=others,
            pairs=tuple((_extent([sketch.draft[number]]), span) for number, span in sketch.pairs),
        )
    is_summary = sketch.source.length >= SUMMARY_RATIO * _extent(sketch.draft).length and len(linked) > 3
    source = nearby if is_summary else widen(sketch.draft, nearby, linked[0], linked[-1])
    draft, source = trim(sketch.draft, source), trim(source, sketch.draft)
    found = explain(draft, source, thesaurus)
    return Match(
        _extent(draft),
        excerpt(whole, pages(whole.path), _extent(source), found.source_marks),
        found.closeness,
        found.distance,
        found.draft_marks,
        found.swaps,
        found.changes,
        others,
    )


def moved(match: Match, by: int) -> Match:
    return replace(
        match,
        span=match.span.shifted(by),
        marks=tuple(mark.shifted(by) for mark in match.marks),
        swaps=tuple(replace(swap, draft_span=swap.draft_span.shifted(by)) for swap in match.swaps),
        pairs=tuple((ours.shifted(by), theirs) for ours, theirs in match.pairs),
    )


def _words(sentences: Sequence[Placed]) -> list[Word]:
    return [word for sentence in sentences for word in sentence.words]


def _extent(sentences: Sequence[Placed]) -> Span:
    def place(one: Placed) -> Span:
        if one.first == 0 and one.last is None:
            return one.prose.locate(one.sentence.span).shifted(one.offset)
        spans = one.spans()
        return Span(spans[0].start, spans[-1].end)

    return Span(place(sentences[0]).start, place(sentences[-1]).end)


def _joined(passages: Sequence[Passage]) -> Passage:
    """One passage over them all. What lies between them shows as a line break."""
    masked, start = "", passages[0].start
    for passage in passages:
        if gap := max(0, passage.start - start - len(masked)):
            masked += "\n".ljust(gap, SKIP)
        masked += passage.masked[start + len(masked) - passage.start :]
    return Passage(passages[0].path, start, masked)
