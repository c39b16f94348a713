"""`tenkyo.toml`, found upward from a draft."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from tenkyo.formats.decoding import read_text
from tenkyo.problems import Refused, problem

FILE_NAME = "tenkyo.toml"
DEFAULT_LIBRARIES = ("references", "文献")

Sensitivity = Literal["low", "normal", "high"]

_PATH_KEYS = ("library", "bibliography", "synonyms")
_PATTERN_KEYS = ("own", "exclude")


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
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        if (root / FILE_NAME).is_file():
            return _read(root / FILE_NAME)
    for root in (folder, workspace.resolve() if workspace else folder):
        if library := _default_library(root):
            return Settings(root, library)
    return Settings(folder)


def _default_library(root: Path) -> tuple[Path, ...]:
    return tuple((root / name).resolve() for name in DEFAULT_LIBRARIES if (root / name).is_dir())


def _read(file: Path) -> Settings:
    try:
        table = tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise Refused(problem(file, "is not valid TOML: {cause}", cause=error)) from error
    values: dict[str, Any] = {"library": _default_library(file.parent)}
    for key, value in table.items():
        if key in _PATH_KEYS:
            names = _strings(file, key, value)
            values[key] = tuple((file.parent / Path(name).expanduser()).resolve() for name in names)
        elif key in _PATTERN_KEYS:
            values[key] = _strings(file, key, value)
        elif key != "sensitivity":
            raise Refused(problem(file, "has an unknown setting: {key}", key=key))
        elif value in get_args(Sensitivity):
            values[key] = value
        else:
            raise Refused(problem(file, 'sensitivity must be "low", "normal" or "high"'))
    return Settings(file.parent, **values)


def _strings(file: Path, key: str, value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise Refused(problem(file, "{key} must be a list of paths in quotation marks", key=key))
    return tuple(items)
