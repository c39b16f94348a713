"""A folder with one file or one subfolder for each student."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from tenkyo import formats
from tenkyo.formats.decoding import read_bytes
from tenkyo.formats.document import Document
from tenkyo.problems import Problem, Refused, problem

# What systems leave in folders. Any other file that is not read is listed, whatever its name.
_LITTER = frozenset({".ds_store", "thumbs.db", "desktop.ini", "__macosx", ".git", ".vscode", ".obsidian"})
_LITTER_PREFIXES = ("~$", "._", ".~lock.")
# Figures, bibliographies and LaTeX's working files, which come with a report and hold none of its prose.
_ACCESSORIES = frozenset({
    ".eps", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".bbl", ".bib", ".bst", ".cls", ".csl", ".sty",
    ".aux", ".blg", ".fdb_latexmk", ".fls", ".log", ".out", ".toc",
})  # fmt: skip
# An earlier report, saved in the folder, quotes the submissions.
_REPORT_MARK = b'<meta name="generator" content="Tenkyo">'
_REPORT_HEAD_BYTES = 1024


@dataclass(frozen=True, slots=True, eq=False)
class Submission:
    path: Path
    """The student's file or subfolder."""
    documents: Mapping[Path, Document]


def entries(folder: Path, others: frozenset[Path]) -> list[Path]:
    """One path for each student, or `Refused`. `others` are the teacher's own files and folders."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise Refused(problem(folder, "could not be read: {cause}", cause=error.strerror)) from error
    return [path for path in paths if path not in others and not _is_litter(path.name)]


def read_submission(path: Path) -> tuple[Submission | None, list[Problem]]:
    """The submission, if any of it can be read, and what can't."""
    documents: dict[Path, Document] = {}
    problems: list[Problem] = []
    for file in _files(path, problems):
        try:
            document = _read(file, path)
        except Refused as refusal:
            problems.append(refusal.problem)
            continue
        except Exception as error:
            # One student's file must not cost the whole class.
            kind = type(error).__name__
            problems.append(problem(file, "could not be read, through a fault in Tenkyo ({kind})", kind=kind))
            continue
        problems += document.unread
        if document.blocks:
            documents[file] = document
        elif file == path:
            problems.append(problem(file, "has no prose to check"))
    if not documents and not problems:
        problems.append(problem(path, "has no prose to check"))
    return Submission(path, documents) if documents else None, problems


def crashed(path: Path) -> tuple[Submission | None, list[Problem]]:
    """What stands for `read_submission`'s result when it kills its process."""
    return None, [problem(path, "crashed the program that reads it, and may be damaged")]


def _read(file: Path, submission: Path) -> Document:
    # The class's folder is resolved, so a submission that is itself a link leads outside too.
    if not Path(os.path.realpath(file)).is_relative_to(submission):
        raise Refused(problem(file, "is a link that leads outside the submission"))
    if file.suffix.lower() not in formats.SOURCE_SUFFIXES or not file.is_file():
        raise Refused(problem(file, "is not a kind of file that can be read"))
    if file.suffix.lower() == ".html" and _REPORT_MARK in read_bytes(file)[:_REPORT_HEAD_BYTES]:
        raise Refused(problem(file, "is a report that Tenkyo wrote"))
    return formats.read(file)


def _files(path: Path, problems: list[Problem]) -> Iterator[Path]:
    if path.is_symlink() or not path.is_dir():
        yield path
        return

    def unreadable(error: OSError) -> None:
        problems.append(problem(Path(error.filename), "could not be read: {cause}", cause=error.strerror))

    for folder, folders, names in os.walk(path, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        links = [name for name in folders if Path(folder, name).is_symlink()]
        files = (Path(folder, name) for name in sorted(names + links) if not _is_litter(name))
        yield from (file for file in files if file.suffix.lower() not in _ACCESSORIES)


def _is_litter(name: str) -> bool:
    return name.lower() in _LITTER or name.startswith(_LITTER_PREFIXES)
