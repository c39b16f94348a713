"""All that a verdict depends on, apart from the claim."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tenkyo.citations.references import References, link
from tenkyo.formats.entry import Entry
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
    entries: Mapping[str, Entry] = field(compare=False)
    """`links` is another object whenever these change."""
    models: Models | None = field(default=None, compare=False)

    def titles(self, path: Path) -> list[str]:
        """The source's own, and its entries'. They may be in different languages."""
        titles = (
            self.library.sources[path].title,
            *(self.entries[key].title for key in self.links.keys(path)),
        )
        return list(filter(None, dict.fromkeys(titles)))


def open_shelf(
    references: References,
    library: Library,
    thesaurus: Thesaurus,
    hidden: frozenset[Path],
    models: Models | None = None,
) -> Shelf:
    return Shelf(library, thesaurus, hidden, link(references, library), references.entries, models)
