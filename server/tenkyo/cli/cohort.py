"""`tenkyo cohort`: a class's documents."""

from argparse import Namespace

from tenkyo.cli.output import protect, write_report
from tenkyo.cli.printing import Printer
from tenkyo.cli.status import Status
from tenkyo.cli.terminal import finish, progress
from tenkyo.cohort.examination import Course, TooFew, examine
from tenkyo.report.csv_format import cohort_csv
from tenkyo.report.html_format import cohort_html
from tenkyo.report.json_format import cohort_json
from tenkyo.report.places import Names
from tenkyo.report.summaries import stage_label


def run(arguments: Namespace) -> Status:
    course = Course(
        tuple(arguments.template), tuple(arguments.library), tuple(arguments.bib), arguments.output
    )
    protect(course.output, (*course.templates, *course.library, *course.bibliography))
    try:
        with progress() as show:
            cohort = examine(
                arguments.folder, course, lambda stage, done, total: show(stage_label(stage), done, total)
            )
    except TooFew as refusal:
        return finish([*refusal.skipped, refusal.problem])
    name = Names(cohort.folder, arguments.anonymise)
    name.number_submissions(submission.path for submission in cohort.submissions)
    writers = {"json": cohort_json, "html": cohort_html, "csv": cohort_csv}
    write_report(arguments, cohort, name, Printer.cohort, writers)
    return finish([], bool(cohort.outliers) or any(report.findings for report in cohort.reports.values()))
