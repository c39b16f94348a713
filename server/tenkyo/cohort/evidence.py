"""The passages to show for a pair, and those to credit to a known source."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import groupby, product
from pathlib import Path

from tenkyo.cohort.profiles import sentences_of
from tenkyo.cohort.results import Credit, Shared
from tenkyo.cohort.submissions import Submission
from tenkyo.engine import compare
from tenkyo.findings import Excerpt, Match, Report
from tenkyo.formats.document import Document
from tenkyo.language.prose import Placed
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.reuse.explain import explain
from tenkyo.settings import Settings
from tenkyo.spans import Span

Links = Sequence[tuple[int, int]]


def shared_passages(job: tuple[Submission, Submission, Links]) -> tuple[Shared, ...]:
    """The live check's matches between two submissions.

    A thorough rewrite can be plain from the class's distribution and yet have no passage that would be
    marked on its own. The linked sentences, which made it an outlier, are shown then.
    """
    a, b, links = job
    found = [
        Shared(file, finding.match)
        for (file, ours), (other, theirs) in product(a.documents.items(), b.documents.items())
        for finding in compare(ours, theirs, other, Settings(a.path)).findings
        if finding.match
    ]
    if not found:
        here, there = _sentences(a), _sentences(b)
        for first, second in links:
            (file, sentence), (other, source) = here[first], there[second]
            found.append(Shared(file, _match(sentence, source, other, b.documents[other])))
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


def _sentences(submission: Submission) -> list[tuple[Path, Placed]]:
    return [
        (file, placed) for file, document in submission.documents.items() for placed in sentences_of(document)
    ]


def _match(ours: Placed, theirs: Placed, path: Path, document: Document) -> Match:
    why = explain([ours], [theirs], load_thesaurus())
    span = _span(theirs)
    masked = span.shifted(-theirs.offset).of(theirs.prose.masked)
    source = Excerpt(path, span, masked, why.source_marks, bisect_right(document.pages, span.start) or None)
    return Match(_span(ours), source, why.closeness, why.distance, why.draft_marks, why.swaps, why.changes)


def _span(placed: Placed) -> Span:
    return placed.prose.locate(placed.sentence.span).shifted(placed.offset)
