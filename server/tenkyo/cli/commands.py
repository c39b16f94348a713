"""What each command does."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from tenkyo import formats
from tenkyo.cli.checking import check_drafts, missing_library, update_index
from tenkyo.cli.comparing import compare_pairs, read_pairs
from tenkyo.cli.drafts import Overrides, open_drafts
from tenkyo.cli.output import chosen_format, complain, deliver, print_report, protect
from tenkyo.cli.printing import Printer
from tenkyo.cli.status import Status
from tenkyo.cli.terminal import Terminal, progress
from tenkyo.cohort.examination import Course, TooFew, examine
from tenkyo.engine import open_draft
from tenkyo.problems import Problem, Refused
from tenkyo.report.csv_format import cohort_csv
from tenkyo.report.html_format import checks_html, cohort_html, comparisons_html
from tenkyo.report.json_format import checks_json, cohort_json, comparisons_json
from tenkyo.report.places import Names
from tenkyo.report.sarif_format import checks_sarif
from tenkyo.report.summaries import stage_label
from tenkyo.settings import find_settings
from tenkyo.wording import tr_count


def run_command(arguments: Namespace) -> Status:
    commands = {"check": _check, "index": _index, "compare": _compare, "cohort": _cohort, "text": _text}
    try:
        return commands[arguments.command](arguments)
    except TooFew as refusal:
        return _finish([*refusal.skipped, refusal.problem])
    except Refused as refusal:
        return _finish([refusal.problem])


def _check(arguments: Namespace) -> Status:
    errors: list[Problem] = []
    drafts = open_drafts(_resolved(arguments.paths), _overrides(arguments), errors)
    checks = check_drafts(drafts, errors, not arguments.no_dismissals)
    protect(arguments.output, (*(checked.path for checked in checks.drafts), *checks.titles))
    name = Names(anonymous=arguments.anonymise)
    match chosen_format(arguments):
        case "json":
            deliver(arguments.output, checks_json(checks, name))
        case "html":
            deliver(arguments.output, checks_html(checks, name))
        case "sarif":
            deliver(arguments.output, checks_sarif(checks, name))
        case _:
            print_report(arguments.output, name, lambda printer: printer.checks(checks))
    return _finish(checks.errors, any(checked.report.findings for checked in checks.drafts))


def _compare(arguments: Namespace) -> Status:
    errors: list[Problem] = []
    if arguments.pairs:
        pairs = read_pairs(arguments.pairs.resolve(), errors)
    else:
        draft, source = _resolved(arguments.files)
        pairs = [(draft, source)]
    protect(arguments.output, (path for pair in pairs for path in pair))
    comparisons = compare_pairs(pairs, errors)
    name = Names(anonymous=arguments.anonymise)
    match chosen_format(arguments):
        case "json":
            deliver(arguments.output, comparisons_json(comparisons, name))
        case "html":
            deliver(arguments.output, comparisons_html(comparisons, name))
        case _:
            print_report(arguments.output, name, lambda printer: printer.comparisons(comparisons))
    return _finish(comparisons.errors, any(pair.findings for pair in comparisons.pairs))


def _cohort(arguments: Namespace) -> Status:
    (folder,) = _resolved([arguments.folder])
    output = arguments.output and arguments.output.resolve()
    course = Course(
        _resolved(arguments.template), _resolved(arguments.library), _resolved(arguments.bib), output
    )
    protect(output, course.templates)
    with progress() as show:
        cohort = examine(folder, course, lambda stage, done, total: show(stage_label(stage), done, total))
    name = Names(folder, arguments.anonymise)
    name.number_submissions(submission.path for submission in cohort.submissions)
    match chosen_format(arguments):
        case "json":
            deliver(arguments.output, cohort_json(cohort, name))
        case "html":
            deliver(arguments.output, cohort_html(cohort, name))
        case "csv":
            deliver(arguments.output, cohort_csv(cohort, name))
        case _:
            print_report(arguments.output, name, lambda printer: printer.cohort(cohort))
    return _finish([], bool(cohort.outliers) or any(report.findings for report in cohort.reports.values()))


def _index(arguments: Namespace) -> Status:
    settings = _overrides(arguments).on(find_settings(Path.cwd()))
    # An empty draft has the library that the settings alone give, with the files that --bib points to.
    scope = open_draft(None, formats.parse("", ".txt"), settings).scope
    if not scope:
        raise Refused(missing_library(scope, settings.root))
    library = update_index(scope)
    printer = Printer(Terminal(sys.stdout), Names())
    printer.not_checked(library.skipped)
    if not library.sources:
        raise Refused(missing_library(scope, settings.root))
    printer.say(tr_count("{count} source is indexed.", "{count} sources are indexed.", len(library.sources)))
    return Status.CLEAN


def _text(arguments: Namespace) -> Status:
    document = formats.read(arguments.file.resolve())
    deliver(None, document.text)
    Printer(Terminal(sys.stderr), Names()).not_checked(document.unread)
    return Status.CLEAN


def _resolved(paths: Iterable[Path]) -> tuple[Path, ...]:
    # Windows shells leave ~ to the program.
    return tuple(path.expanduser().resolve() for path in paths)


def _overrides(arguments: Namespace) -> Overrides:
    return Overrides(_resolved(arguments.library), _resolved(arguments.bib))


def _finish(errors: Iterable[Problem], found: bool = False) -> Status:
    if errors := list(errors):
        complain(errors)
        return Status.ERROR
    return Status.FINDINGS if found else Status.CLEAN
