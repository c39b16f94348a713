"""What a report calls each file, and where in a source a passage is."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count
from pathlib import Path

from tenkyo import formats
from tenkyo.findings import Excerpt
from tenkyo.formats.decoding import read_text
from tenkyo.positions import LineIndex, Position
from tenkyo.problems import Refused
from tenkyo.wording import tr

# Findings come by draft, and one draft has few sources.
_SOURCES_KEPT = 32


class Names:
    """A file's path from `folder` or else the current one, or a number where names are hidden."""

    def __init__(self, folder: Path | None = None, anonymous: bool = False) -> None:
        self.anonymous = anonymous
        self._folders = [each.resolve() for each in (folder, Path.cwd()) if each]
        self._names: dict[Path, str] = {}
        self._numbers = count(1)
        self._files_in: dict[Path, int] = {}

    def __call__(self, path: Path) -> str:
        if path not in self._names:
            self._names[path] = self._new_name(path)
        return self._names[path]

    def number_submissions(self, paths: Iterable[Path]) -> None:
        """Where names are hidden, number a class in order, and each student's files under that number."""
        for number, path in enumerate(paths if self.anonymous else (), 1):
            self._names[path] = tr("Submission {number}", number=number)
            self._files_in[path] = 0

    def _new_name(self, path: Path) -> str:
        if submission := next((parent for parent in path.parents if parent in self._files_in), None):
            self._files_in[submission] += 1
            return f"{self._names[submission]}/{self._files_in[submission]}"
        if self.anonymous:
            return tr("Document {number}", number=next(self._numbers))
        folder = next((each for each in self._folders if each in path.parents), None)
        return (path.relative_to(folder) if folder else path).as_posix()


def source_locator() -> Callable[[Excerpt], Position | None]:
    """Finds a passage's line and column, in a source that has lines and can still be read."""

    @lru_cache(_SOURCES_KEPT)
    def lines(path: Path) -> LineIndex | None:
        try:
            return None if formats.is_extracted(path) else LineIndex(read_text(path))
        except Refused:
            return None

    def locate(excerpt: Excerpt) -> Position | None:
        index = lines(excerpt.path)
        return index.position(excerpt.span.start) if index else None

    return locate
