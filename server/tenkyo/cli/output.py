"""Where a report goes, and in which format."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from tenkyo.cli.printing import Printer
from tenkyo.cli.terminal import Terminal, harmless
from tenkyo.problems import Problem, Refused, problem
from tenkyo.report.places import Names
from tenkyo.wording import tr
from tenkyo.wording.messages import problem_message


def chosen_format(arguments: Namespace) -> str:
    suffix = arguments.output.suffix.lower().lstrip(".") if arguments.output else ""
    return str(arguments.format or (suffix if suffix in arguments.formats else "text"))


def print_report(file: Path | None, name: Names, write: Callable[[Printer], None]) -> None:
    if file:
        text = io.StringIO()
        write(Printer(Terminal(text), name))
        deliver(file, text.getvalue())
    else:
        write(Printer(Terminal(sys.stdout), name))


def deliver(file: Path | None, content: str) -> None:
    """Write UTF-8 with line ends as they are, whatever the console's code page."""
    data = content.encode(errors="replace")
    if file:
        try:
            file.write_bytes(data)
        except OSError as error:
            raise Refused(problem(file, "could not be written: {cause}", cause=error.strerror)) from error
        Terminal(sys.stderr).say(tr("Wrote {file}", file=file))
    elif sys.stdout.isatty():
        sys.stdout.write(harmless(content.replace("\r\n", "\n").replace("\f", "\n")))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)


def protect(file: Path | None, inputs: Iterable[Path]) -> None:
    """Refuse to write a report over something that it is about."""
    if file and file.resolve() in inputs:
        raise Refused(problem(file, "is one of the files to check, and was not overwritten"))


def complain(errors: Iterable[Problem]) -> None:
    terminal, name = Terminal(sys.stderr), Names()
    for error in errors:
        terminal.say((tr("error:"), "bold red"), " ", problem_message(error, name))
