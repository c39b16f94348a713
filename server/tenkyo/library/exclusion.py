"""Which sources a draft is not compared with, and which are the writer's earlier work."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakKeyDictionary

from tenkyo.library.namesakes import made_from
from tenkyo.library.patterns import comparable, compile_patterns
from tenkyo.library.snapshot import Library
from tenkyo.problems import Problem
from tenkyo.settings import Settings

# An exported report quotes the draft and its sources.
_REPORT = re.compile(r"(?:/tenkyo[-_][^/]*|[-_.]tenkyo(?:[-_]report)?)\.html$")


@dataclass(frozen=True, slots=True)
class Exclusion:
    hidden: frozenset[Path]
    """Sources that the draft is not compared with."""
    namesakes: frozenset[Path]
    """Those of `hidden` that are hidden only for their name. That is a guess, so fronts should show it."""
    own: frozenset[Path]
    skipped: tuple[Problem, ...]
    """`Library.skipped`, without what is hidden anyway."""


@dataclass(slots=True)
class _Memo:
    paths: dict[str, list[str]]
    """Sources and skipped files by their `comparable` path, and by that of the file they link to."""
    exclusions: dict[tuple[Settings, tuple[Path, ...]], Exclusion] = field(default_factory=dict)


_memos: WeakKeyDictionary[Library, _Memo] = WeakKeyDictionary()


def exclusion(library: Library, settings: Settings, files: Sequence[Path]) -> Exclusion:
    """`files` are the real paths of the draft's main file and then its chapters; none for an untitled buffer.

    Asking again about the same snapshot costs one look-up, and gives the same object.
    """
    if library not in _memos:
        _memos[library] = _Memo(_paths(library))
    memo = _memos[library]
    key = (settings, tuple(files))
    if key not in memo.exclusions:
        memo.exclusions[key] = _exclusion(library, memo.paths, settings, files)
    return memo.exclusions[key]


def _paths(library: Library) -> dict[str, list[str]]:
    paths: dict[str, list[str]] = {}
    skipped = (str(problem.path) for problem in library.skipped if problem.path)
    for path in (*(source.name for source in library.sources.records), *skipped):
        for name in {path, library.links.get(path, path)}:
            paths.setdefault(comparable(name), []).append(path)
    return paths


def _exclusion(
    library: Library, paths: dict[str, list[str]], settings: Settings, files: Sequence[Path]
) -> Exclusion:
    def matching(patterns: tuple[str, ...]) -> set[str]:
        return set(filter(compile_patterns(settings.root, patterns).match, paths)) if patterns else set()

    def sources(names: set[str]) -> frozenset[Path]:
        return frozenset(Path(path) for name in names for path in paths.get(name, ()))

    certain = sources(
        matching(settings.exclude)
        | set(map(comparable, (*files, *settings.synonyms, *settings.bibliography)))
        | {name for name in paths if name.endswith(".html") and _REPORT.search(name)}
    )
    # A chapter is named for its subject, as a source on that subject may be.
    named = [made_from(comparable(file), paths, anywhere=file == files[0]) for file in files]
    hidden = certain | sources(set().union(*named))
    return Exclusion(
        hidden,
        frozenset(path for path in hidden - certain if path in library.sources),
        sources(matching(settings.own)) - hidden,
        tuple(problem for problem in library.skipped if problem.path not in hidden),
    )
