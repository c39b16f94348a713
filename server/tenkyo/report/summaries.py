"""Sentences about a whole run, which the terminal and the pages share."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from tenkyo.cohort.results import Cohort, Distribution, Pair, Stage
from tenkyo.findings import Report
from tenkyo.report.results import Checked
from tenkyo.report.shares import COPY_SHARE, ProseMeter
from tenkyo.wording import tr, tr_count
from tenkyo.wording.labels import listed, verdict_label
from tenkyo.wording.messages import Namer


def findings_summary(count: int) -> str:
    return tr_count("{count} finding", "{count} findings", count) if count else tr("No findings")


def draft_summary(checked: Checked) -> str:
    """Never "No findings" for a draft that was not checked."""
    count = len(checked.report.findings)
    if checked.compared:
        scope = tr_count(
            "compared with {count} source", "compared with {count} sources", checked.library_size
        )
        parts = [findings_summary(count), scope]
    else:
        parts = [*([findings_summary(count)] if count else []), tr("Not compared with any source")]
    if checked.dismissed:
        parts.append(tr("{count} dismissed", count=len(checked.dismissed)))
    return listed(parts)


def copy_hints(checked: Checked, name: Namer) -> Iterator[str]:
    """What to do about a source that may be the draft itself. Only its writer can know."""
    spans = defaultdict(list)
    for finding in checked.report.findings:
        if finding.match and finding.code != "reuse/own":
            spans[finding.match.source.path].append(finding.span)
    meter = ProseMeter(checked.document)
    for path, marked in spans.items():
        if (share := meter.share(marked)) >= COPY_SHARE:
            yield tr(
                "{source} matches {share} of this draft. In tenkyo.toml, list it under exclude if it is "
                "this draft, or under own if it is your earlier work.",
                source=name(path),
                share=f"{share:.0%}",
            )


def citations_summary(report: Report) -> str:
    """How many citations have each verdict, or nothing when there are none."""
    counts = Counter(citation.verdict for citation in report.citations)
    verdicts = [f"{verdict_label(verdict)} {count}" for verdict, count in counts.most_common()]
    return tr("Citations: {verdicts}", verdicts=listed(verdicts)) if verdicts else ""


def cohort_summary(cohort: Cohort) -> str:
    count = len(cohort.submissions)
    facts = {"submissions": f"{count:,}", "pairs": f"{count * (count - 1) // 2:,}"}
    if not cohort.outliers:
        return tr("No pair is unusually close, among {pairs} pairs of {submissions} submissions.", **facts)
    return tr_count(
        "{count} pair is unusually close, among {pairs} pairs of {submissions} submissions.",
        "{count} pairs are unusually close, among {pairs} pairs of {submissions} submissions.",
        len(cohort.outliers),
        **facts,
    )


def cohort_caution() -> str:
    return tr("Closeness does not show who drew on whom, or whether both used one source. Read the passages.")


def measures_summary(pair: Pair, distribution: Distribution) -> str:
    return tr(
        "Likeness {likeness} (this class's limit is {limit}), distance {distance} (its median is {median})",
        likeness=f"{pair.likeness:.1f}",
        limit=f"{distribution.likeness_limit:.1f}",
        distance=f"{pair.distance:.2f}",
        median=f"{distribution.median:.2f}",
    )


def stage_label(stage: Stage) -> str:
    return {
        "reading": tr("Reading"),
        "indexing": tr("Indexing"),
        "checking": tr("Checking"),
        "analysing": tr("Comparing"),
        "aligning": tr("Finding passages"),
    }[stage]
