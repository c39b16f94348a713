"""The command line. Each command has a module, which is imported only when it is chosen."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from tenkyo.cli.arguments import parse_arguments
from tenkyo.cli.status import Status


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        # A Windows pipe is in the system's code page, which lacks some characters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error):
            # Python flushes standard output again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            status = Status.BROKEN_PIPE
        else:
            # Python's own status for a crash is 1, which here means findings.
            sys.excepthook(*sys.exc_info())
            status = Status.ERROR
    sys.exit(status)


def run(words: Sequence[str]) -> Status:
    arguments = parse_arguments(words)
    from tenkyo.workers import collect_garbage_seldom

    collect_garbage_seldom()
    if arguments.command == "serve":
        from tenkyo.lsp import serve

        serve()
        return Status.CLEAN
    from tenkyo.cli.terminal import finish
    from tenkyo.problems import Refused

    try:
        return Status(import_module(f"{__name__}.{arguments.command}").run(arguments))
    except Refused as refusal:
        return finish([refusal.problem])


def _is_closed_pipe(error: Exception) -> bool:
    # Windows reports a write to a closed pipe as an invalid argument.
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (invalid and sys.platform == "win32")
