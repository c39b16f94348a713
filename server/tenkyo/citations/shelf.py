"""All that a verdict depends on, apart from the claim."""

from dataclasses import dataclass, field
from pathlib import Path

from tenkyo.citations.references import References, link
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.library.linking import Links
from tenkyo.library.snapshot import Library
from tenkyo.meaning.models import Models


@dataclass(frozen=True, slots=True)
class Shelf:
    """Two equal shelves give the same results."""

    library: Library
    thesaurus: Thesaurus
    hidden: frozenset[Path]
    """Files that are never offered as a source, such as the draft itself."""
    links: Links
    models: Models | None = field(default=None, compare=False)


def open_shelf(
    references: References,
    library: Library,
    thesaurus: Thesaurus,
    hidden: frozenset[Path],
    models: Models | None = None,
) -> Shelf:
    return Shelf(library, thesaurus, hidden, link(references, library), models)
