"""`tenkyo/sideBySide`: each passage of the draft next to its source, in context."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from lsprotocol import types

from tenkyo.findings import Excerpt, Finding, Match
from tenkyo.language.folding import readable
from tenkyo.library.passages import Passage
from tenkyo.lsp.drafts import Checked, touches
from tenkyo.lsp.lines import clipped
from tenkyo.lsp.places import source_location
from tenkyo.lsp.session import Session
from tenkyo.report.marking import Runs, claim_runs, draft_runs, excerpt_runs, masked_text, source_runs
from tenkyo.report.results import evidence
from tenkyo.spans import Span
from tenkyo.wording import tr
from tenkyo.wording.labels import closeness_label, code_label
from tenkyo.wording.messages import citation_message, finding_advice, match_facts, source_name

Json = dict[str, Any]
Reader = Callable[[Path], list[Passage]]

# A sentence or two on each side.
CONTEXT_CHARACTERS = 160


def side_by_side(session: Session, uri: str, position: types.Position | None) -> Json | None:
    if not (checked := session.checked(uri)):
        return None
    report, read = checked.report, cache(checked.library.passages)
    pairs = [
        (match.span, _match(checked, read, match, finding))
        for match, finding in report.flagged_matches()
        if not (finding and finding.citation)
    ]
    pairs += [
        (f.span, _citation(checked, read, f)) for f in report.findings if f.citation and any(evidence(f))
    ]
    if not pairs:
        return None
    pairs.sort(key=lambda pair: pair[0])
    offset = checked.buffer.offset(position) if position else 0
    here = [
        (span.length, number) for number, (span, _) in enumerate(pairs) if touches(span, Span(offset, offset))
    ]
    following = next((number for number, (span, _) in enumerate(pairs) if span.end >= offset), 0)
    return {"current": min(here)[1] if here else following, "pairs": [pair for _, pair in pairs]}


def _match(checked: Checked, read: Reader, match: Match, finding: Finding | None) -> Json:
    quiet = tr("{closeness}, not flagged", closeness=closeness_label(match.closeness))
    to_source = {swap.draft_word: swap.source_word for swap in match.swaps}
    to_draft = {swap.source_word: swap.draft_word for swap in match.swaps}
    return {
        "code": finding.code if finding else "",
        "title": code_label(finding.code) if finding else quiet,
        "facts": match_facts(match),
        "advice": finding_advice(finding) if finding else "",
        "draft": _draft_side(
            checked, match.span, _marked(draft_runs(checked.draft.document, match), to_source)
        ),
        "source": _source_side(checked, read, match.source, _marked(source_runs(match), to_draft)),
    }


def _citation(checked: Checked, read: Reader, finding: Finding) -> Json:
    citation = finding.citation
    assert citation
    claim, excerpt = citation.claim or citation.span, next(evidence(finding))
    span = Span(min(claim.start, citation.span.start), max(claim.end, citation.span.end))
    return {
        "code": finding.code,
        "title": code_label(finding.code),
        "facts": [citation_message(citation)],
        "advice": finding_advice(finding),
        "draft": _draft_side(checked, span, _marked(claim_runs(checked.draft.document, citation), {})),
        "source": _source_side(checked, read, excerpt, _marked(excerpt_runs(excerpt), {})),
    }


def _marked(runs: Runs, counterparts: dict[str, str]) -> list[Json]:
    return [
        {"text": text}
        | ({"mark": "swap" if mark == "swapped" else mark} if mark else {})
        | ({"note": counterparts[text]} if mark == "swapped" and text in counterparts else {})
        for text, mark in runs
    ]


def _draft_side(checked: Checked, span: Span, passage: list[Json]) -> Json:
    document, path = checked.draft.document, checked.buffer.path
    first, last = document.block_at(span.start), document.block_at(span.end - 1)
    return {
        "name": path.name if path else tr("Untitled"),
        "location": checked.buffer.location(span),
        "before": _before(masked_text(document, Span(first.start, span.start)) if first else ""),
        "passage": passage,
        "after": _after(masked_text(document, Span(span.end, last.end)) if last else ""),
    }


def _source_side(checked: Checked, read: Reader, excerpt: Excerpt, passage: list[Json]) -> Json:
    start, end = excerpt.span
    paragraphs = read(excerpt.path)
    before = next((p.masked[: start - p.start] for p in reversed(paragraphs) if p.start <= start < p.end), "")
    after = next((p.masked[end - p.start :] for p in reversed(paragraphs) if p.start < end <= p.end), "")
    return {
        "name": source_name(excerpt, checked.name),
        "location": source_location(checked, excerpt),
        "before": _before(before),
        "passage": passage,
        "after": _after(after),
    }


def _before(masked: str) -> str:
    text = readable(masked).lstrip()
    return text if len(text) <= CONTEXT_CHARACTERS else f"…{text[-CONTEXT_CHARACTERS:]}"


def _after(masked: str) -> str:
    return clipped(readable(masked).rstrip(), CONTEXT_CHARACTERS)
