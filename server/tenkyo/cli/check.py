"""`tenkyo check`: drafts, each against its own library."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from tenkyo.batch import check_each, check_each_with
from tenkyo.citations.references import link
from tenkyo.cli.drafts import open_drafts
from tenkyo.cli.index import missing_library, update_index
from tenkyo.cli.meaning import open_models
from tenkyo.cli.output import protect, write_report
from tenkyo.cli.printing import Printer
from tenkyo.cli.status import Status
from tenkyo.cli.terminal import finish, progress
from tenkyo.dismissals import Sifted, sift
from tenkyo.engine import Draft
from tenkyo.findings import Report
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Scope
from tenkyo.problems import Problem, Refused, problem
from tenkyo.report.html_format import checks_html
from tenkyo.report.json_format import checks_json
from tenkyo.report.places import Names
from tenkyo.report.results import Checked, Checks, distinct, source_titles
from tenkyo.report.sarif_format import checks_sarif
from tenkyo.wording import tr


def run(arguments: Namespace) -> Status:
    errors: list[Problem] = []
    checks = _check_all(
        open_drafts(arguments, errors), errors, not arguments.no_dismissals, arguments.meaning
    )
    protect(
        arguments.output,
        (*arguments.paths, *arguments.bib, *(each.path for each in checks.drafts), *checks.titles),
    )
    writers = {"json": checks_json, "html": checks_html, "sarif": checks_sarif}
    write_report(arguments, checks, Names(anonymous=arguments.anonymise), Printer.checks, writers)
    return finish(checks.errors, any(checked.report.findings for checked in checks.drafts))


def _check_all(drafts: Sequence[Draft], errors: list[Problem], dismissals: bool, meaning: bool) -> Checks:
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
    titles = {
        path: source.title for library in libraries.values() for path, source in library.sources.items()
    }
    with progress() as show:
        outcomes = check_each_with(open_models(show), jobs) if meaning else check_each(jobs)
        for done, ((draft, scope, library), outcome) in enumerate(zip(jobs, outcomes, strict=True), 1):
            show(tr("Checking"), done, len(jobs))
            if isinstance(outcome, Problem):
                errors.append(outcome)
                continue
            checked.append(_checked(draft, library, outcome, dismissals))
            titles |= source_titles(outcome, link(draft.references, library))
            if not checked[-1].library_size:
                errors.append(missing_library(scope, draft.settings.root))
    return Checks(
        tuple(checked),
        distinct(each for draft, _, library in jobs for each in draft.exclusion(library).skipped),
        distinct(errors),
        titles,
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
    empty = (
        []
        if draft.document.blocks or draft.references.included
        else [problem(draft.path, "has no prose to check")]
    )
    unchecked = distinct((*report.unchecked, *empty, *sifted.problems, *namesakes))
    return Checked(
        draft.path,
        draft.document,
        replace(report, findings=sifted.kept, unchecked=unchecked),
        len(library.sources) - sum(path in library.sources for path in excluded.hidden),
        sifted.dismissed,
    )
