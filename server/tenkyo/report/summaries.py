"""Sentences about a whole run, which the terminal and the pages share."""

from collections import Counter

from tenkyo.findings import Report
from tenkyo.report.results import Checked
from tenkyo.wording import tr, tr_count
from tenkyo.wording.labels import listed, verdict_label


def findings_summary(count: int) -> str:
    return tr_count("{count} finding", "{count} findings", count) if count else tr("No findings")


def draft_summary(checked: Checked) -> str:
    """Never "No findings" for a draft that was not checked."""
    count = len(checked.report.findings)
    if checked.library_size and checked.document.blocks:
        scope = tr_count(
            "compared with {count} source", "compared with {count} sources", checked.library_size
        )
        parts = [findings_summary(count), scope]
    else:
        parts = [*([findings_summary(count)] if count else []), tr("Not compared with any source")]
    if checked.dismissed:
        parts.append(tr("{count} dismissed", count=len(checked.dismissed)))
    return listed(parts)


def citations_summary(report: Report) -> str:
    """How many citations have each verdict, or nothing when there are none."""
    counts = Counter(citation.verdict for citation in report.citations)
    verdicts = [f"{verdict_label(verdict)} {count}" for verdict, count in counts.most_common()]
    return tr("Citations: {verdicts}", verdicts=listed(verdicts)) if verdicts else ""
