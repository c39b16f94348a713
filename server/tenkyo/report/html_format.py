"""Results as one HTML file, with no script, that works offline and prints well."""

from collections.abc import Mapping
from datetime import date
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from tenkyo.cohort.results import Cohort, Pair
from tenkyo.cohort.submissions import Submission
from tenkyo.findings import Report
from tenkyo.report import marking, summaries
from tenkyo.report.draft_view import Tag, paragraphs, source_style, view_of
from tenkyo.report.histogram import histogram
from tenkyo.report.places import Names
from tenkyo.report.results import Checked, Checks, Comparisons, cohort_checks, distinct, evidence
from tenkyo.report.shares import pair_shares
from tenkyo.wording import labels, language, messages, tr, tr_count

if TYPE_CHECKING:
    from jinja2 import Environment

# Whole texts make the file large. Later pairs show their passages only.
PAIRS_IN_FULL = 30


def checks_html(checks: Checks, name: Names) -> str:
    views = [view_of(checked, f"d{number}") for number, checked in enumerate(checks.drafts)]
    unchecked = (
        *checks.errors,
        *checks.skipped,
        *(p for each in checks.drafts for p in each.report.unchecked),
    )
    return _render("drafts.html", name, checks.titles, views=views, pairs=(), unchecked=distinct(unchecked))


def comparisons_html(comparisons: Comparisons, name: Names) -> str:
    views = []
    for number, pair in enumerate(comparisons.pairs):
        matches = tuple(finding.match for finding in pair.findings if finding.match)
        views.append(
            view_of(Checked(pair.draft, pair.document, Report(pair.findings, (), matches), 1), f"d{number}")
        )
    unchecked = (*comparisons.errors, *comparisons.skipped)
    return _render("drafts.html", name, {}, views=views, pairs=comparisons.pairs, unchecked=unchecked)


def cohort_html(cohort: Cohort, name: Names) -> str:
    return _render(
        "cohort.html",
        name,
        {},
        cohort=cohort,
        chart=histogram(cohort),
        checks=cohort_checks(cohort),
        unchecked=cohort.skipped,
        pairs_in_full=PAIRS_IN_FULL,
    )


def _render(template: str, name: Names, titles: Mapping[Path, str], **facts: object) -> str:
    page = _environment().get_template(template)
    shown_titles = {} if name.anonymous else titles
    return page.render(name=name, titles=shown_titles, language=language(), today=date.today(), **facts)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = _percent
    environment.globals |= {
        "version": version("tenkyo"),
        "tr": tr,
        "tr_count": tr_count,
        "labels": labels,
        "messages": messages,
        "marking": marking,
        "summaries": summaries,
        "evidence": evidence,
        "pair_shares": pair_shares,
        "source_style": source_style,
        "marked_files": _marked_files,
    }
    return environment


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _marked_files(pair: Pair, submission: Submission) -> dict[Path, object]:
    tag = Tag("", source_style(1))
    return {
        path: list(paragraphs(document, [(span, tag) for span in pair.spans(path)]))
        for path, document in submission.documents.items()
    }
