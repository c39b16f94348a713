"""Exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    CLEAN = 0
    FINDINGS = 1
    ERROR = 2
    # What a shell reports for a process that SIGINT or SIGPIPE ended.
    INTERRUPTED = 130
    BROKEN_PIPE = 141
