"""Which files make up a library."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from tenkyo.formats import SOURCE_SUFFIXES
from tenkyo.problems import Problem, Refused, problem

Stamp = tuple[int, int]
"""A file's size and time of change."""


@dataclass(frozen=True, slots=True)
class Scope:
    """What one index covers."""

    roots: tuple[Path, ...]
    """Folders or files."""
    linked: frozenset[Path] = frozenset()
    """Files outside the roots that bibliography entries point to."""
    bibliographies: tuple[Path, ...] = ()
    """The bibliographies that point to them."""

    def __bool__(self) -> bool:
        return bool(self.roots or self.linked)


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    stamp: Stamp
    title: str = ""
    authors: tuple[str, ...] = ()
    pages: tuple[int, ...] = ()
    problems: tuple[Problem, ...] = ()
    """Why the file, or a part of it, was not read."""
    passages: int = 0


def source_id(path: Path) -> int:
    return int.from_bytes(blake2b(os.fsencode(path), digest_size=7).digest())


def scan(scope: Scope) -> tuple[dict[Path, Stamp], list[Problem]]:
    """The library's files as they are now, and the folders that could not be listed."""
    stamps: dict[Path, Stamp] = {}
    problems: list[Problem] = []
    for root in scope.roots:
        if not root.exists():
            raise Refused(problem(root, "this library does not exist"))
    for root in (*scope.roots, *sorted(scope.linked)):
        for path in _files(root, problems):
            try:
                status = path.stat()
            except OSError as error:
                problems.append(problem(path, "could not be read: {cause}", cause=error.strerror))
            else:
                stamps[path] = (status.st_size, status.st_mtime_ns)
    return stamps, problems


def _files(root: Path, problems: list[Problem]) -> Iterator[Path]:
    if not root.is_dir():
        yield root
        return

    def unreadable(error: OSError) -> None:
        problems.append(problem(Path(error.filename), "could not be read: {cause}", cause=error.strerror))

    for folder, folders, names in os.walk(root, onerror=unreadable):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(folder, name) for name in names if not name.startswith((".", "~$")))
        yield from (path for path in paths if path.suffix.lower() in SOURCE_SUFFIXES)
