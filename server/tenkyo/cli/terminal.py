"""Writing to a terminal. Text from files can't become an escape sequence or markup here."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import IO

from rich.console import Console
from rich.text import Text

from tenkyo.cli.status import Status
from tenkyo.problems import Problem
from tenkyo.report.places import Names
from tenkyo.wording import tr
from tenkyo.wording.messages import problem_message

# Controls, the marks that reorder a line, and the surrogates that stand for bad bytes in a file's name.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SPACING = re.compile("[\t-\r\x85\u2028\u2029]")

# A log gets a line of progress this often, and so none for quick work.
LOG_SECONDS = 5

Piece = str | tuple[str, str]
"""Text, or text and its style."""


class Terminal:
    def __init__(self, stream: IO[str]) -> None:
        self._console = _Console(file=stream, soft_wrap=True)
        self.colour = self._console.color_system is not None and not self._console.no_color

    def say(self, *pieces: Piece) -> None:
        """Write one line."""
        line = Text()
        for piece in pieces:
            text, style = (piece, "") if isinstance(piece, str) else piece
            line.append(_harmless(_SPACING.sub(" ", text)), style if self.colour else None)
        self._console.print(line)

    def not_checked(self, problems: Iterable[Problem], name: Names) -> None:
        if messages := dict.fromkeys(problem_message(each, name) for each in problems):
            self.say((tr("Not checked"), "bold yellow"))
            for message in messages:
                self.say("  ", message)
            self.say()


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # rich would exit with status 1, which means findings.
        raise BrokenPipeError


def print_exactly(content: str) -> None:
    """Give a pipe UTF-8 with line ends as they are, whatever the console's code page."""
    if sys.stdout.isatty():
        sys.stdout.write(_harmless(re.sub("\r\n?|\f", "\n", content)))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(content.encode(errors="replace"))


def finish(errors: Sequence[Problem], found: bool = False) -> Status:
    """Show the errors, and give the exit status."""
    terminal, name = Terminal(sys.stderr), Names()
    for error in errors:
        terminal.say((tr("error:"), "bold red"), " ", problem_message(error, name))
    return Status.ERROR if errors else Status.FINDINGS if found else Status.CLEAN


def _harmless(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Show on standard error what is being done, how many of its jobs are done, and of how many."""
    console = Console(stderr=True)
    if not console.is_interactive:
        yield _logger()
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None, visible=False)
        yield lambda title, done, total: bar.update(
            task, description=title, completed=done, total=total, visible=True
        )


def _logger() -> Callable[[str, int, int], None]:
    last = monotonic()

    def log(title: str, done: int, total: int) -> None:
        nonlocal last
        if monotonic() - last >= LOG_SECONDS:
            last = monotonic()
            print(f"{title} {done}/{total}", file=sys.stderr, flush=True)

    return log
