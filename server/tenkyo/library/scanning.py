"""Which files make up a library at this moment."""

# Paths are strings here, since pathlib would take most of the time of a scan.
# ruff: noqa: PTH116, PTH118

import os
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from tenkyo.cache import cache_folder
from tenkyo.formats import SOURCE_SUFFIXES
from tenkyo.library.sources import Scope, Stamp, stamp_of
from tenkyo.problems import Checkpoint, Problem, Refused, problem

# A writer would take these for sources. Pictures, data and a program's side files are passed over.
_UNREAD_SUFFIXES = frozenset(
    """.7z .adoc .azw .azw3 .chm .djvu .dot .dotx .dvi .eml .fb2 .gdoc .gz .hwp .ipynb .jtd .key .lzh .mht
    .mhtml .mobi .odp .odt .one .org .oxps .pages .pps .ppsx .ppt .pptx .ps .rar .rst .rtf .rtfd .tar .text
    .tgz .webarchive .wpd .wps .xdw .xls .xlsx .xps .xz .zip""".split()  # noqa: SIM905
)
_TOOL_FOLDERS = frozenset({"__MACOSX", "__pycache__", "node_modules"})


@dataclass(slots=True)
class Scan:
    stamps: dict[str, Stamp] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    """The real path of each file that is reached through a link."""
    problems: list[Problem] = field(default_factory=list)
    away: set[str] = field(default_factory=set)
    """Files and folders that can't be reached now, but may come back as they were."""


def scan(scope: Scope, checkpoint: Checkpoint) -> Scan:
    """List every file once, however many links lead to it. Raises `Refused` if no root can be reached."""
    walk = _Walk(checkpoint, seen={str(cache_folder())})
    roots = sorted(set(map(str, scope.roots)))
    for name in (*roots, *sorted(map(str, scope.linked))):
        walk.visit(name, os.path.realpath(name), named=True)
    # Links come last, so that a file goes by its own name wherever it has one.
    while walk.links:
        walk.follow(*walk.links.popleft())
    found = walk.found
    if roots and not found.stamps and found.away.issuperset(roots):
        raise Refused(next(each for each in found.problems if str(each.path) in roots))
    for root in roots:
        inside = os.path.join(root, "")
        names = (*found.stamps, *found.links.values(), *(str(each.path) for each in found.problems))
        if not any(name == root or name.startswith(inside) for name in names):
            # This is also how the place of an unmounted drive looks.
            walk.unreachable(root, problem(Path(root), "has no sources in it"))
    return found


@dataclass(slots=True)
class _Walk:
    checkpoint: Checkpoint
    seen: set[str]
    """Real paths."""
    found: Scan = field(default_factory=Scan)
    links: deque[tuple[str, str]] = field(default_factory=deque)
    """Links still to follow, each with the real folder that it is in."""

    def unreachable(self, name: str, reason: Problem) -> None:
        self.found.away.add(name)
        self.found.problems.append(reason)

    def failed(self, name: str, error: OSError) -> None:
        path = Path(name)
        if not isinstance(error, FileNotFoundError):
            self.unreachable(name, problem(path, "could not be read: {cause}", cause=error.strerror))
        elif path.is_symlink():
            self.unreachable(name, problem(path, "is a link to something that does not exist"))
        else:
            self.unreachable(name, problem(path, "does not exist, or is on a drive that is not connected"))

    def follow(self, name: str, real_folder: str) -> None:
        real = os.path.realpath(name)
        if Path(real_folder).is_relative_to(real):
            self.found.problems.append(problem(Path(name), "is a link to a folder that holds it"))
        else:
            self.visit(name, real, named=False)

    def visit(self, name: str, real: str, *, named: bool) -> None:
        """`named` says that the writer asked for this very path."""
        try:
            status = os.stat(name)
        except OSError as error:
            self.failed(name, error)
            return
        if S_ISDIR(status.st_mode):
            folders = [(name, real)]
            while folders:
                folders += self.list_folder(*folders.pop())
        elif self.is_source(name, named=named):
            self.add(name, real, status)

    def list_folder(self, folder: str, real: str) -> list[tuple[str, str]]:
        """Add the folder's files, and return its folders."""
        self.checkpoint()
        if real in self.seen:
            return []
        self.seen.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            self.failed(folder, error)
            return []
        folders = []
        for entry in entries:
            name = entry.path
            try:
                if entry.name.startswith((".", "~$")) or entry.name in _TOOL_FOLDERS:
                    self.pass_over(folder, entry.name)
                elif entry.is_symlink():
                    self.links.append((name, real))
                elif entry.is_dir():
                    # A Windows junction is a folder to `scandir`, and leads elsewhere all the same.
                    folders.append((name, os.path.realpath(name)))
                elif self.is_source(name, named=False):
                    self.add(name, name if folder == real else f"{real}{os.sep}{entry.name}", entry.stat())
            except OSError as error:
                self.failed(name, error)
        return folders

    def pass_over(self, folder: str, name: str) -> None:
        if name.endswith(".icloud"):
            path = Path(folder, name[1:].removesuffix(".icloud"))
            if path.suffix.lower() in SOURCE_SUFFIXES:
                self.unreachable(
                    str(path), problem(path, "is in iCloud and not on this computer: download it")
                )

    def is_source(self, name: str, *, named: bool) -> bool:
        suffix = name[name.rfind(".") :].lower()
        if suffix in SOURCE_SUFFIXES:
            return True
        if (named or suffix in _UNREAD_SUFFIXES) and name not in self.seen:
            self.seen.add(name)
            self.found.problems.append(
                problem(
                    Path(name), "is a kind of file that Tenkyo does not read: save it as PDF, Word or text"
                )
            )
        return False

    def add(self, name: str, real: str, status: os.stat_result) -> None:
        if real in self.seen:
            return
        self.seen.add(real)
        if not S_ISREG(status.st_mode):
            self.found.problems.append(problem(Path(name), "is not a file"))
            return
        self.found.stamps[name] = stamp_of(status)
        if real != name:
            self.found.links[name] = real
