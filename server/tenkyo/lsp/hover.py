"""What was found, where, the evidence and what to do, in a few seconds' reading."""

from dataclasses import replace

from lsprotocol import types

from tenkyo.findings import Citation, Excerpt, Finding, Match
from tenkyo.lsp.drafts import Checked, carried
from tenkyo.lsp.lines import clipped
from tenkyo.lsp.markup import Markup
from tenkyo.lsp.places import argument_at, source_location
from tenkyo.lsp.session import Session
from tenkyo.report.marking import Runs, excerpt_runs, source_runs
from tenkyo.spans import Span
from tenkyo.wording import tr
from tenkyo.wording.labels import code_label, listed, verdict_label
from tenkyo.wording.messages import citation_message, finding_advice, source_name, swaps_message

# Three or four lines: 140 Japanese characters, or 70 English words.
QUOTED_BYTES = 420
LONGEST_REFERENCE = 120
MOST_SWAPS = 3
MOST_PASSAGES = 2
MOST_CITATIONS = 3


def hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    uri = params.text_document.uri
    if not (place := session.locate(uri, params.position)) or not (buffer := session.buffer(uri)):
        return None
    checked, offset = place
    markup = Markup.of(session.editor)
    findings = checked.findings_at(Span(offset, offset))
    if citations := checked.citations_at(offset)[:MOST_CITATIONS]:
        span = citations[0].span
        parts = [part for one in citations for part in _citation(markup, checked, one, len(citations) == 1)]
        finding = next((finding for finding in findings if finding.citation in citations), None)
    elif findings:
        finding = findings[0]
        span, parts = finding.span, _finding(markup, checked, finding, offset)
    else:
        return None
    if finding:
        advice = [markup.text(finding_advice(finding))]
        if "tenkyo.sideBySide" in session.editor.client_commands and finding.code != "citation/unknown-key":
            here = argument_at(uri, params.position)
            advice.append(markup.command(tr("Compare side by side"), "tenkyo.sideBySide", here))
        parts.append(" ".join(advice))
    start, end = (carried(edge, checked.buffer, buffer) for edge in span)
    place_now = None if start is None or end is None else buffer.range(Span(start, end))
    return types.Hover(contents=markup.content(parts), range=place_now)


def _finding(markup: Markup, checked: Checked, finding: Finding, offset: int) -> list[str]:
    if finding.citation:
        return _citation(markup, checked, finding.citation, alone=True)
    assert finding.match
    return _match(markup, checked, code_label(finding.code), finding.match, offset)


def _match(markup: Markup, checked: Checked, title: str, match: Match, offset: int) -> list[str]:
    runs = source_runs(match)
    # Of a long passage, show the part that corresponds to where the pointer is.
    middle = _length(runs) * (offset - match.span.start) // max(match.span.length, 1)
    distance = tr("Distance {distance} of 2", distance=f"{match.distance:.2f}")
    facts = [distance, swaps_message(replace(match, swaps=match.swaps[:MOST_SWAPS]))]
    if match.others:
        names = dict.fromkeys(checked.name(other.path) for other in match.others[:MOST_PASSAGES])
        facts.append(tr("Also in {sources}", sources=listed(list(names))))
    link = markup.link(source_name(match.source, checked.name), source_location(checked, match.source))
    return [
        f"{markup.strong(title)} · {link}",
        markup.quotation(_around(runs, middle)),
        markup.text(" · ".join(filter(None, facts))),
    ]


def _citation(markup: Markup, checked: Checked, citation: Citation, alone: bool) -> list[str]:
    def reference(key: str) -> str:
        return clipped(checked.reference(key), LONGEST_REFERENCE)

    verdict = markup.strong(verdict_label(citation.verdict))
    if citation.suggested_key and citation.suggested_passage:
        return [
            f"{verdict} · {markup.text(reference(citation.suggested_key))}",
            _passage(markup, checked, citation.suggested_passage),
            markup.text(tr("Cited here: {reference}", reference=reference(citation.key))),
        ]
    parts = [f"{verdict} · {markup.text(reference(citation.key))}"]
    if citation.verdict in ("mention", "unclear", "no-text"):
        # The other verdicts are explained by their mark's own message, or by the passage.
        parts.append(markup.text(citation_message(citation)))
    elif citation.verdict == "unsupported" and citation.passages:
        parts.append(markup.text(tr("The nearest passage:")))
    most = MOST_PASSAGES if alone and citation.verdict == "unclear" else 1
    return parts + [_passage(markup, checked, excerpt) for excerpt in citation.passages[:most]]


def _passage(markup: Markup, checked: Checked, excerpt: Excerpt) -> str:
    """A source's paragraph, cut down to its marked sentence and what is next to it."""
    runs = excerpt_runs(excerpt)
    first = next((number for number, (_, mark) in enumerate(runs) if mark), 0)
    middle = _length(runs[:first]) + _length(runs[first : first + 1]) // 2
    link = markup.link(source_name(excerpt), source_location(checked, excerpt))
    return f"{markup.quotation(_around(runs, middle))} — {link}"


def _length(runs: Runs) -> int:
    return sum(len(text) for text, _ in runs)


def _around(runs: Runs, middle: int) -> Runs:
    """As much of the runs as a hover has room for, around the character at `middle`."""
    whole = "".join(text for text, _ in runs)
    room = QUOTED_BYTES * len(whole) // max(len(whole.encode(errors="replace")), 1)
    start = max(0, min(middle - room // 2, len(whole) - room))
    kept: Runs = [("…", None)] if start else []
    at = 0
    for text, mark in runs:
        if piece := text[max(start - at, 0) : max(start + room - at, 0)]:
            kept.append((piece, mark))
        at += len(text)
    return [*kept, ("…", None)] if start + room < len(whole) else kept
