"""Sentences about a whole run, which the terminal and the pages share."""

from collections import Counter

from tenkyo.findings import Report
from tenkyo.wording import tr, tr_count
from tenkyo.wording.labels import listed, verdict_label


def findings_summary(count: int) -> str:
    return tr_count("{count} finding", "{count} findings", count) if count else tr("No findings")


def library_summary(sources: int) -> str:
    if not sources:
        return tr("not compared with any source")
    return tr_count("compared with {count} source", "compared with {count} sources", sources)


def citations_summary(report: Report) -> str:
    """How many citations have each verdict, or nothing when there are none."""
    counts = Counter(citation.verdict for citation in report.citations)
    verdicts = [f"{verdict_label(verdict)} {count}" for verdict, count in counts.most_common()]
    return tr("Citations: {verdicts}", verdicts=listed(verdicts)) if verdicts else ""
