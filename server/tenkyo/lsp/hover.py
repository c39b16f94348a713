"""What was found, where, the evidence and what to do, in a few seconds' reading."""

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
from tenkyo.wording.labels import code_label, distance_label, listed, verdict_label
from tenkyo.wording.messages import citation_message, finding_advice, source_name, swaps_message

# Three or four lines: 140 Japanese characters, or 70 English words.
QUOTED_BYTES = 420
LONGEST_REFERENCE = 120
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
    facts = [distance_label(match.distance), swaps_message(match)]
    if match.others:
        names = dict.fromkeys(checked.name(other.path) for other in match.others[:MOST_PASSAGES])
        facts.append(tr("Also in {sources}", sources=listed(list(names))))
    return [
        f"{markup.strong(title)} · {_link(markup, checked, match.source)}",
        markup.quotation(_around(runs, middle)),
        markup.text(" · ".join(filter(None, facts))),
    ]


def _citation(markup: Markup, checked: Checked, citation: Citation, alone: bool) -> list[str]:
    reference = clipped(checked.reference(citation.key), LONGEST_REFERENCE)
    parts = [f"{markup.strong(verdict_label(citation.verdict))} · {markup.text(reference)}"]
    if citation.verdict in ("mention", "unclear", "no-text"):
        # The other verdicts are told by their mark's own message, or by the passage.
        parts.append(markup.text(citation_message(citation)))
    better = [citation.suggested_passage] if citation.suggested_passage else []
    most = MOST_PASSAGES if alone and not citation.conflict else 1
    shown = [*better, *citation.passages][:most]
    return parts + [f"{passage(markup, excerpt)} — {_link(markup, checked, excerpt)}" for excerpt in shown]


def passage(markup: Markup, excerpt: Excerpt) -> str:
    """A source's paragraph, cut down to its marked sentence and what is next to it."""
    runs = excerpt_runs(excerpt)
    first = next((number for number, (_, mark) in enumerate(runs) if mark), 0)
    return markup.quotation(_around(runs, _length(runs[:first]) + _length(runs[first : first + 1]) // 2))


def _link(markup: Markup, checked: Checked, excerpt: Excerpt) -> str:
    return markup.link(source_name(excerpt, checked.name), source_location(checked, excerpt))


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
