"""`tenkyo.toml`, found upward from a draft."""

import os
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, get_args

from tenkyo.problems import Problem, Refused, problem
from tenkyo.settings.files import read_table

FILE_NAME = "tenkyo.toml"
DEFAULT_LIBRARIES = ("references", "文献")

Sensitivity = Literal["low", "normal", "high"]

_PATH_KEYS = ("library", "bibliography", "synonyms")
_PATTERN_KEYS = ("own", "exclude")
_KEYS = (*_PATH_KEYS, *_PATTERN_KEYS, "sensitivity")


@dataclass(frozen=True, slots=True)
class Settings:
    root: Path
    """The project's folder. `own` and `exclude` are relative to it; the paths are absolute."""
    library: tuple[Path, ...] = ()
    bibliography: tuple[Path, ...] = ()
    synonyms: tuple[Path, ...] = ()
    own: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    sensitivity: Sensitivity = "normal"


def find_settings(folder: Path, workspace: Path | None = None) -> Settings:
    """The settings for drafts in `folder`, or `Refused`."""
    folder = locate(folder, ".")
    for root in (folder, *folder.parents):
        # Unlike pathlib's, these tests take a folder that can't be entered for an empty one.
        if os.path.lexists(root / FILE_NAME):
            return read_settings(root)
        if os.path.lexists(misnamed := root / f"{FILE_NAME}.txt"):
            raise Refused(problem(misnamed, "is not read under this name: remove the .txt at its end"))
    for root in (folder, locate(workspace or folder, ".")):
        if library := default_library(root):
            return Settings(root, library)
    return Settings(folder)


def default_library(root: Path) -> tuple[Path, ...]:
    # A link to a drive that is away still names the library, which is then reported as missing.
    return tuple(
        locate(root, name)
        for name in DEFAULT_LIBRARIES
        if os.path.lexists(root / name) and not os.path.isfile(root / name)  # noqa: PTH113
    )


def locate(root: Path, name: str) -> Path:
    """The real path that a project's file means by `name`."""
    # pathlib's methods raise for an unknown ~user and for a loop of links.
    try:
        return Path(os.path.realpath(root / os.path.expanduser(name)))  # noqa: PTH111
    except ValueError:
        # No file can have this name.
        return root / name


def spell(root: Path, path: Path) -> str:
    """How a project's file names `path`: relative where it can be, so that the project can be shared."""
    for base in (root, *root.parents[:-1][:1]):
        if path.is_relative_to(base):
            return Path(os.path.relpath(path, root)).as_posix()
    return path.as_posix()


def read_settings(root: Path) -> Settings:
    file = root / FILE_NAME
    values: dict[str, Any] = {"library": default_library(root)}
    for key, value in read_table(file).items():
        if key in _PATH_KEYS:
            values[key] = tuple(dict.fromkeys(locate(root, name) for name in _paths(file, key, value)))
        elif key in _PATTERN_KEYS:
            values[key] = _paths(file, key, value)
        elif key != "sensitivity":
            raise Refused(_unknown(file, key, value))
        elif (level := str(value).strip().lower()) in get_args(Sensitivity):
            values[key] = level
        else:
            raise Refused(problem(file, 'sensitivity must be "low", "normal" or "high"'))
    return Settings(root, **values)


def _unknown(file: Path, key: str, value: object) -> Problem:
    if isinstance(value, dict):
        return problem(file, "has a section [{key}]: remove that line, as settings have no sections", key=key)
    if close := get_close_matches(key.lower(), _KEYS, 1):
        return problem(file, "has an unknown setting {key}: did you mean {known}?", key=key, known=close[0])
    return problem(
        file, "has an unknown setting {key}: the settings are {known}", key=key, known=", ".join(_KEYS)
    )


def _paths(file: Path, key: str, value: object) -> tuple[str, ...]:
    items: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) and item.strip() for item in items):
        raise Refused(problem(file, "{key} must be a list of paths in quotation marks", key=key))
    # "papers\new" is valid TOML, with a line break in it.
    if any(min(item) < " " for item in items):
        raise Refused(problem(file, "has a backslash in a path under {key}: write / in its place", key=key))
    try:
        os.fsencode("".join(items))
    except UnicodeEncodeError as error:
        raise Refused(problem(file, "has a path under {key} that needs a UTF-8 locale", key=key)) from error
    return tuple(item.strip().replace("\\", "/") for item in items)
