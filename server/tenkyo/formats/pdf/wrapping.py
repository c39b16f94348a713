"""Undo the wrapping of lines."""

import re
from collections.abc import Iterable
from itertools import pairwise

from tenkyo.formats.extracted import UNSPACED

_WORD = re.compile(r"[A-Za-zÀ-ž]+(?:-[A-Za-zÀ-ž]+)*")
_BROKEN = re.compile(r"([A-Za-zÀ-ž]{1,40})[-‐]$")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_LONGEST_WORD = 40
# Shorter halves, such as "in" and "to", are words by chance.
_SHORTEST_HALF = 4


def vocabulary(lines: Iterable[str]) -> set[str]:
    """What a document spells out within its lines: "data-driven" also gives "data-" and "-driven"."""
    found: set[str] = set()
    after_hyphen = False
    for line in lines:
        words = _WORD.findall(line.lower())
        broken = line.endswith(("-", "‐"))
        found.update(words[after_hyphen : len(words) - broken])
        after_hyphen = broken
    for compound in [word for word in found if "-" in word]:
        parts = compound.split("-")
        found.update(map("-".join, pairwise(parts)), [f"{parts[0]}-", f"-{parts[-1]}"])
    return found


def _keeps_hyphen(head: str, tail: str, known: set[str]) -> bool:
    """The document's own spelling tells "data-driven" from "hyphen-ation"."""
    if not tail[0].islower():
        return not (head.isupper() and tail.isupper())
    head, tail = head.lower(), tail.lower()
    if head + tail in known:
        return False
    if f"{head}-{tail}" in known:
        return True
    return min(len(head), len(tail)) >= _SHORTEST_HALF and (
        f"{head}-" in known or f"-{tail}" in known or (head in known and tail in known)
    )


def line_before(line: str, following: str, known: set[str]) -> str:
    """The line as it reads when the following one is appended to it."""
    if line[-1] in "-‐":
        head, tail = _BROKEN.search(line[-_LONGEST_WORD:]), _WORD.match(following)
        if head and tail and not _keeps_hyphen(head[1], tail[0].partition("-")[0], known):
            return line[:-1]
    closed_up = (line[-1] in "-‐–—/" and line[-2:-1] != " ") or following.startswith("//")
    return line if closed_up or _UNSPACED.match(line[-1]) or _UNSPACED.match(following) else line + " "
