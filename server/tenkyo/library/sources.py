"""What a library is made of."""

import os
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from tenkyo.problems import Problem

Stamp = tuple[int, ...]
"""A file's size, its time of change, and that of its status, which copying with old dates can't keep."""


@dataclass(frozen=True, slots=True)
class Scope:
    """What one index covers. The paths are real and absolute."""

    roots: tuple[Path, ...]
    """Folders or files."""
    linked: frozenset[Path] = frozenset()
    """Files outside the roots that bibliography entries point to."""
    bibliographies: tuple[Path, ...] = ()
    """The bibliographies that point to them."""

    def __bool__(self) -> bool:
        return bool(self.roots or self.linked)


class Source(NamedTuple):
    name: str
    """The whole path. Making a `Path` for each of many thousand files would take longer than finding them."""
    stamp: Stamp
    title: str = ""
    authors: tuple[str, ...] = ()
    pages: tuple[int, ...] = ()
    problems: tuple[Problem, ...] = ()
    """Why the file, or a part of it, was not read."""
    passages: int = 0
    extracted_bytes: int = 0
    """The size of the text that the cache holds for it."""
    doi: str = ""

    @property
    def path(self) -> Path:
        return Path(self.name)


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def source_id(path: Path | str) -> int:
    return int.from_bytes(blake2b(os.fsencode(path), digest_size=7).digest())
