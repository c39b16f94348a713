"""Bytes to text."""

from pathlib import Path

import chardet

from tenkyo.problems import Refused, problem

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp", "iso-2022-jp", "cp1252")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Refused(problem(path, "could not be read: {cause}", cause=error.strerror)) from error


def read_text(path: Path) -> str:
    """The file's text, without its BOM and with its line ends as they are."""
    data = read_bytes(path)
    if not data:
        return ""
    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise Refused(problem(path, "is not a text file"))
    return data.decode(encoding, errors="replace")
