"""How a draft stands, in words. "Nothing found" is said only when everything was checked."""

from typing import Literal, TypedDict

from tenkyo.lsp.drafts import Checked
from tenkyo.lsp.indexer import Standing
from tenkyo.problems import Problem
from tenkyo.wording import tr, tr_count
from tenkyo.wording.messages import problem_message

State = Literal[
    "indexing", "checking", "refining", "clean", "findings", "partial", "noLibrary", "failed", "source"
]

BUSY = ("indexing", "checking")

Outcome = Checked | Problem | Literal["source"] | None
"""What came of a draft's last check. None before the first has ended."""

# A tooltip names this many of the files that were not read. The overview has them all.
LISTED_PROBLEMS = 5


class Status(TypedDict):
    uri: str
    state: State
    text: str
    detail: str
    findings: int


def status(uri: str, outcome: Outcome, standing: Standing | None, checking: bool) -> Status:
    found = outcome.report.findings if isinstance(outcome, Checked) else ()
    warnings = sum(finding.severity == "warning" for finding in found)
    state, text, detail = _worded(outcome, standing, checking, warnings)
    return Status(uri=uri, state=state, text=text, detail=detail, findings=warnings)


def _worded(
    outcome: Outcome, standing: Standing | None, checking: bool, warnings: int
) -> tuple[State, str, str]:
    if outcome == "source":
        return (
            "source",
            tr("Source"),
            tr("This file is in the library, so it is not checked until you edit it."),
        )
    if standing and standing.percent is not None:
        text = tr("Indexing {percent}%", percent=standing.percent)
        return "indexing", text, tr("Reading the library. The draft is checked when that is done.")
    outdated = standing and isinstance(outcome, Checked) and outcome.library is not standing.library
    if outcome is None or checking or outdated:
        return "checking", tr("Checking"), tr("Checking the draft against the library.")
    if isinstance(outcome, Problem):
        return "failed", tr("Not checked"), problem_message(outcome)
    if not outcome.draft.scope:
        advice = tr(
            "There is no library to check against. Put your sources in a folder named “references” "
            'beside the draft, or write library = ["your folder"] in tenkyo.toml.'
        )
        return "noLibrary", tr("No library"), advice
    sources = outcome.library_size
    findings = tr_count("{count} finding", "{count} findings", warnings)
    lines = [tr_count("Checked against {count} source.", "Checked against {count} sources.", sources)]
    if dismissed := len(outcome.dismissed):
        lines.append(tr_count("{count} finding is dismissed.", "{count} findings are dismissed.", dismissed))
    lines += _unchecked(outcome.unchecked)
    if not sources:
        lines[0] = tr("The library has no readable sources yet.")
        return "partial", tr("Empty library"), "\n".join(lines)
    if outcome.refining:
        return "refining", tr("Checking meaning"), "\n".join(lines)
    if outcome.unchecked:
        text = tr("{findings}, partly checked", findings=findings) if warnings else tr("Partly checked")
        return "partial", text, "\n".join(lines)
    detail = "\n".join(lines)
    return ("findings", findings, detail) if warnings else ("clean", tr("Nothing found"), detail)


def _unchecked(problems: tuple[Problem, ...]) -> list[str]:
    lines = [problem_message(problem) for problem in problems[:LISTED_PROBLEMS]]
    if len(problems) > LISTED_PROBLEMS:
        lines.append(tr("and {count} more", count=len(problems) - LISTED_PROBLEMS))
    return [tr("Not checked:"), *lines] if lines else []
