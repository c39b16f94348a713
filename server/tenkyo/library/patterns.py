"""The path patterns of `own` and `exclude`."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from tenkyo.settings import locate

_WILDCARD = re.compile(r"(\*\*/|\*+|\?|\[!?\w(?:-?\w)*\])")
_MEANINGS = {"**/": "(?:.*/)?", "*": "[^/]*", "?": "[^/]"}


def comparable(path: Path | str) -> str:
    """A path without the differences that Windows and macOS ignore: letter case, and decomposed kana."""
    return unicodedata.normalize("NFC", os.fspath(path)).lower().replace("\\", "/")


def compile_patterns(root: Path, patterns: Iterable[str]) -> re.Pattern[str]:
    """Matches the `comparable` paths that the patterns name, and those in a folder that they name."""
    choices = [choice for pattern in patterns for choice in _expressions(root, pattern.rstrip("/") or "/")]
    return re.compile(f"(?:{'|'.join(choices) or '(?!)'})(?:/|$)", re.DOTALL)


def _expressions(root: Path, pattern: str) -> set[str]:
    wildcard = _WILDCARD.search(pattern)
    cut = pattern.rfind("/", 0, wildcard.start()) + 1 if wildcard else len(pattern)
    fixed, rest = pattern[:cut], comparable(pattern[cut:])
    expression = "".join(
        _meaning(part) if n % 2 else re.escape(part) for n, part in enumerate(_WILDCARD.split(rest))
    )
    if "*" in pattern and "/" not in pattern:
        return {f".*/{expression}$"}
    if pattern.startswith("**/"):
        # The library may lie outside the project, whose own folders above must not match.
        return {f"{_literal(root)}/{expression}", f"(?!{_literal(root)}/){expression}"}
    # A source's path is real as far as its library's root, and goes through links below that.
    parts = Path(fixed).parts
    bases = (
        os.path.normpath(locate(root, str(Path(*parts[:n]))).joinpath(*parts[n:]))
        for n in range(len(parts) + 1)
    )
    return {_literal(base) + (f"/{expression}" if rest else "") for base in bases}


def _literal(path: Path | str) -> str:
    return re.escape(comparable(path).rstrip("/"))


def _meaning(wildcard: str) -> str:
    if wildcard[0] != "[":
        return _MEANINGS.get(wildcard, ".*")
    # Brackets are common in names, as in "[2020] Smith.pdf", so they also stand for themselves.
    members = wildcard[1:-1].replace("!", "^/")
    ordered = all(first <= last for first, last in re.findall(r"(?=(\w)-(\w))", members))
    return f"(?:{re.escape(wildcard)}|[{members}])" if ordered else re.escape(wildcard)
