"""The passages to show for a pair, and those to credit to a known source."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, product
from pathlib import Path

from tenkyo.cohort.profiles import statements_of
from tenkyo.cohort.results import Credit, Shared
from tenkyo.cohort.submissions import Submission
from tenkyo.engine import compare
from tenkyo.findings import Excerpt, Match, Report
from tenkyo.formats.document import Document
from tenkyo.language.prose import Placed
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.library.passages import pieces
from tenkyo.reuse.explain import explain
from tenkyo.settings import Settings
from tenkyo.spans import Span

Links = Sequence[tuple[int, int]]

# A passage's edges lie within this many statements of those that were linked.
CONTEXT = 2


def shared_passages(job: tuple[Submission, Submission, Links]) -> tuple[Shared, ...]:
    """The live check's matches between two submissions.

    A thorough rewrite can be plain from the class's distribution and yet have no passage that would be
    marked on its own. The linked statements, which made it an outlier, are shown then.
    """
    a, b, links = job
    here, there = _statements(a), _statements(b)
    parts = (
        _around(a, here, [first for first, _ in links]),
        _around(b, there, [second for _, second in links]),
    )
    found = [
        Shared(file, finding.match)
        for (file, ours), (other, theirs) in product(*parts)
        for finding in compare(ours, theirs, other, Settings(a.path)).findings
        if finding.match
    ]
    if not found:
        for first, second in links:
            (file, statement), (other, source) = here[first], there[second]
            found.append(Shared(file, _match(statement, source, other, b.documents[other])))
    return tuple(found)


def credits(submissions: Sequence[Submission], reports: Mapping[Path, Report]) -> tuple[Credit, ...]:
    uses = [
        (submission, Shared(file, match))
        for submission in submissions
        for file in submission.documents
        if file in reports
        for match in reports[file].matches
    ]
    uses.sort(key=lambda use: (use[1].match.source.path, use[1].match.source.span))
    found = []
    for source, of_source in groupby(uses, key=lambda use: use[1].match.source.path):
        places: list[list[tuple[Submission, Shared]]] = []
        end = 0
        for use in of_source:
            span = use[1].match.source.span
            if span.start >= end:
                places.append([])
            places[-1].append(use)
            end = max(end, span.end)
        found += [Credit(source, tuple(place)) for place in places if len({who for who, _ in place}) > 1]
    return tuple(found)


def _statements(submission: Submission) -> list[tuple[Path, list[Placed]]]:
    documents = submission.documents.items()
    return [(file, statement) for file, document in documents for statement in statements_of(document)]


def _around(
    submission: Submission, statements: Sequence[tuple[Path, list[Placed]]], linked: Sequence[int]
) -> Iterator[tuple[Path, Document]]:
    """The files, cut down to the paragraphs near linked statements. A pair with no links is taken whole."""
    near = {
        at
        for each in linked
        for at in range(max(0, each - CONTEXT), min(each + CONTEXT + 1, len(statements)))
    }
    for file, document in submission.documents.items():
        starts = {placed.offset for at in near if statements[at][0] == file for placed in statements[at][1]}
        blocks = tuple(block for block in pieces(document) if block.start in starts or not linked)
        if blocks:
            yield file, replace(document, blocks=blocks)


def _match(ours: Sequence[Placed], theirs: Sequence[Placed], path: Path, document: Document) -> Match:
    why = explain(ours, theirs, load_thesaurus())
    span = _span(theirs)
    masked = [" "] * span.length
    for placed in theirs:
        start, end = _span([placed])
        masked[start - span.start : end - span.start] = placed.prose.masked[
            start - placed.offset : end - placed.offset
        ]
    page = bisect_right(document.pages, span.start) or None
    source = Excerpt(path, span, "".join(masked), why.source_marks, page)
    return Match(_span(ours), source, why.closeness, why.distance, why.draft_marks, why.swaps, why.changes)


def _span(statement: Sequence[Placed]) -> Span:
    spans = [placed.prose.locate(placed.sentence.span).shifted(placed.offset) for placed in statement]
    return Span(min(span.start for span in spans), max(span.end for span in spans))
