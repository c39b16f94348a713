"""Running the engine over many drafts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tenkyo.cli.terminal import progress
from tenkyo.engine import Draft, check
from tenkyo.library.indexing import open_library
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Scope
from tenkyo.problems import Problem, Refused, problem
from tenkyo.report.results import Checked, Checks, distinct, gaps
from tenkyo.wording import tr
from tenkyo.workers import run_jobs

# Checking this much prose takes about as long as starting workers.
WORTH_WORKERS_CHARACTERS = 150_000


def update_index(scope: Scope) -> Library:
    with progress(tr("Indexing")) as show:
        return open_library(scope, show)


def no_library(folder: Path) -> Problem:
    return problem(
        folder,
        "has no library, so nothing was compared. Put sources in a folder named references, or use --library",
    )


def empty_library(root: Path) -> Problem:
    return problem(root, "holds no source that could be read, so nothing was compared")


def check_drafts(drafts: Sequence[Draft], errors: list[Problem]) -> Checks:
    libraries: dict[Scope, Library] = {}
    for scope in dict.fromkeys(draft.scope for draft in drafts):
        try:
            libraries[scope] = update_index(scope)
        except Refused as refusal:
            errors.append(refusal.problem)
    drafts = [draft for draft in drafts if draft.scope in libraries]
    size = sum(len(block.masked) for draft in drafts for block in draft.document.blocks)
    checked: list[Checked] = []
    with progress(tr("Checking")) as show, _sharing(libraries):
        outcomes = run_jobs(_check, drafts, size > WORTH_WORKERS_CHARACTERS)
        for done, (draft, outcome) in enumerate(zip(drafts, outcomes, strict=True), 1):
            show(done, len(drafts))
            if isinstance(outcome, Problem):
                errors.append(outcome)
                continue
            checked.append(outcome)
            if not draft.scope:
                errors.append(no_library(draft.settings.root))
            elif not outcome.library_size:
                errors.append(empty_library(next(iter(draft.scope.roots), draft.settings.root)))
    return Checks(
        tuple(checked),
        distinct(each for library in libraries.values() for each in library.skipped),
        distinct(errors),
        {path: source.title for library in libraries.values() for path, source in library.sources.items()},
    )


_opened: dict[Scope, Library] = {}


@contextmanager
def _sharing(libraries: dict[Scope, Library]) -> Iterator[None]:
    """A snapshot can't be sent to a worker, which opens its own. This process needn't."""
    _opened.update(libraries)
    try:
        yield
    finally:
        _opened.clear()


def _check(draft: Draft) -> Checked | Problem:
    assert draft.path
    try:
        if draft.scope not in _opened:
            _opened[draft.scope] = open_library(draft.scope)
        library = _opened[draft.scope]
        report = check(draft, library)
    except Refused as refusal:
        return refusal.problem
    report = replace(report, unchecked=distinct((*report.unchecked, *gaps(draft.path, draft.document))))
    return Checked(draft.path, draft.document, report, len(library.sources) - (draft.path in library.sources))
