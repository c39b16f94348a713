"""Reading and changing the TOML files that a writer also edits by hand."""

import codecs
import os
import re
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tenkyo.formats.decoding import decode, encoding_of, read_bytes
from tenkyo.problems import Problem, Refused, problem

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

# Before Python 3.14, the place of an error is only in its message.
_PLACE = re.compile(r"at line (\d+), column (\d+)")
_STRING_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")
_CURLY_QUOTE = re.compile("[“”‘’＂＇「」]")
_FULL_WIDTH = re.compile("[　＝［］，、＃]")
_INVISIBLE = re.compile("[\xa0\u2000-\u200f\u202a-\u202f\u2060\ufeff]")
_LONE_BACKSLASH = re.compile(r'"[^"\\]*\\')
_BARE_VALUE = re.compile(r"=[\s\[]*[^\s\[\],]")


def read_table(file: Path) -> dict[str, Any]:
    """The file's content, or `Refused` with the cause and its fix."""
    text = _text(file)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Refused(_diagnose(file, text, error)) from error
    except RecursionError as error:
        raise Refused(problem(file, "is nested too deeply")) from error


def _text(file: Path) -> str:
    data = read_bytes(file)
    # With only a word or two to go by, Shift_JIS can pass for this, and a path would be misread.
    if not data.isascii() and codecs.lookup(encoding_of(file, data)).name == "cp1252":
        raise Refused(problem(file, "is in an encoding that is not clear: save it as UTF-8"))
    return re.sub("\r\n?", "\n", decode(file, data))


def _diagnose(file: Path, text: str, error: tomllib.TOMLDecodeError) -> Problem:
    place = _PLACE.search(str(error))
    lines = text.split("\n")
    number = int(place[1]) if place else text.rstrip().count("\n") + 1
    line = lines[number - 1]
    syntax = _STRING_OR_COMMENT.sub("", line)
    if mark := _CURLY_QUOTE.search(syntax):
        return problem(
            file, 'has {mark} on line {line}: write a plain " in its place', mark=mark[0], line=number
        )
    if mark := _FULL_WIDTH.search(syntax):
        return problem(
            file, 'has a full-width "{mark}" on line {line}: type it in half width', mark=mark[0], line=number
        )
    if _INVISIBLE.search(syntax):
        return problem(file, "has an invisible character on line {line}: type that line again", line=number)
    if line.startswith("```"):
        return problem(file, "has ``` on line {line}: remove that line", line=number)
    if _LONE_BACKSLASH.search(line):
        return problem(file, "has a backslash on line {line}: write / in its place", line=number)
    if "Invalid value" in str(error) and _BARE_VALUE.search(syntax):
        return problem(
            file, 'has a value without quotation marks on line {line}: put " around it', line=number
        )
    return problem(file, "is not valid TOML: {cause}", cause=error)


@contextmanager
def editing(file: Path) -> Iterator["TOMLDocument"]:
    """Change a file, or make it, keeping its comments, layout and line ends. A broken one is left alone.

    The file is replaced in one step. It is written as UTF-8, the only encoding that TOML allows.
    """
    import tomlkit

    from tenkyo.cache import cache_folder, locked

    file = Path(os.path.realpath(file))
    try:
        with locked(cache_folder() / "editing"):
            before = file.read_bytes() if file.exists() else b""
            if before:
                read_table(file)
            document = tomlkit.parse(_text(file) if before else "")
            yield document
            text = document.as_string().replace("\n", "\r\n" if b"\r" in before else "\n")
            _replace(
                file, text.encode("utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8", "replace")
            )
    except OSError as error:
        raise Refused(problem(file, "could not be written: {cause}", cause=error.strerror)) from error


def _replace(file: Path, data: bytes) -> None:
    if file.exists() and not os.access(file, os.W_OK):
        raise Refused(problem(file, "is read-only"))
    temporary = file.with_name(f".{file.name}.{os.urandom(4).hex()}")
    try:
        with temporary.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, temporary)
        temporary.replace(file)
    finally:
        temporary.unlink(missing_ok=True)
