"""Telling cheaply whether a file changed, and where a path that a file names may lead."""

import os
from pathlib import Path

Stamp = tuple[int, int] | None
"""A file's size and time of change, or `None` if there is no such file."""


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


def locate(folder: Path, name: str, within: Path | None) -> Path | None:
    """The real path that `name` gives from `folder`, which need not exist. `None` if it leaves `within`."""
    try:
        path = folder / (Path(name).expanduser() if name.startswith("~/") else name)
        # The spelling is checked first, since merely resolving a network path contacts its host.
        if within and not Path(os.path.normpath(path)).is_relative_to(within):
            return None
        path = path.resolve()
    except (OSError, ValueError, RuntimeError):
        return None
    return None if within and not path.is_relative_to(within) else path
