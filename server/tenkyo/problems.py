"""Why something could not be read or checked, as data that a front words in the user's language."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Problem:
    path: Path | None
    reason: str
    """An English template with `{name}` fields. It is also the key in the message catalogue."""
    facts: tuple[tuple[str, str], ...] = ()


def problem(path: Path | None, reason: str, **facts: object) -> Problem:
    """Write `reason` as a literal, so that the catalogue's extractor finds it."""
    return Problem(path, reason, tuple((name, str(value)) for name, value in facts.items()))


class Refused(Exception):
    """Input that can't be used."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


class Cancelled(Exception):
    """The result is no longer wanted."""


Checkpoint = Callable[[], None]
"""Called between small steps of long work. It raises `Cancelled` to end that work."""


def keep_going() -> None:
    """The checkpoint of work that is never cancelled."""
