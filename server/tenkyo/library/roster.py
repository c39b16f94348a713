"""A library's sources by their paths."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from os.path import normcase
from pathlib import Path

from tenkyo.library.sources import Source, source_id


class Roster(Mapping[Path, Source]):
    """In the order of their names. A `Path` is slow to make, so a file gets one only when it is asked for."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.records = sorted(sources)
        self._by_name = {normcase(source.name): source for source in self.records}
        self._paths: dict[str, Path] = {}

    def __getitem__(self, path: Path) -> Source:
        return self._by_name[normcase(str(path))]

    def __iter__(self) -> Iterator[Path]:
        return (self._path(source.name) for source in self.records)

    def __len__(self) -> int:
        return len(self.records)

    def path_of(self, number: int) -> Path:
        """That of the source with this `source_id`."""
        return self._path(self._names[number])

    @cached_property
    def _names(self) -> dict[int, str]:
        return {source_id(source.name): source.name for source in self.records}

    def _path(self, name: str) -> Path:
        return self._paths.get(name) or self._paths.setdefault(name, Path(name))
