"""The project's file of dismissals."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Literal

from tenkyo.problems import Refused, problem
from tenkyo.settings.files import editing, read_table

FILE_NAME = "tenkyo-dismissals.toml"
VERSION = 1
CODE = re.compile(r"(?:reuse|citation)(?:/[a-z-]+)?")

Kind = Literal["finding", "source", "template"]


@dataclass(frozen=True, slots=True)
class Dismissal:
    """An empty field stands for any value. Paths are spelt as in the file."""

    kind: Kind
    draft: str = ""
    code: str = ""
    """A finding's code, or the part before its slash."""
    source: str = ""
    key: str = ""
    text: str = ""


_REQUIRED: dict[Kind, str] = {"finding": "text", "source": "source", "template": "text"}
_FIELDS = {field.name for field in fields(Dismissal)} - {"kind"} | {"note"}


def read_dismissals(root: Path) -> tuple[Dismissal, ...]:
    """The dismissals of the project in `root`, or `Refused`."""
    file = root / FILE_NAME
    return tuple(_dismissals(file, read_table(file))) if file.exists() else ()


def _dismissals(file: Path, table: dict[str, Any]) -> Iterator[Dismissal]:
    version = table.get("version", None if table else VERSION)
    if isinstance(version, int) and version > VERSION:
        raise Refused(problem(file, "was written by a newer Tenkyo: update this one"))
    if version != VERSION:
        raise Refused(problem(file, "must start with the line: version = {version}", version=VERSION))
    _refuse_unknown(file, table.keys() - {"version", *_REQUIRED})
    for kind in _REQUIRED:
        entries = table.get(kind, [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise Refused(problem(file, "must start each {kind} with the line: [[{kind}]]", kind=kind))
        yield from (_dismissal(file, kind, entry) for entry in entries)


def _dismissal(file: Path, kind: Kind, entry: dict[str, Any]) -> Dismissal:
    _refuse_unknown(file, entry.keys() - _FIELDS)
    required = _REQUIRED[kind]
    for name in (required, *entry):
        if not isinstance(entry.get(name), str) or (name == required and not entry[name].strip()):
            raise Refused(
                problem(file, "has a [[{kind}]] that needs {key} in quotation marks", kind=kind, key=name)
            )
    if not CODE.fullmatch(entry.get("code", "reuse")):
        raise Refused(problem(file, "has an unknown code: {code}", code=entry["code"]))
    return Dismissal(kind, **{name: value for name, value in entry.items() if name != "note"})


def _refuse_unknown(file: Path, keys: set[str]) -> None:
    if keys:
        raise Refused(problem(file, "has an unknown key: {key}", key=min(keys)))


def add_dismissal(root: Path, dismissal: Dismissal) -> Path:
    """Add to the file and return it. Raises `Refused`, and changes nothing, if it is broken."""
    import tomlkit

    file = root / FILE_NAME
    entry = {name: value for name, value in asdict(dismissal).items() if value and name != "kind"}
    # An entry that could not be read back would break the file.
    _dismissal(file, dismissal.kind, entry)
    with editing(file) as document:
        if dismissal not in list(_dismissals(file, document.unwrap())):
            if "version" not in document:
                document.add(
                    tomlkit.comment("What Tenkyo no longer reports. Delete an entry to see it again.")
                )
                document["version"] = VERSION
            table = tomlkit.item(entry)
            table.trivia.indent = "\n"
            document.setdefault(dismissal.kind, tomlkit.aot()).append(table)
    return file
