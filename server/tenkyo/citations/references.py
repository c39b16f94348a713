"""What a draft can cite: the entries of its bibliographies, and the texts that they are linked to."""

import re
import unicodedata
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from tenkyo.formats import bibliographies, draft_files
from tenkyo.formats.document import Document, Marker
from tenkyo.formats.entry import Entry
from tenkyo.formats.stamps import Stamp, locate, stamp
from tenkyo.formats.typed_markers import seems_to_cite
from tenkyo.library.bibliography import Bibliography, load
from tenkyo.library.linking import Links
from tenkyo.library.snapshot import Library
from tenkyo.problems import Problem, problem
from tenkyo.settings import Settings
from tenkyo.spans import Span

# More bibliographies than this beside a draft belong to other drafts.
_MOST_GUESSES = 5
# If a bibliography has none of more keys than this, it is the wrong bibliography, and they are no slips.
_MOST_SLIPS = 2


@dataclass(frozen=True, eq=False)
class _Shelf:
    """Several bibliographies as one. It lasts from one keystroke to the next."""

    bibliographies: tuple[Bibliography, ...]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return dict(ChainMap(*(dict(each.entries) for each in self.bibliographies)))

    @cached_property
    def spellings(self) -> dict[str, str]:
        return _spellings(self.entries.values())

    @cached_property
    def files(self) -> frozenset[Path]:
        return frozenset(entry.files[0] for entry in self.entries.values() if entry.files)


_shelf = lru_cache(maxsize=16)(_Shelf)


@dataclass(frozen=True, eq=False)
class References:
    _shelf: _Shelf
    _listed: dict[str, Entry]
    complete: bool
    """Whether every bibliography was found and read, so that a key that is not here is unknown."""
    chapters: tuple[Path, ...] = ()
    """The files that make up the whole text, its root first. They are not sources."""
    included: tuple[Path, ...] = ()
    """The files that the draft includes, if it is the root. Those that are missing are in `problems`."""
    watched: frozenset[Path] = frozenset()
    """The files, present or missing, whose change can change all this."""
    problems: tuple[Problem, ...] = ()

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        return ChainMap(self._shelf.entries, self._listed)

    @property
    def bibliographies(self) -> tuple[Path, ...]:
        """The files that were read."""
        return tuple(self.texts)

    @property
    def texts(self) -> dict[Path, str]:
        """What each of them holds."""
        return {each.path: each.text for each in self._shelf.bibliographies if each.readable}

    @property
    def files(self) -> frozenset[Path]:
        """The texts that entries point to, which belong to the library."""
        return self._shelf.files

    def resolve(self, key: str) -> str | None:
        """The entry that a key cites. BibTeX ignores letter case, and an entry may have other keys."""
        if key in self.entries:
            return key
        return self._shelf.spellings.get(_spelling(key)) or self._listed_spellings.get(_spelling(key))

    @cached_property
    def _listed_spellings(self) -> dict[str, str]:
        return _spellings(self._listed.values())

    def cited(self, document: Document) -> tuple[Marker, ...]:
        """The document's citations, each with its entry's key if it has an entry."""
        markers = (each for marker in document.markers for each in self._separated(marker))
        resolved = ((marker, self.resolve(marker.key)) for marker in markers)
        return tuple(
            replace(marker, key=key) if key and key != marker.key else marker
            for marker, key in resolved
            if key or not marker.tentative
        )

    def _separated(self, marker: Marker) -> list[Marker]:
        """An input method gives a full-width comma between keys. A Japanese key may hold one too."""
        keys = re.split("[，、]", marker.key)
        if len(keys) == 1 or self.resolve(marker.key) or not all(map(self.resolve, keys)):
            return [marker]
        return [replace(marker, key=key) for key in keys]


def _spelling(key: str) -> str:
    return re.sub(r"\s", "", unicodedata.normalize("NFC", key)).casefold()


def _spellings(entries: Iterable[Entry]) -> dict[str, str]:
    return {_spelling(name): entry.key for entry in entries for name in (*entry.aliases, entry.key)}


def find_references(
    path: Path | None, document: Document, settings: Settings, within: Path | None = None
) -> References:
    """Cheap enough for every keystroke. No path that a file names is followed out of `within`."""
    within = within and within.resolve()
    draft = path.resolve() if path else settings.root / "untitled"
    files = draft_files.find(draft, document, within)
    named = list(dict.fromkeys(files.bibliographies))
    missing = [file for file in named if not stamp(file)]
    # Settings stand in for a bibliography that is elsewhere, and so does BibTeX's output.
    compiled = locate(files.root.parent, f"{files.root.stem}.bbl", within) if missing else None
    if settings.bibliography:
        paths = [*settings.bibliography, *(file for file in named if file not in missing)]
    else:
        paths = named or _guesses([draft.parent, settings.root, *settings.library], within)
    loaded = [load(file, None if file in settings.bibliography else within) for file in dict.fromkeys(paths)]
    guessed = not named and not settings.bibliography
    if compiled and stamp(compiled) and (output := load(compiled, within)).readable:
        loaded.append(output)
    references = References(
        _shelf(tuple(loaded)),
        {entry.key: entry for entry in (*files.entries, *document.entries)},
        complete=all(each.readable for each in loaded),
        chapters=tuple(dict.fromkeys((files.root, draft, *files.chapters))) if path else (),
        included=tuple(files.included),
        watched=frozenset({*files.watched, *named, *(each.path for each in loaded)} - {draft}),
        problems=tuple(each for bibliography in loaded for each in bibliography.problems),
    )
    if guessed:
        references = _unless_unrelated(references, path, document)
    lost = (problem(file, "is included by the draft, but does not exist") for file in files.missing)
    unread = () if files.chapters else _unread_citations(path, document)
    return replace(references, problems=(*references.problems, *lost, *unread))


def _unread_citations(path: Path | None, document: Document) -> Iterator[Problem]:
    """A draft in which no citation was read must not pass for one whose citations are sound."""
    if any(not marker.tentative for marker in document.markers):
        return
    if any(not entry.key.startswith("^") for entry in document.entries):
        yield problem(path, "has a reference list, but no citation of it was recognised in the text")
    elif seems_to_cite(document):
        yield problem(path, "has citations, but no reference list under a heading such as References")


def _unless_unrelated(references: References, path: Path | None, document: Document) -> References:
    """Where the draft names no bibliography, one that lies nearby may be another draft's."""
    keys = {marker.key for marker in references.cited(document) if marker.style == "key"}
    if not keys:
        return replace(references, complete=True, problems=()) if document.entries else references
    # Keys can cite `thebibliography` and the references in front matter, but not a typed list.
    listed = any(
        not key.startswith("^") and (document.syntax == "latex" or not entry.text)
        for key, entry in references._listed.items()
    )
    nearby = references.bibliographies and len(keys) <= _MOST_SLIPS
    if listed or nearby or any(key in references.entries for key in keys):
        return references
    missing = problem(path, "has citations, but no bibliography was found")
    return replace(references, complete=False, problems=(*references.problems, missing))


def _guesses(folders: list[Path], within: Path | None) -> list[Path]:
    """Pandoc is often given its bibliography on the command line, and an export lies in the library."""
    found = (
        file
        for folder in dict.fromkeys(folders)
        for file in _bibliographies_in(folder, stamp(folder), within)
    )
    return list(found)


@lru_cache(maxsize=64)
def _bibliographies_in(folder: Path, _: Stamp, within: Path | None) -> tuple[Path, ...]:
    names = list(filter(bibliographies.is_named_like_one, draft_files.names_in(folder)))
    return tuple(
        filter(None, (locate(folder, name, within) for name in names if len(names) <= _MOST_GUESSES))
    )


def link(references: References, library: Library) -> Links:
    """The same object for as long as the entries and the library stay the same."""
    return _link(references._shelf, tuple(_placeless(references._listed.values())), library)


def _placeless(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Typing above a reference list moves its entries, and changes no link."""
    return (replace(entry, span=Span(0, 0)) for entry in entries)


@lru_cache(maxsize=8)
def _link(shelf: _Shelf, listed: tuple[Entry, ...], library: Library) -> Links:
    return Links({entry.key: entry for entry in listed} | shelf.entries, library)
