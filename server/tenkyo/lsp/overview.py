"""`tenkyo/overview`: the side view's tree of sources, citations and the library."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from lsprotocol import types

from tenkyo.findings import Citation, Finding, Match, Verdict
from tenkyo.language.folding import readable
from tenkyo.lsp.drafts import Checked
from tenkyo.lsp.lines import clipped, one_line
from tenkyo.lsp.places import top_of
from tenkyo.lsp.session import Session
from tenkyo.problems import Problem
from tenkyo.report.marking import masked_text
from tenkyo.spans import Span
from tenkyo.wording import tr, tr_count
from tenkyo.wording.labels import closeness_label, code_label, key_label, verdict_label
from tenkyo.wording.messages import citation_message, finding_message, problem_message, problem_reason

Tone = Literal["warning", "ok", "neutral"]

# More than a side bar shows.
LABEL_CHARACTERS = 80


@dataclass(frozen=True)
class Node:
    id: str
    kind: str
    label: str
    description: str = ""
    tooltip: str = ""
    tone: Tone = "neutral"
    expanded: bool = False
    location: types.Location | None = None
    children: list["Node"] = field(default_factory=list)

    def json(self) -> dict[str, object]:
        fields = {name: value for name, value in vars(self).items() if value is not None}
        return fields | {"label": one_line(self.label), "children": [child.json() for child in self.children]}


def overview(session: Session, uri: str) -> dict[str, object] | None:
    if not (status := session.status(uri)):
        return None
    checked = session.checked(uri)
    nodes = []
    if status["state"] == "failed":
        nodes.append(Node("status", "problem", status["detail"], "", status["detail"], "warning"))
    elif not (checked and checked.draft.scope):
        nodes.append(Node("status", "note", status["text"], "", status["detail"]))
    if checked and checked.draft.scope:
        nodes += [_sources(checked), _citations(checked), _library(checked)]
    elif checked and checked.report.citations:
        nodes.append(_citations(checked))
    return {"nodes": [node.json() for node in nodes]}


def _section(id: str, label: str, description: str, children: list[Node], empty: str) -> Node:
    children = children or [Node(f"{id}/none", "note", empty)]
    return Node(id, "section", label, description, expanded=True, children=children)


def _sources(checked: Checked) -> Node:
    matches = checked.report.matches
    by_source: dict[Path, list[tuple[Match, Finding | None]]] = defaultdict(list)
    for match, finding in checked.report.flagged_matches():
        by_source[match.source.path].append((match, finding))
    shares = {path: checked.share(path) for path in by_source}
    children = []
    for path in sorted(shares, key=lambda path: -shares[path]):
        id = f"sources/{path}"
        passages = [
            _passage(checked, f"{id}/{number}", match, finding)
            for number, (match, finding) in enumerate(by_source[path])
        ]
        count = tr_count("{count} passage", "{count} passages", len(passages))
        label = f"{_percent(shares[path])} · {checked.name(path)}"
        tone = max((node.tone for node in passages), key=("ok", "neutral", "warning").index)
        expanded = tone == "warning"
        children.append(Node(id, "source", label, count, str(path), tone, expanded, None, passages))
    share = tr("{share} of the draft", share=_percent(checked.share())) if matches else ""
    return _section("sources", tr("Close passages"), share, children, tr("No close passage was found"))


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "<1%"


def _passage(checked: Checked, id: str, match: Match, finding: Finding | None) -> Node:
    label, location = _opening(checked, match.span), checked.buffer.location(match.span)
    if finding is None:
        quiet = tr("{closeness}, not flagged", closeness=closeness_label(match.closeness))
        return Node(id, "passage", label, quiet, quiet, "ok", location=location)
    tone: Tone = "warning" if finding.severity == "warning" else "neutral"
    tooltip = finding_message(finding, checked.name)
    return Node(id, "passage", label, code_label(finding.code), tooltip, tone, location=location)


def _opening(checked: Checked, span: Span) -> str:
    # Markup hides some characters, but rarely most of them.
    start = Span(span.start, min(span.end, span.start + 4 * LABEL_CHARACTERS))
    return clipped(readable(masked_text(checked.draft.document, start)).strip(), LABEL_CHARACTERS)


def _citations(checked: Checked) -> Node:
    citations = checked.report.citations
    flagged = {(f.citation.span, f.citation.key) for f in checked.report.findings if f.citation}
    groups = []
    # The doubtful verdicts come last in their type, and first here.
    for verdict in reversed(get_args(Verdict)):
        if its := [citation for citation in citations if citation.verdict == verdict]:
            id = f"citations/{verdict}"
            children = [
                _citation(checked, f"{id}/{number}", citation, (citation.span, citation.key) in flagged)
                for number, citation in enumerate(its)
            ]
            tone = max((node.tone for node in children), key=("ok", "neutral", "warning").index)
            label, expanded = verdict_label(verdict), tone == "warning"
            groups.append(Node(id, "verdict", label, str(len(its)), "", tone, expanded, None, children))
    count = str(len(citations) or "")
    return _section("citations", tr("Citations"), count, groups, tr("This draft cites nothing"))


def _citation(checked: Checked, id: str, citation: Citation, flagged: bool) -> Node:
    tone: Tone = "warning" if flagged else "ok" if citation.verdict == "supported" else "neutral"
    claim = _opening(checked, citation.claim) if citation.claim else ""
    location = checked.buffer.location(citation.span)
    return Node(
        id, "citation", key_label(citation.key), claim, citation_message(citation), tone, location=location
    )


def _library(checked: Checked) -> Node:
    roots = dict.fromkeys(checked.draft.scope.roots)
    children = [Node(f"library/{root}", "folder", root.name or str(root), "", str(root)) for root in roots]
    for path in sorted(checked.draft.exclusion(checked.library).namesakes):
        reason = tr("left out, since it is named after the draft")
        children.append(Node(f"namesake/{path}", "note", path.name, reason, str(path)))
    if problems := [_problem(f"unread/{n}", problem) for n, problem in enumerate(checked.unchecked)]:
        count = str(len(problems))
        children.append(
            Node("unread", "problem", tr("Not checked"), count, "", "warning", True, None, problems)
        )
    sources = tr_count("{count} source", "{count} sources", checked.library_size)
    return _section("library", tr("Library"), sources, children, tr("The files that the bibliography links"))


def _problem(id: str, problem: Problem) -> Node:
    path, reason = problem.path, problem_reason(problem)
    label, description = (path.name, reason) if path else (reason, "")
    location = top_of(path) if path and path.is_file() else None
    return Node(
        id, "problem", label, description, problem_message(problem, str), "warning", location=location
    )
