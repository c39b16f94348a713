"""What comparing a class returns. Nothing here says who drew on whom: the order in a pair is by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tenkyo.cohort.submissions import Submission
from tenkyo.findings import Match, Report
from tenkyo.problems import Problem
from tenkyo.spans import Span

Stage = Literal["reading", "indexing", "checking", "analysing", "aligning"]


@dataclass(frozen=True, slots=True)
class Shared:
    """A passage in one of a submission's files."""

    file: Path
    match: Match


@dataclass(frozen=True, slots=True)
class Pair:
    a: Submission
    b: Submission
    distance: float
    likeness: float
    outlier: bool
    passages: tuple[Shared, ...] = ()
    """In `a`, each matched to one of `b`'s files."""

    def spans(self, file: Path) -> list[Span]:
        """Where the passages are in a file of either submission."""
        ours = [shared.match.span for shared in self.passages if shared.file == file]
        return ours + [
            shared.match.source.span for shared in self.passages if shared.match.source.path == file
        ]


@dataclass(frozen=True, slots=True)
class Credit:
    """One place in a library's source that several submissions draw on."""

    source: Path
    uses: tuple[tuple[Submission, Shared], ...]


@dataclass(frozen=True, slots=True)
class Distribution:
    counts: tuple[int, ...]
    """How many pairs have a distance in each of these equal steps from 0 to 2."""
    median: float
    usual_likeness: float
    """How alike a typical submission and its third-closest partner are."""
    likeness_limit: float
    distance_limit: float
    """A pair is an outlier above the first limit, or below the second."""


@dataclass(frozen=True, slots=True)
class Cohort:
    folder: Path
    submissions: tuple[Submission, ...]
    distribution: Distribution
    pairs: tuple[Pair, ...]
    """The outliers and then the next few, closest first."""
    groups: tuple[tuple[Submission, ...], ...]
    """Submissions that outliers connect."""
    credits: tuple[Credit, ...]
    reports: Mapping[Path, Report]
    """Each file's check against the library, when there is one."""
    library_size: int
    skipped: tuple[Problem, ...]

    @property
    def outliers(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.outlier]

    def group_number(self, pair: Pair) -> int | None:
        """An outlier's group, counting from 1."""
        return next((n for n, group in enumerate(self.groups, 1) if pair.outlier and pair.a in group), None)
