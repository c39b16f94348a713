"""Checking many drafts at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tenkyo.engine import Draft, check
from tenkyo.findings import Report
from tenkyo.library.indexing import open_library
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Scope
from tenkyo.meaning.catalogue import Unavailable
from tenkyo.meaning.models import Models
from tenkyo.problems import Problem, Refused
from tenkyo.workers import run_jobs, workers_for

# Checking this much prose takes about as long as starting workers.
WORTH_WORKERS_CHARACTERS = 100_000


def check_each(jobs: Sequence[tuple[Draft, Scope, Library]]) -> Iterator[Report | Problem]:
    """Each draft's report, or why there is none. The library is the scope's."""
    size = sum(len(block.masked) for draft, _, _ in jobs for block in draft.document.blocks)
    if workers := workers_for(len(jobs), size > WORTH_WORKERS_CHARACTERS):
        return run_jobs(_check_in_worker, [(draft, scope) for draft, scope, _ in jobs], workers)
    return (_check(draft, library) for draft, _, library in jobs)


def check_each_with(
    models: Models, jobs: Sequence[tuple[Draft, Scope, Library]]
) -> Iterator[Report | Problem]:
    """`check_each` with the models, which use every core. If they fail, the words alone are checked."""
    for done, (draft, _, library) in enumerate(jobs):
        try:
            yield _check(draft, library, models)
        except Unavailable as failure:
            for report in check_each(jobs[done:]):
                if isinstance(report, Report):
                    report = replace(report, unchecked=(failure.problem, *report.unchecked))
                yield report
            return


def _check(draft: Draft, library: Library, models: Models | None = None) -> Report | Problem:
    try:
        return check(draft, library, models=models)
    except Unavailable:
        raise
    except Refused as refusal:
        return refusal.problem


# A snapshot can't be sent to a worker, so each opens its own.
_opened: dict[Scope, Library] = {}


def _check_in_worker(job: tuple[Draft, Scope]) -> Report | Problem:
    draft, scope = job
    try:
        if scope not in _opened:
            _opened[scope] = open_library(scope)
    except Refused as refusal:
        return refusal.problem
    return _check(draft, _opened[scope])
