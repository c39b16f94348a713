"""HTML reports on a draft, and on a folder of documents."""

from dataclasses import dataclass, replace
from pathlib import Path

from tenkyo.lsp.commands import done
from tenkyo.lsp.places import file_of
from tenkyo.lsp.session import Session
from tenkyo.problems import Refused, problem
from tenkyo.report import results
from tenkyo.report.places import Names
from tenkyo.wording import tr


@dataclass(frozen=True, slots=True)
class DraftReport:
    uri: str
    target: str


@dataclass(frozen=True, slots=True)
class FolderReport:
    folder: str
    target: str


def export_report(session: Session, wanted: DraftReport) -> dict[str, str]:
    """Of the text in the editor, saved or not."""
    from tenkyo.report.html_format import checks_html

    checked, target = session.finished(wanted.uri), file_of(wanted.target)
    draft, library = checked.draft, checked.library
    path = draft.path or draft.settings.root / tr("Untitled")
    if target == path or target in library.sources:
        raise Refused(problem(target, "is one of the files to check, and was not overwritten"))
    report = replace(checked.report, unchecked=checked.unchecked)
    result = results.Checked(path, draft.document, report, checked.library_size, checked.dismissed)
    titles = results.source_titles(report, checked.shelf.links)
    _write(target, checks_html(results.Checks((result,), titles=titles), Names(draft.settings.root)))
    return done(tr("Wrote {file}", file=target.name), target)


def compare_folder(session: Session, wanted: FolderReport) -> dict[str, str]:
    from tenkyo.cohort.examination import Course, examine
    from tenkyo.report.html_format import cohort_html
    from tenkyo.report.summaries import cohort_summary

    folder, target = file_of(wanted.folder), file_of(wanted.target)
    with session.editor.progress_bar(tr("Comparing the documents")) as bar:
        cohort = examine(folder, Course(output=target), lambda _, so_far, total: bar(so_far, total))
    _write(target, cohort_html(cohort, Names(folder)))
    sentences = [cohort_summary(cohort)]
    if cohort.skipped:
        sentences.append(tr("The report lists what could not be read."))
    return done(" ".join(sentences), target)


def _write(file: Path, page: str) -> None:
    try:
        file.write_bytes(page.encode(errors="replace"))
    except OSError as error:
        raise Refused(problem(file, "could not be written: {cause}", cause=error.strerror)) from error
