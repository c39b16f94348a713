"""Checking drafts, each against its own library."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tenkyo.batch import check_each
from tenkyo.cli.terminal import progress
from tenkyo.dismissals import Sifted, sift
from tenkyo.engine import Draft
from tenkyo.findings import Report
from tenkyo.library.indexing import open_library
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Scope
from tenkyo.problems import Problem, Refused, problem
from tenkyo.report.results import Checked, Checks, distinct, gaps
from tenkyo.wording import tr


def update_index(scope: Scope) -> Library:
    with progress() as show:
        return open_library(scope, partial(show, tr("Indexing")))


def missing_library(scope: Scope, project: Path) -> Problem:
    """Why there is no source to compare with."""
    if scope:
        root = scope.roots[0] if scope.roots else project
        return problem(root, "holds no source to compare with, so reuse was not checked")
    return problem(
        project,
        "has no library, so reuse was not checked. Put sources in references/, or use --library",
    )


def check_drafts(drafts: Sequence[Draft], errors: list[Problem], dismissals: bool) -> Checks:
    libraries: dict[Scope, Library] = {}
    scopes = [draft.scope for draft in drafts]
    for scope in dict.fromkeys(scopes):
        try:
            libraries[scope] = update_index(scope)
        except Refused as refusal:
            errors.append(refusal.problem)
    jobs = [
        (draft, scope, libraries[scope])
        for draft, scope in zip(drafts, scopes, strict=True)
        if scope in libraries
    ]
    checked: list[Checked] = []
    with progress() as show:
        for done, ((draft, scope, library), outcome) in enumerate(
            zip(jobs, check_each(jobs), strict=True), 1
        ):
            show(tr("Checking"), done, len(jobs))
            if isinstance(outcome, Problem):
                errors.append(outcome)
                continue
            checked.append(_checked(draft, library, outcome, dismissals))
            if not checked[-1].library_size:
                errors.append(missing_library(scope, draft.settings.root))
    return Checks(
        tuple(checked),
        distinct(each for draft, _, library in jobs for each in draft.exclusion(library).skipped),
        distinct(errors),
        {path: source.title for library in libraries.values() for path, source in library.sources.items()},
    )


def _checked(draft: Draft, library: Library, report: Report, dismissals: bool) -> Checked:
    assert draft.path
    sifted = Sifted(report.findings, (), ())
    if dismissals:
        sifted = sift(report.findings, draft.path, draft.document, draft.settings)
    excluded = draft.exclusion(library)
    namesakes = [
        problem(path, "was left out, because its name suggests a copy of the draft")
        for path in sorted(excluded.namesakes)
    ]
    unchecked = distinct((*report.unchecked, *gaps(draft.path, draft.document), *sifted.problems, *namesakes))
    return Checked(
        draft.path,
        draft.document,
        replace(report, findings=sifted.kept, unchecked=unchecked),
        len(library.sources) - sum(path in library.sources for path in excluded.hidden),
        sifted.dismissed,
    )
