"""Bibliography files, with the texts that their entries point to. Each is read again only when it changes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from tenkyo.formats import SOURCE_SUFFIXES, bibliographies
from tenkyo.formats.decoding import read_text
from tenkyo.formats.entry import Entry
from tenkyo.formats.stamps import Stamp, locate, stamp
from tenkyo.problems import Problem, Refused, problem

# Attachments that come or go are noticed by their folders' stamps, on every keystroke. Zotero has a folder
# for each item, so only this many are looked at, from the top.
_MOST_FOLDERS = 100
# A web snapshot is a worse copy than any other attachment.
_RANK = {".pdf": 0, ".html": 2, ".htm": 2}


@dataclass(frozen=True, slots=True, eq=False)
class Bibliography:
    path: Path
    entries: Mapping[str, Entry]
    problems: tuple[Problem, ...]
    readable: bool = True
    text: str = ""
    folders: tuple[Path, ...] = ()
    """Where attachments are, or would be."""


def load(path: Path, within: Path | None = None) -> Bibliography:
    """The same object as last time, for as long as nothing has changed."""
    parsed = _parse(path, stamp(path), within)
    return _with_files(parsed, within, tuple(map(stamp, parsed.folders))) if parsed.folders else parsed


@lru_cache(maxsize=32)
def _parse(path: Path, state: Stamp, within: Path | None) -> Bibliography:
    if state is None:
        return Bibliography(path, {}, (problem(path, "this bibliography does not exist"),), readable=False)
    try:
        text = read_text(path)
        entries, problems = bibliographies.parse(path, text)
    except Refused as refusal:
        return Bibliography(path, {}, (refusal.problem,), readable=False)
    parents = {(path.parent / name).parent for entry in entries for name in _texts(entry)}
    ordered = sorted(parents | {folder.parent for folder in parents}, key=lambda at: (len(at.parts), at))
    folders = (locate(folder, ".", within) for folder in ordered[:_MOST_FOLDERS])
    by_key = {entry.key: entry for entry in reversed(entries)}
    return Bibliography(
        path, dict(reversed(by_key.items())), tuple(problems), text=text, folders=tuple(filter(None, folders))
    )


@lru_cache(maxsize=32)
def _with_files(parsed: Bibliography, within: Path | None, _: tuple[Stamp, ...]) -> Bibliography:
    def files(entry: Entry) -> tuple[Path, ...]:
        paths = dict.fromkeys(locate(parsed.path.parent, name, within) for name in _texts(entry))
        return best_first([path for path in paths if path and stamp(path) and path.is_file()])

    return replace(
        parsed, entries={key: replace(each, files=files(each)) for key, each in parsed.entries.items()}
    )


def _texts(entry: Entry) -> list[str]:
    return [name for name in entry.attachments if name[name.rfind(".") :].lower() in SOURCE_SUFFIXES]


def best_first(copies: list[Path]) -> tuple[Path, ...]:
    return tuple(sorted(copies, key=lambda path: _RANK.get(path.suffix.lower(), 1)))
