"""A work that can be cited, whichever kind of bibliography lists it."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from tenkyo.spans import Span


@dataclass(frozen=True, slots=True)
class Entry:
    key: str
    title: str = ""
    authors: tuple[str, ...] = ()
    year: str = ""
    doi: str = ""
    text: str = ""
    """The whole reference, where it is free text. The fields above are then a best reading of it."""
    aliases: tuple[str, ...] = ()
    """Other keys that cite the same entry."""
    attachments: tuple[str, ...] = ()
    """Every path that the entry's `file` field can be read as."""
    files: tuple[Path, ...] = ()
    """Those of `attachments` that exist, the best first."""
    path: Path | None = None
    """The file that defines the entry; `None` for the draft itself."""
    span: Span = Span(0, 0)  # noqa: RUF009
    """Where that file defines it."""


_DOI = re.compile(r"10\.[0-9]{4,9}/[!#-;=?-z]{1,200}")


def dois(text: str) -> list[str]:
    """The DOIs in a text, in the one spelling that they are compared in."""
    return [unquote(doi).replace("\\", "").rstrip(".,;:)]").lower() for doi in _DOI.findall(text)]
