"""The one check that every front runs."""

from dataclasses import dataclass, field
from pathlib import Path

from tenkyo.findings import Finding, Match, Report
from tenkyo.formats.document import Document
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Scope
from tenkyo.problems import Checkpoint, keep_going
from tenkyo.settings import Settings


@dataclass(frozen=True, slots=True)
class Draft:
    path: Path | None
    """Resolved; None for an untitled buffer."""
    document: Document
    settings: Settings

    @property
    def scope(self) -> Scope:
        """The library to open for this draft. It is false when there is none."""
        return Scope(self.settings.library)


@dataclass(slots=True)
class Memo:
    """What one draft's checks remember, so that an edit costs about one paragraph. It never changes a result."""

    reuse: dict[object, object] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Comparison:
    distance: float
    """The first paper's distance between the whole texts."""
    findings: tuple[Finding, ...]


def open_draft(path: Path | None, document: Document, settings: Settings) -> Draft:
    """Gather what the draft refers to, or raise `Refused`."""
    return Draft(path, document, settings)


def _finding(match: Match) -> Finding:
    return Finding(f"reuse/{match.closeness}", "warning", match.span, match)
