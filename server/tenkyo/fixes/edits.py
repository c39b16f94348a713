"""What a fix is. It has no wording, and no editor's idea of a position."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tenkyo.formats.document import GAP, SKIP, Document
from tenkyo.spans import Span

Kind = Literal["cite", "quote", "quote-source", "change-key", "restore"]


@dataclass(frozen=True, slots=True)
class Edit:
    path: Path | None
    """A bibliography, whose offsets count in the saved file; or `None` for the draft."""
    span: Span
    text: str


@dataclass(frozen=True, slots=True)
class Fix:
    kind: Kind
    edits: tuple[Edit, ...]
    """They do not overlap, and no two insert at one place."""
    key: str = ""
    """The key that is cited."""
    source: Path | None = None
    wording: str = ""
    """The source's wording, which `restore` puts back."""
    adds_entry: bool = False


def insertion(at: int, text: str, path: Path | None = None) -> Edit:
    return Edit(path, Span(at, at), text)


def is_plain(document: Document, span: Span) -> bool:
    """Whether replacing a stretch would lose no markup, apart from the backslash that escapes a character."""
    block = document.block_at(span.start)
    if not block or span.end > block.end:
        return False
    pairs = zip(span.of(document.text), span.shifted(-block.start).of(block.masked), strict=True)
    return all(shown not in (SKIP, GAP) or (typed, shown) == ("\\", SKIP) for typed, shown in pairs)


def joined(edits: list[Edit]) -> tuple[Edit, ...]:
    """In order, with those that touch made one, since editors differ on which of them comes first."""
    merged: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (str(edit.path or ""), edit.span.start)):
        if merged and (merged[-1].path, merged[-1].span.end) == (edit.path, edit.span.start):
            last = merged.pop()
            merged.append(Edit(edit.path, Span(last.span.start, edit.span.end), last.text + edit.text))
        else:
            merged.append(edit)
    return tuple(merged)
