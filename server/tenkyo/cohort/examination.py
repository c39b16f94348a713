"""Comparing the documents in a folder. Nothing in a submission can steer this: no settings are read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from tenkyo import formats
from tenkyo.batch import check_each
from tenkyo.cohort import evidence, outliers
from tenkyo.cohort.judging import Judged, judge
from tenkyo.cohort.profiles import Profile, own_writing, profile_of, template_runs
from tenkyo.cohort.results import Cohort, Pair, Stage
from tenkyo.cohort.submissions import Submission, crashed, entries, read_submission
from tenkyo.engine import open_draft, scope_of
from tenkyo.findings import Report
from tenkyo.formats.document import Document
from tenkyo.language.background import Keys
from tenkyo.library.indexing import open_library
from tenkyo.problems import Checkpoint, Problem, Refused, keep_going, problem
from tenkyo.settings import Settings
from tenkyo.spans import Span
from tenkyo.workers import run_jobs, workers_for

Progress = Callable[[Stage, int, int], None]
"""Told the stage, how many of its jobs are done, and of how many."""
Item = TypeVar("Item")

# Memory and time grow with the square of a class's size.
MOST_SUBMISSIONS = 10_000
# So that a reader sees where the ordinary pairs begin.
ORDINARY_PAIRS_LISTED = 5
# Beyond this many outliers, passages are found only where a submission has none yet. Nobody reads more.
PAIRS_WITH_PASSAGES = 100
# Each of these takes about as long as starting workers.
WORTH_WORKERS_EXTRACTED = 20
WORTH_WORKERS_FILES = 1000
WORTH_WORKERS_CHARACTERS = 500_000
WORTH_WORKERS_PAIRS = 60


@dataclass(frozen=True, slots=True)
class Course:
    """What the teacher gives beside the folder. The paths are resolved."""

    templates: tuple[Path, ...] = ()
    library: tuple[Path, ...] = ()
    bibliography: tuple[Path, ...] = ()
    output: Path | None = None
    """Where the report will go."""


@dataclass(frozen=True, slots=True)
class _Watch:
    progress: Progress | None
    checkpoint: Checkpoint

    def over(self, stage: Stage, results: Iterable[Item], total: int) -> Iterator[Item]:
        for done, result in enumerate(results, 1):
            self.show(stage, done, total)
            yield result

    def show(self, stage: Stage, done: int, total: int) -> None:
        self.checkpoint()
        if self.progress:
            self.progress(stage, done, total)


def examine(
    folder: Path, course: Course, progress: Progress | None = None, checkpoint: Checkpoint = keep_going
) -> Cohort:
    """Compare every pair of submissions, or raise `Refused` or `Cancelled`."""
    folder, watch = folder.resolve(), _Watch(progress, checkpoint)
    skipped: list[Problem] = []
    templates = [document for path in course.templates for document in _template(path)]
    submissions = _read(folder, course, watch, skipped)
    reports, library_size = _check(submissions, folder, course, watch, skipped)

    jobs = [(each, {file: _credited(reports, file) for file in each.documents}) for each in submissions]
    size = sum(len(document.text) for each in submissions for document in each.documents.values())
    workers = workers_for(len(jobs), size > WORTH_WORKERS_CHARACTERS)
    analysed = run_jobs(partial(_analyse, template_runs(templates)), jobs, workers)
    own, profiles = zip(*watch.over("analysing", analysed, len(jobs)), strict=True)
    skipped += [
        problem(submission.path, "has no text of its own to compare, beyond the template and known sources")
        for submission, profile in zip(submissions, profiles, strict=True)
        if not profile.terms
    ]

    template = profile_of(templates)
    distribution, judged = judge(profiles, template, checkpoint)
    if distribution.usual_likeness > outliers.BASE:
        skipped.append(
            problem(
                None, "Most submissions share text, which can hide copying. Name any handout with --template"
            )
        )
    found = [pair for pair in judged if pair.outlier]
    shown = list(_worth_passages(found))
    pair_jobs = [(own[pair.couple[0]], own[pair.couple[1]], pair.links) for pair in shown]
    workers = workers_for(len(shown), len(shown) > WORTH_WORKERS_PAIRS)
    aligned = watch.over("aligning", run_jobs(evidence.shared_passages, pair_jobs, workers), len(shown))
    passages = dict(zip((pair.couple for pair in shown), aligned, strict=True))
    pairs = [
        Pair(
            submissions[pair.couple[0]],
            submissions[pair.couple[1]],
            pair.distance,
            pair.likeness,
            pair.outlier,
            passages.get(pair.couple, ()),
        )
        for pair in judged[: len(found) + ORDINARY_PAIRS_LISTED]
    ]
    groups = outliers.groups(pair.couple for pair in found)
    return Cohort(
        folder,
        tuple(submissions),
        distribution,
        tuple(pairs),
        tuple(tuple(submissions[member] for member in group) for group in groups),
        evidence.credits(submissions, reports),
        reports,
        library_size,
        tuple(dict.fromkeys(skipped)),
    )


def _template(path: Path) -> Iterable[Document]:
    """A template that is partly unread would make the whole class look alike, so that is refused."""
    template, problems = read_submission(path)
    if problems or not template:
        raise Refused(problems[0])
    return template.documents.values()


def _read(folder: Path, course: Course, watch: _Watch, skipped: list[Problem]) -> list[Submission]:
    others = (*course.templates, *course.library, *course.bibliography)
    paths = entries(folder, frozenset(others))
    if len(paths) > MOST_SUBMISSIONS:
        raise Refused(problem(folder, "holds more than {limit} submissions", limit=MOST_SUBMISSIONS))
    slow = sum(path.is_dir() or formats.is_extracted(path) for path in paths)
    workers = workers_for(len(paths), slow > WORTH_WORKERS_EXTRACTED or len(paths) > WORTH_WORKERS_FILES)
    # Extraction runs native code on whatever a file holds, so it never happens in this process.
    readings = run_jobs(read_submission, paths, max(workers, min(slow, 1)), crashed)
    submissions: list[Submission] = []
    for submission, problems in watch.over("reading", readings, len(paths)):
        submissions += filter(None, [submission])
        skipped += [each for each in problems if each.path != course.output]
        if submission and course.output in submission.documents:
            raise Refused(problem(course.output, "is one of the files to check, and was not overwritten"))
    if len(submissions) < 2:
        raise TooFew(problem(folder, "holds fewer than two submissions that can be read"), skipped)
    return submissions


class TooFew(Refused):
    """There is no pair to compare. `skipped` may say why."""

    def __init__(self, problem: Problem, skipped: Sequence[Problem]) -> None:
        super().__init__(problem)
        self.skipped = skipped


def _check(
    submissions: Sequence[Submission], folder: Path, course: Course, watch: _Watch, skipped: list[Problem]
) -> tuple[dict[Path, Report], int]:
    """Each file's report, and the number of sources."""
    if not (course.library or course.bibliography):
        return {}, 0
    settings = Settings(folder, course.library, course.bibliography)
    scope = scope_of(settings)
    library = open_library(scope, partial(watch.show, "indexing"), watch.checkpoint)
    if course.library and not library.sources:
        raise Refused(problem(course.library[0], "holds no source to compare with, so reuse was not checked"))
    skipped += library.skipped
    files = [(each.path, file, document) for each in submissions for file, document in each.documents.items()]
    drafts = [open_draft(file, document, settings, within) for within, file, document in files]
    # With no files of its own, a draft can't hide a source by taking its name.
    jobs = [
        (replace(each, references=replace(each.references, chapters=())), scope, library) for each in drafts
    ]
    reports = {}
    for (_, file, _), outcome in zip(files, watch.over("checking", check_each(jobs), len(jobs)), strict=True):
        problems = [outcome] if isinstance(outcome, Problem) else outcome.unchecked
        skipped += [replace(each, path=each.path or file) for each in problems]
        if isinstance(outcome, Report):
            reports[file] = outcome
    return reports, len(library.sources)


def _credited(reports: Mapping[Path, Report], file: Path) -> list[Span]:
    return [match.span for match in reports[file].matches] if file in reports else []


def _analyse(
    template: Keys, job: tuple[Submission, Mapping[Path, Sequence[Span]]]
) -> tuple[Submission, Profile]:
    submission, credited = job
    documents = {
        file: own_writing(each, template, credited[file]) for file, each in submission.documents.items()
    }
    own = Submission(submission.path, documents)
    return own, profile_of(documents.values())


def _worth_passages(found: Sequence[Judged]) -> Iterator[Judged]:
    seen: set[int] = set()
    for rank, pair in enumerate(found):
        if rank < PAIRS_WITH_PASSAGES or not seen.issuperset(pair.couple):
            seen.update(pair.couple)
            yield pair
