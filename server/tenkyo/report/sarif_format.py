"""A check as SARIF 2.1.0, which code-scanning services read."""

from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from tenkyo import formats
from tenkyo.findings import Excerpt, Finding
from tenkyo.positions import LineIndex
from tenkyo.problems import Problem
from tenkyo.report.json_format import Object, dumps
from tenkyo.report.results import Checked, Checks, evidence
from tenkyo.spans import Span
from tenkyo.wording.labels import CODES, code_label
from tenkyo.wording.messages import Namer, code_advice, finding_message, problem_message, source_name

_LEVELS = {"warning": "warning", "information": "note"}


def checks_sarif(checks: Checks, name: Namer) -> str:
    unchecked = (*checks.skipped, *(each for checked in checks.drafts for each in checked.report.unchecked))
    invocation = {
        "executionSuccessful": not checks.errors,
        "toolExecutionNotifications": [
            *(_notification(each, "error", name) for each in checks.errors),
            *(_notification(each, "warning", name) for each in unchecked),
        ],
    }
    rules = [
        {"id": code, "shortDescription": _message(code_label(code)), "help": _message(code_advice(code))}
        for code in CODES
    ]
    run = {
        "tool": {"driver": {"name": "Tenkyo", "version": version("tenkyo"), "rules": rules}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [result for checked in checks.drafts for result in _results(checked, name)],
    }
    return dumps(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    )


def _results(checked: Checked, name: Namer) -> list[Object]:
    lines = LineIndex(checked.document.text)

    def result(finding: Finding) -> Object:
        line, column = lines.position(finding.span.start)
        end_line, end_column = lines.position(finding.span.end)
        region = {
            "startLine": line + 1,
            "startColumn": column + 1,
            "endLine": end_line + 1,
            "endColumn": end_column + 1,
        }
        return {
            "ruleId": finding.code,
            "level": _LEVELS[finding.severity],
            "message": _message(finding_message(finding, name)),
            "locations": [_location(checked.path, region, name)],
            "relatedLocations": [
                _related(number, each, name) for number, each in enumerate(evidence(finding))
            ],
        }

    dismissed = [result(finding) | {"suppressions": [{"kind": "external"}]} for finding in checked.dismissed]
    return [*map(result, checked.report.findings), *dismissed]


def _related(number: int, excerpt: Excerpt, name: Namer) -> Object:
    location = _location(excerpt.path, _characters(excerpt.span), name)
    return {"id": number, **location, "message": _message(source_name(excerpt, name))}


def _characters(span: Span) -> Object:
    return {"charOffset": span.start, "charLength": span.length}


def _location(path: Path, region: Object, name: Namer) -> Object:
    shown = name(path)
    uri = path.as_uri() if Path(shown).is_absolute() else quote(shown, errors="surrogateescape")
    # Places in extracted text are not places in the file.
    regions = {} if formats.is_extracted(path) else {"region": region}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **regions}}


def _notification(problem: Problem, level: str, name: Namer) -> Object:
    return {"level": level, "message": _message(problem_message(problem, name))}


def _message(text: str) -> Object:
    # In a SARIF message, square brackets make a link and braces a placeholder.
    escapes: dict[str, str | int | None] = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": text.translate(str.maketrans(escapes))}
