"""Checking every citation of a draft."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tenkyo.citations.assessment import Assessment, assess
from tenkyo.citations.claims import Cited, Claim, find_claims
from tenkyo.citations.references import References
from tenkyo.citations.shelf import Shelf
from tenkyo.findings import Citation, Finding
from tenkyo.formats.document import Document
from tenkyo.library.linking import Links
from tenkyo.problems import Checkpoint, keep_going
from tenkyo.spans import Span

_FLAGGED = ("unsupported", "wrong-source", "contradicted", "misquoted", "unknown-key")
# Each keystroke in a citing sentence leaves a result behind. They are dropped when there are this many.
_SPARE_RESULTS = 256

_Question = tuple[Claim, Path, frozenset[Path]]


@dataclass(slots=True)
class CitationMemo:
    shelf: Shelf | None = None
    results: dict[_Question, Assessment] = field(default_factory=dict)
    refined: "CitationMemo | None" = None
    """That of a check with the models, whose results are used where it has them."""


def check_citations(
    document: Document,
    references: References,
    shelf: Shelf,
    memo: CitationMemo | None = None,
    checkpoint: Checkpoint = keep_going,
) -> tuple[Citation, ...]:
    """One for each marker, in the document's order."""
    memo, links = memo or CitationMemo(), shelf.links
    if memo.shelf != shelf:
        memo.shelf, memo.results = shelf, {}
    groups: dict[Span, list[Cited]] = defaultdict(list)
    for cited in find_claims(document, references.cited(document)):
        groups[cited.span or cited.marker.span].append(cited)
    better = memo.refined.results if memo.refined and memo.refined.shelf == shelf else {}
    used: dict[_Question, Assessment] = {}
    citations: list[Citation] = []
    for group in groups.values():
        beside = frozenset(path for cited in group for path in links.copies(cited.marker.key))
        together = []
        for cited in group:
            key = cited.marker.key
            if source := links.source(key):
                question = cited.claim, source, beside
                if question not in memo.results:
                    checkpoint()
                    memo.results[question] = assess(*question, shelf)
                used[question] = memo.results[question]
                found = better.get(question, used[question])
            else:
                found = Assessment(
                    "unknown-key" if references.complete and key not in references.entries else "no-text"
                )
            together.append(_placed(cited, found, links))
        citations += _jointly(together)
    if len(memo.results) > len(used) + _SPARE_RESULTS and len(used) * 2 < len(memo.results):
        memo.results = used
    return tuple(sorted(citations, key=lambda citation: citation.span))


def citation_findings(citations: Iterable[Citation]) -> Iterator[Finding]:
    for citation in citations:
        if citation.verdict in _FLAGGED:
            span = citation.conflict.span if citation.conflict else citation.span
            yield Finding(f"citation/{citation.verdict}", "warning", span, citation=citation)


def _placed(cited: Cited, found: Assessment, links: Links) -> Citation:
    conflict = found.conflict
    if conflict and cited.span:
        base = cited.span if found.quotation is None else cited.quotations[found.quotation]
        conflict = replace(conflict, span=conflict.span.shifted(base.start))
    better = next(iter(links.keys(found.better.path)), None) if found.better else None
    marker = cited.marker
    return Citation(
        marker.key, marker.span, found.verdict, cited.span, found.passages, better, found.better, conflict
    )


def _jointly(together: Sequence[Citation]) -> Sequence[Citation]:
    """A figure or a quotation may come from any one of the works cited for it, read or not."""
    if all(citation.verdict in _FLAGGED for citation in together):
        return together
    return [replace(each, verdict="unclear", conflict=None) if each.conflict else each for each in together]
