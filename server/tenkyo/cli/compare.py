"""`tenkyo compare`: pairs of files."""

from argparse import Namespace
from collections.abc import Sequence
from functools import cache, partial
from itertools import groupby
from pathlib import Path

from tenkyo import formats
from tenkyo.cli.meaning import open_models
from tenkyo.cli.output import protect, write_report
from tenkyo.cli.printing import Printer
from tenkyo.cli.status import Status
from tenkyo.cli.terminal import finish, progress
from tenkyo.engine import compare
from tenkyo.formats.decoding import read_text
from tenkyo.formats.document import Document
from tenkyo.meaning.catalogue import Unavailable
from tenkyo.meaning.models import Models
from tenkyo.problems import Problem, Refused, problem
from tenkyo.report.html_format import comparisons_html
from tenkyo.report.json_format import comparisons_json
from tenkyo.report.places import Names
from tenkyo.report.results import Compared, Comparisons, distinct
from tenkyo.settings import find_settings
from tenkyo.wording import tr
from tenkyo.workers import run_jobs, workers_for

# Comparing this many pairs of essays takes about as long as starting workers.
WORTH_WORKERS_PAIRS = 50

Pair = tuple[Path, Path]


def run(arguments: Namespace) -> Status:
    errors: list[Problem] = []
    pairs = _read_pairs(arguments.pairs, errors) if arguments.pairs else [tuple(arguments.files)]
    protect(arguments.output, (arguments.pairs, *(path for pair in pairs for path in pair)))
    comparisons = _compare_all(pairs, errors, arguments.meaning)
    writers = {"json": comparisons_json, "html": comparisons_html}
    write_report(arguments, comparisons, Names(anonymous=arguments.anonymise), Printer.comparisons, writers)
    return finish(comparisons.errors, any(pair.findings for pair in comparisons.pairs))


def _read_pairs(file: Path, errors: list[Problem]) -> list[Pair]:
    """A list's pairs. Its paths count from the current folder, or else from the list's own."""
    here = Path.cwd()

    @cache
    def locate(name: str) -> Path:
        beside = not (here / name).exists() and (file.parent / name).exists()
        return ((file.parent if beside else here) / name).resolve()

    lines = [(number, line) for number, line in enumerate(read_text(file).splitlines(), 1) if line.strip()]
    if not lines:
        raise Refused(problem(file, "lists no pairs"))
    pairs = []
    for number, line in lines:
        # Excel and Windows's "Copy as path" put quotation marks around a path.
        match [cell.strip().strip('"') for cell in line.strip().split("\t")]:
            case [draft, source, *_] if draft and source:
                try:
                    pairs.append((locate(draft), locate(source)))
                except ValueError:
                    errors.append(
                        problem(file, "line {line} has a name that this system can't use", line=number)
                    )
            case _:
                errors.append(
                    problem(file, "line {line} needs two paths with a tab between them", line=number)
                )
    return pairs


def _compare_all(pairs: Sequence[Pair], errors: list[Problem], meaning: bool) -> Comparisons:
    # One job a draft, so that it is read and analysed once.
    jobs = [(draft, [source for _, source in run]) for draft, run in groupby(pairs, key=lambda pair: pair[0])]
    workers = workers_for(len(jobs), len(pairs) > WORTH_WORKERS_PAIRS and not meaning)
    compared: list[Compared] = []
    skipped: list[Problem] = []
    with progress() as show:
        work = partial(_compare, open_models(show) if meaning else None)
        for done, part in enumerate(run_jobs(work, jobs, workers), 1):
            show(tr("Comparing"), done, len(jobs))
            compared += part.pairs
            skipped += part.skipped
            errors += part.errors
    return Comparisons(tuple(compared), distinct(skipped), distinct(errors))


def _compare(models: Models | None, job: tuple[Path, list[Path]]) -> Comparisons:
    path, sources = job
    try:
        draft, settings = _read(path), find_settings(path.parent)
    except Refused as refusal:
        return Comparisons((), errors=(refusal.problem,))
    pairs, skipped, errors = [], list(draft.unread), []
    for source_path in sources:
        try:
            source = _read(source_path)
            try:
                comparison = compare(draft, source, source_path, settings, models)
            except Unavailable as failure:
                skipped.append(failure.problem)
                comparison = compare(draft, source, source_path, settings)
        except Refused as refusal:
            errors.append(refusal.problem)
        else:
            skipped += source.unread
            pairs.append(Compared(path, source_path, draft, comparison.distance, comparison.findings))
    return Comparisons(tuple(pairs), tuple(skipped), tuple(errors))


def _read(path: Path) -> Document:
    document = formats.read(path)
    if not document.blocks:
        raise Refused(problem(path, "has no prose to check"))
    return document
