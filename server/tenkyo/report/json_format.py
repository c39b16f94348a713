"""Results as JSON. Offsets count code points; lines and columns count from 1."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from tenkyo.cohort.results import Cohort, Credit, Pair, Shared
from tenkyo.findings import Citation, Excerpt, Finding, Match
from tenkyo.positions import LineIndex
from tenkyo.problems import Problem
from tenkyo.report.results import Checked, Checks, Compared, Comparisons, cohort_checks, evidence
from tenkyo.spans import Span
from tenkyo.wording.labels import closeness_label
from tenkyo.wording.messages import Namer, citation_message, finding_message, problem_reason

Object = dict[str, Any]


def checks_json(checks: Checks, name: Namer) -> str:
    files = [_file(checked, name) for checked in checks.drafts]
    return dumps({"files": files} | _unread(checks, name))


def comparisons_json(comparisons: Comparisons, name: Namer) -> str:
    pairs = [_pair(pair, name) for pair in comparisons.pairs]
    return dumps({"pairs": pairs} | _unread(comparisons, name))


def cohort_json(cohort: Cohort, name: Namer) -> str:
    distribution = cohort.distribution
    return dumps(
        {
            "pairs": [_cohort_pair(cohort, pair, name) for pair in cohort.pairs],
            "groups": [[name(submission.path) for submission in group] for group in cohort.groups],
            "submissions": [name(submission.path) for submission in cohort.submissions],
            "distribution": asdict(distribution),
            "credited": [_credit(credit, name) for credit in cohort.credits],
            "files": [_file(checked, name) for checked in cohort_checks(cohort)],
            "skipped": _problems(cohort.skipped, name),
        }
    )


def dumps(data: Object) -> str:
    # ASCII comes through every console and pipe unchanged, and can hold no terminal escape.
    return json.dumps(data) + "\n"


def _unread(results: Checks | Comparisons, name: Namer) -> Object:
    return {"skipped": _problems(results.skipped, name), "errors": _problems(results.errors, name)}


def _file(checked: Checked, name: Namer) -> Object:
    lines = LineIndex(checked.document.text)
    return {
        "path": name(checked.path),
        "sources": checked.library_size,
        "findings": [_finding(finding, lines, name) for finding in checked.report.findings],
        "citations": [_citation(citation, lines, name) for citation in checked.report.citations],
        "dismissed": len(checked.dismissed),
        "unchecked": _problems(checked.report.unchecked, name),
    }


def _pair(pair: Compared, name: Namer) -> Object:
    return {
        "draft": name(pair.draft),
        "source": name(pair.source),
        "distance": round(pair.distance, 4),
        "findings": _findings(pair.findings, pair.document.text, name),
    }


def _cohort_pair(cohort: Cohort, pair: Pair, name: Namer) -> Object:
    return {
        "a": name(pair.a.path),
        "b": name(pair.b.path),
        "distance": round(pair.distance, 4),
        "likeness": round(pair.likeness, 2),
        "outlier": pair.outlier,
        "group": cohort.group_number(pair),
        "findings": [_shared(shared, name) for shared in pair.passages],
    }


def _credit(credit: Credit, name: Namer) -> Object:
    return {"source": name(credit.source), "findings": [_shared(shared, name) for _, shared in credit.uses]}


def _shared(shared: Shared, name: Namer) -> Object:
    match = shared.match
    return {
        "code": f"reuse/{match.closeness}",
        "severity": "warning",
        "path": name(shared.file),
        **match.span._asdict(),
        "message": closeness_label(match.closeness),
        "source": _excerpt(match.source, name),
        **_match(match, name),
    }


def _findings(findings: tuple[Finding, ...], text: str, name: Namer) -> list[Object]:
    lines = LineIndex(text if findings else "")
    return [_finding(finding, lines, name) for finding in findings]


def _finding(finding: Finding, lines: LineIndex, name: Namer) -> Object:
    data = {"code": finding.code, "severity": finding.severity, **_place(finding.span, lines)}
    data["message"] = finding_message(finding, name)
    if source := next(evidence(finding), None):
        data["source"] = _excerpt(source, name)
    if finding.match:
        data |= _match(finding.match, name)
    if finding.citation:
        data["key"] = finding.citation.key
    return data


def _match(match: Match, name: Namer) -> Object:
    return {
        "closeness": match.closeness,
        "distance": round(match.distance, 4),
        "changes": match.changes,
        "synonyms": [{"source": swap.source_word, "draft": swap.draft_word} for swap in match.swaps],
        "sentence_pairs": [{"draft": a._asdict(), "source": b._asdict()} for a, b in match.pairs],
        "other_sources": [_excerpt(other, name) for other in match.others],
    }


def _citation(citation: Citation, lines: LineIndex, name: Namer) -> Object:
    conflict = citation.conflict
    return {
        "key": citation.key,
        **_place(citation.span, lines),
        "verdict": citation.verdict,
        "message": citation_message(citation, name),
        "suggested_key": citation.suggested_key,
        "passages": [_excerpt(passage, name) for passage in citation.passages],
        "claim": citation.claim and citation.claim._asdict(),
        "conflict": conflict
        and {"kind": conflict.kind, "draft": conflict.draft_wording, "source": conflict.source_wording},
    }


def _place(span: Span, lines: LineIndex) -> Object:
    line, column = lines.position(span.start)
    return {"start": span.start, "end": span.end, "line": line + 1, "column": column + 1}


def _excerpt(excerpt: Excerpt, name: Namer) -> Object:
    return {"path": name(excerpt.path), **excerpt.span._asdict(), "page": excerpt.page}


def _problems(problems: Iterable[Problem], name: Namer) -> list[Object]:
    return [{"path": each.path and name(each.path), "reason": problem_reason(each)} for each in problems]
