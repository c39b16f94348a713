"""Where a report goes, and in which format."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from tenkyo.cli.printing import Printer
from tenkyo.cli.terminal import Terminal, print_exactly
from tenkyo.problems import Refused, problem
from tenkyo.report.places import Names
from tenkyo.wording import tr

Results = TypeVar("Results")


def write_report(
    arguments: Namespace,
    results: Results,
    name: Names,
    as_text: Callable[[Printer, Results], None],
    writers: Mapping[str, Callable[[Results, Names], str]],
) -> None:
    file: Path | None = arguments.output
    writer = writers.get(arguments.format)
    if writer and file:
        _save(file, writer(results, name))
    elif writer:
        print_exactly(writer(results, name))
    elif file:
        text = io.StringIO()
        as_text(Printer(Terminal(text), name), results)
        _save(file, text.getvalue())
    else:
        as_text(Printer(Terminal(sys.stdout), name), results)


def protect(file: Path | None, inputs: Iterable[Path]) -> None:
    """Refuse to write a report over something that it is about."""
    if file and file in inputs:
        raise Refused(problem(file, "is one of the files to check, and was not overwritten"))


def _save(file: Path, content: str) -> None:
    try:
        file.write_bytes(content.encode(errors="replace"))
    except OSError as error:
        raise Refused(problem(file, "could not be written: {cause}", cause=error.strerror)) from error
    Terminal(sys.stderr).say(tr("Wrote {file}", file=Names()(file)))
