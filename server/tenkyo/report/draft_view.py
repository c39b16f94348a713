"""What the page about one draft shows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np

from tenkyo.findings import Citation, Closeness, Finding, Match
from tenkyo.formats.document import Document
from tenkyo.report.marking import masked_text, runs
from tenkyo.report.results import Checked
from tenkyo.report.shares import ProseMeter
from tenkyo.spans import Span
from tenkyo.wording import tr
from tenkyo.wording.labels import closeness_label, code_label


@dataclass(frozen=True, slots=True)
class Tag:
    """How a stretch of the running text is marked."""

    anchor: str
    style: str
    label: str = ""


@dataclass(frozen=True, slots=True)
class Passage:
    anchor: str
    match: Match
    source_number: int
    attribution: str
    findings: tuple[Finding, ...]


@dataclass(frozen=True, slots=True)
class DraftView:
    checked: Checked
    anchor: str
    share: float
    sources: list[tuple[Path, float]]
    """By falling share. A source's number is its place here, from 1."""
    by_closeness: list[tuple[str, float]]
    by_attribution: list[tuple[str, float]]
    passages: list[Passage]
    paragraphs: list[tuple[str, list[tuple[str, Tag | None]]]]
    flagged: dict[Citation, Finding]


# The style sheet has this many colours. The numbers beside the marks tell further sources apart.
SOURCE_COLOURS = 6


def source_style(number: int) -> str:
    return f"source-{(number - 1) % SOURCE_COLOURS}"


def view_of(checked: Checked, anchor: str) -> DraftView:
    report, meter = checked.report, ProseMeter(checked.document)
    spans: dict[Path, list[Span]] = {}
    for match in report.matches:
        spans.setdefault(match.source.path, []).append(match.span)
    sources = sorted(((path, meter.share(each)) for path, each in spans.items()), key=lambda row: -row[1])
    numbers = {path: number for number, (path, _) in enumerate(sources, 1)}

    marked, dismissed = _by_match(report.findings), _by_match(checked.dismissed)
    own = {f.match.source.path for f in report.findings if f.match and f.code == "reuse/own"}
    passages, attributed = [], []
    for index, (match, flag) in enumerate(report.flagged_matches()):
        findings = tuple(marked[match.span])
        if match.source.path in own:
            parts = [(code_label("reuse/own"), match.span)]
        else:
            parts = _attribution(match, bool(flag and flag.citation), dismissed[match.span], findings)
        attributed += parts
        passages.append(
            Passage(f"{anchor}-p{index}", match, numbers[match.source.path], parts[-1][0], findings)
        )

    tags = [
        (p.match.span, Tag(p.anchor, source_style(p.source_number), str(p.source_number))) for p in passages
    ]
    flagged = {finding.citation: finding for finding in report.findings if finding.citation}
    # One marker can hold several keys, and should lead to the one that needs attention.
    for index, citation in sorted(enumerate(report.citations), key=lambda row: row[1] in flagged):
        tags.append(
            (citation.span, Tag(f"{anchor}-c{index}", "cite flagged" if citation in flagged else "cite"))
        )
    closeness = [
        (
            closeness_label(kind),
            meter.share(match.span for match in report.matches if match.closeness == kind),
        )
        for kind in get_args(Closeness)
    ]
    return DraftView(
        checked,
        anchor,
        meter.share(match.span for match in report.matches),
        sources,
        [row for row in closeness if row[1]],
        _shares(attributed, meter),
        passages,
        list(paragraphs(checked.document, tags)),
        flagged,
    )


def paragraphs(
    document: Document, tags: Sequence[tuple[Span, Tag]]
) -> Iterator[tuple[str, list[tuple[str, Tag | None]]]]:
    """Each block's kind and its tagged text."""
    starts, ends = (np.array([each[edge] for each, _ in tags], np.int64) for edge in (0, 1))
    for block in document.blocks:
        span = Span(block.start, block.end)
        inside = [tags[at] for at in np.flatnonzero((starts < span.end) & (ends > span.start)).tolist()]
        if shown := runs(masked_text(document, span), span.start, inside):
            yield block.kind, shown


def _by_match(findings: Iterable[Finding]) -> defaultdict[Span, list[Finding]]:
    found = defaultdict(list)
    for finding in findings:
        if finding.match:
            found[finding.match.span].append(finding)
    return found


def _attribution(
    match: Match, miscited: bool, dismissed: Iterable[Finding], findings: Iterable[Finding]
) -> list[tuple[str, Span]]:
    """Labels for the match's stretches. A later one overrides an earlier."""
    parts = [(tr("Not cited") if miscited else tr("Cited"), match.span)]
    parts += [(tr("Dismissed by the writer"), finding.span) for finding in dismissed]
    for finding in findings:
        partly = finding.code in ("reuse/unquoted", "reuse/uncited-quote")
        parts.append((code_label(finding.code) if partly else tr("Not cited"), finding.span))
    return parts


def _shares(parts: list[tuple[str, Span]], meter: ProseMeter) -> list[tuple[str, float]]:
    """Each label's share, where "Cited" keeps only what no other label covers."""
    cited = tr("Cited")
    shares = {
        label: meter.share(span for each, span in parts if each == label)
        for label in dict.fromkeys(label for label, _ in parts)
        if label != cited
    }
    others = meter.count(span for label, span in parts if label != cited)
    shares[cited] = (meter.count(span for _, span in parts) - others) / max(meter.total, 1)
    return [row for row in shares.items() if row[1]]
