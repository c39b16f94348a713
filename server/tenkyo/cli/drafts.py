"""From the paths on the command line to drafts, each with its own settings."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from tenkyo import formats
from tenkyo.cli.index import overridden
from tenkyo.engine import Draft, open_draft
from tenkyo.problems import Problem, Refused, problem
from tenkyo.settings import find_settings

_NOT_WRITTEN = frozenset({"node_modules", "__pycache__", "site-packages"})


def open_drafts(arguments: Namespace, errors: list[Problem]) -> list[Draft]:
    """The drafts that could be opened, in order. Why the others could not is added to `errors`."""
    drafts: dict[Path, Draft] = {}
    for named in arguments.paths:
        files = _files(named, arguments.library, errors)
        for path, workspace in files:
            try:
                if path not in drafts:
                    settings = overridden(find_settings(path.parent, workspace), arguments)
                    drafts[path] = open_draft(path, formats.read(path), settings)
                    # Whoever names a thesis's main file means its chapters too.
                    files += ((chapter, workspace) for chapter in drafts[path].references.included)
            except Refused as refusal:
                errors.append(refusal.problem)
    cited = {path for draft in drafts.values() for path in draft.scope.linked}.difference(arguments.paths)
    parts = {path for draft in drafts.values() for path in draft.references.included}
    # A file of macros or a table has no prose, and nobody expects it to.
    bare = {path for path in parts & drafts.keys() if not drafts[path].document.blocks}.difference(
        arguments.paths
    )
    return [draft for path, draft in drafts.items() if path not in cited and path not in bare]


def _files(named: Path, library: Sequence[Path], errors: list[Problem]) -> list[tuple[Path, Path]]:
    """Each file, with the folder that stands for an editor's workspace."""
    if not named.is_dir():
        return [(named, Path.cwd())]
    known = len(errors)
    try:
        workspace = named if find_settings(named).library else Path.cwd()
    except Refused as refusal:
        errors.append(refusal.problem)
        return []
    found = [(path.resolve(), workspace) for path in _walk(named, library, errors)]
    if not found and len(errors) == known:
        errors.append(problem(named, "holds no drafts"))
    return found


def _walk(top: Path, library: Sequence[Path], errors: list[Problem]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        errors.append(problem(Path(error.filename), "could not be read: {cause}", cause=error.strerror))

    sources = set(library)
    for name, folders, files in os.walk(top, onerror=unreadable):
        folder = Path(name)
        try:
            sources.update(find_settings(folder).library)
        except Refused as refusal:
            errors.append(refusal.problem)
            folders.clear()
            continue
        folders[:] = [path.name for path in _listed(folder, folders, sources)]
        paths = [
            path for path in _listed(folder, files, sources) if path.suffix.lower() in formats.DRAFT_SUFFIXES
        ]
        # thesis.pdf beside thesis.tex is built from it, and would repeat its findings.
        typed = {path.stem for path in paths if not formats.is_extracted(path)}
        yield from (path for path in paths if not (formats.is_extracted(path) and path.stem in typed))


def _listed(folder: Path, names: list[str], sources: set[Path]) -> list[Path]:
    # Word keeps a lock file, ~$name.docx, beside an open document.
    paths = (folder / name for name in sorted(names) if not name.startswith((".", "~$")))
    return [path for path in paths if path.name not in _NOT_WRITTEN and path.resolve() not in sources]
