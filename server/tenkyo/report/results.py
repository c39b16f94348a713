"""What a run of checks or comparisons gives to the writers of reports."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tenkyo.cohort.results import Cohort
from tenkyo.findings import Excerpt, Finding, Report
from tenkyo.formats.document import Document
from tenkyo.library.linking import Links
from tenkyo.problems import Problem


@dataclass(frozen=True, slots=True)
class Checked:
    path: Path
    document: Document
    report: Report
    library_size: int
    """How many sources it was checked against."""
    dismissed: tuple[Finding, ...] = ()
    """What the writer has put aside. These are not in the report."""

    @property
    def compared(self) -> bool:
        return bool(self.library_size and self.document.blocks)


@dataclass(frozen=True, slots=True)
class Checks:
    drafts: tuple[Checked, ...]
    skipped: tuple[Problem, ...] = ()
    """Sources, or parts of them, that were not read."""
    errors: tuple[Problem, ...] = ()
    """Drafts, settings and whole libraries that could not be used."""
    titles: Mapping[Path, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Compared:
    draft: Path
    source: Path
    document: Document
    """The draft's."""
    distance: float
    findings: tuple[Finding, ...]


@dataclass(frozen=True, slots=True)
class Comparisons:
    pairs: tuple[Compared, ...]
    skipped: tuple[Problem, ...] = ()
    errors: tuple[Problem, ...] = ()


def cohort_checks(cohort: Cohort) -> list[Checked]:
    """Each submitted file's check against the library. There are none without a library."""
    return [
        Checked(path, document, cohort.reports[path], cohort.library_size)
        for submission in cohort.submissions
        for path, document in submission.documents.items()
        if path in cohort.reports
    ]


def evidence(finding: Finding) -> Iterator[Excerpt]:
    """The passages to show with a finding, the one that it rests on first."""
    if finding.match:
        yield finding.match.source
    elif citation := finding.citation:
        if citation.suggested_passage:
            yield citation.suggested_passage
        yield from citation.passages[:1]


def source_titles(report: Report, links: Links) -> dict[Path, str]:
    """The titles of the sources that a report shows, as the bibliography or else the file gives them."""
    excerpts = (
        *(each for match in report.matches for each in (match.source, *match.others)),
        *(
            each
            for cited in report.citations
            for each in (cited.suggested_passage, *cited.passages[:1])
            if each
        ),
    )
    paths = {excerpt.path for excerpt in excerpts}
    return {path: titles[-1] for path in paths if (titles := links.titles(path))}


def distinct(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    return tuple(dict.fromkeys(problems))
