"""`tenkyo index`, and the index's upkeep for other commands."""

import sys
from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from tenkyo.cli.status import Status
from tenkyo.cli.terminal import Terminal, progress
from tenkyo.library.indexing import open_library
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Scope
from tenkyo.problems import Problem, Refused, problem
from tenkyo.report.places import Names
from tenkyo.settings import Settings, find_settings
from tenkyo.wording import tr, tr_count


def run(arguments: Namespace) -> Status:
    settings = overridden(find_settings(Path.cwd()), arguments)
    scope = Scope(settings.library)
    if settings.bibliography:
        from tenkyo.engine import scope_of

        scope = scope_of(settings)
    if not scope:
        raise Refused(missing_library(scope, settings.root))
    library = update_index(scope)
    terminal = Terminal(sys.stdout)
    terminal.not_checked(library.skipped, Names())
    if not library.sources:
        raise Refused(missing_library(scope, settings.root))
    terminal.say(tr_count("{count} source is indexed.", "{count} sources are indexed.", len(library.sources)))
    return Status.CLEAN


def overridden(settings: Settings, arguments: Namespace) -> Settings:
    """The settings with what the flags set."""
    return replace(
        settings,
        library=tuple(arguments.library) or settings.library,
        bibliography=tuple(arguments.bib) or settings.bibliography,
    )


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
