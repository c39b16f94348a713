"""Bytes to text."""

from pathlib import Path
from stat import S_ISREG

from tenkyo.problems import Refused, problem

_MEGABYTE = 1_000_000
LARGEST_TEXT_FILE = 50 * _MEGABYTE
"""Ten times the longest novels, and more than a bibliography of 20,000 works with abstracts."""

_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp932",
    "euc-jp",
    "iso-2022-jp",
    "cp1252",
)


def read_bytes(path: Path, limit: int = LARGEST_TEXT_FILE) -> bytes:
    try:
        status = path.stat()
        # Reading a pipe or a device may never end.
        if not S_ISREG(status.st_mode):
            raise Refused(problem(path, "is not a file"))
        if status.st_size > limit:
            raise Refused(problem(path, "is larger than {limit} MB", limit=limit // _MEGABYTE))
        return path.read_bytes()
    except OSError as error:
        raise Refused(problem(path, "could not be read: {cause}", cause=error.strerror)) from error


def encoding_of(path: Path, data: bytes) -> str:
    import chardet

    # By default chardet answers Windows-1252 when nothing fits, and a damaged file would be read as garbage.
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding=None
    )
    if found["encoding"] is None:
        raise Refused(problem(path, "is not a text file, or its encoding is damaged"))
    return found["encoding"]


def decode(path: Path, data: bytes) -> str:
    """The text, without its BOM and with its line ends as they are."""
    return data.decode(encoding_of(path, data), errors="replace")


def read_text(path: Path) -> str:
    return decode(path, read_bytes(path))
