"""Errors that nobody expected. They are logged by kind and place, since a message may quote the draft."""

import sys
import traceback

from tenkyo.problems import Problem, Refused, problem


def log(error: BaseException) -> None:
    frames = "".join(traceback.format_tb(error.__traceback__))
    print(f"{type(error).__name__}\n{frames}", file=sys.stderr, flush=True)


def as_problem(error: Exception) -> Problem:
    """What to tell the writer about work that `error` ended."""
    if isinstance(error, Refused):
        return error.problem
    log(error)
    return problem(
        None, "Tenkyo met an internal error ({kind}). Its log says where.", kind=type(error).__name__
    )
