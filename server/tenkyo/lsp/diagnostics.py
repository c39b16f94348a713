"""Findings as marks in the editor."""

from functools import cache
from pathlib import Path

from lsprotocol import types

from tenkyo.findings import Finding
from tenkyo.lsp.drafts import Checked
from tenkyo.lsp.lines import one_line
from tenkyo.lsp.places import source_location
from tenkyo.report.results import evidence
from tenkyo.wording import language
from tenkyo.wording.messages import finding_message, source_name

_SEVERITIES = {
    "warning": types.DiagnosticSeverity.Warning,
    "information": types.DiagnosticSeverity.Information,
}


def diagnostic(checked: Checked, finding: Finding) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(
            location=source_location(checked, excerpt), message=source_name(excerpt, checked.name)
        )
        for excerpt in (*evidence(finding), *(finding.match.others if finding.match else ()))
    ]
    return types.Diagnostic(
        range=checked.buffer.range(finding.span),
        message=one_line(finding_message(finding, checked.name)),
        severity=_SEVERITIES[finding.severity],
        code=finding.code,
        code_description=_explanation(finding.code),
        source="tenkyo",
        related_information=related or None,
    )


@cache
def _explanation(code: str) -> types.CodeDescription | None:
    """A link to the code's heading in the manual, which a wheel carries here and a checkout has in `docs`."""
    here = Path(__file__)
    for name in (f"findings.{language()}.md", "findings.md"):
        for page in (here.with_name(name), here.parents[3] / "docs" / name):
            lines = page.read_text(encoding="utf-8").splitlines() if page.is_file() else []
            if f"## {code}" in lines:
                # Editors open a local file as text, where a line is the only anchor that they know.
                return types.CodeDescription(href=f"{page.as_uri()}#L{lines.index(f'## {code}') + 1}")
    return None
