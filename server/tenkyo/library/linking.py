"""Which source is the text of which entry. A doubtful link is no link."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import TypeVar

from rapidfuzz import fuzz

from tenkyo.formats.decoding import read_text
from tenkyo.formats.entry import Entry
from tenkyo.language.folding import fold
from tenkyo.language.prose import terms
from tenkyo.library.bibliography import best_first
from tenkyo.library.snapshot import Library
from tenkyo.problems import Refused

# A title page has a journal's name, the title and the authors within this many lines and characters.
_OPENING_LINES = 15
_OPENING_CHARACTERS = 3000
# A shorter title (20 letters, or 7 Japanese characters) could be any heading, so it must open the text.
_DISTINCTIVE_BYTES = 20
# A title's own passage holds all of its terms, so it is among the first found.
_CANDIDATES = 30
# Two copies of a text, in different formats, open at least this much alike.
_COPIES_RATIO = 80
_COMPARED_CHARACTERS = 400
# A shorter name (under five letters or two kanji) is found inside other words.
_TELLING_NAME_BYTES = 5
# Two lines of English. A longer first line is a paragraph.
LONGEST_TITLE = 160

_T = TypeVar("_T")

_NOT_LETTERS = re.compile(r"[\W_]+")
_RENAMED = re.compile(r".+? - (?P<year>\d{4}) - (?P<title>.+)")
_SENTENCE_END = re.compile(r"[.。．]")
_PUNCTUATION = re.compile(r"[.,:;?。、]|(?<=[^ -~]) (?=[^ -~])|$")


def squash(text: str) -> str:
    """Letters and digits alone, which is what survives typesetting and retyping."""
    return _NOT_LETTERS.sub("", fold(text).casefold())


@dataclass(frozen=True, slots=True)
class _Opening:
    """The start of a source, squashed."""

    text: str
    line_ends: frozenset[int]

    def is_titled(self, title: str) -> bool:
        """Whether whole lines spell the title. A mention in a sentence is not one."""
        starts = (0, *self.line_ends) if _is_distinctive(title) else (0,)
        return any(self.text.startswith(title, at) and at + len(title) in self.line_ends for at in starts)


@dataclass(frozen=True, slots=True)
class _Names:
    """A library's sources, by what an entry may know of them."""

    by_name: dict[str, list[Path]]
    by_stem: dict[str, list[Path]]
    by_doi: dict[str, list[Path]]
    by_title: dict[str, list[Path]]
    by_year: dict[str, list[tuple[Path, str]]]
    """Files that are named as Zotero names them, with the start of the title that the name holds."""


@lru_cache(maxsize=2)
def _names(library: Library) -> _Names:
    sources = library.sources
    renamed = {path: name for path in sources if (name := _RENAMED.fullmatch(path.stem))}
    starts = [(path, squash(name["title"])) for path, name in renamed.items()]
    return _Names(
        _grouped(sources, lambda path: _name(path.name)),
        _grouped(sources, lambda path: _NOT_LETTERS.sub("", _name(path.stem))),
        _grouped(sources, lambda path: sources[path].doi),
        _grouped((path for path in sources if sources[path].title), lambda path: squash(sources[path].title)),
        _grouped(starts, lambda pair: renamed[pair[0]]["year"]),
    )


class Links:
    """Entries and sources, both ways. A title is looked up when asked for, since few entries are cited."""

    def __init__(self, entries: Mapping[str, Entry], library: Library) -> None:
        self._entries = entries
        self._library = library
        self._by_title: dict[str, tuple[Path, ...]] = {}
        self._openings: dict[Path, _Opening] = {}
        self._keys: dict[Path, tuple[str, ...]] = {}
        self._is_title: dict[tuple[Path, str], bool] = {}

    def source(self, key: str) -> Path | None:
        """The entry's text."""
        return next(iter(self.copies(key)), None)

    def copies(self, key: str) -> tuple[Path, ...]:
        """Every file that is the entry's text, the best first."""
        if key not in self._entries:
            return ()
        if key not in self._stated and key not in self._by_title:
            self._by_title[key] = self._titled(self._entries[key]) or self._renamed(self._entries[key])
        return self._stated.get(key) or self._by_title[key]

    def keys(self, path: Path) -> tuple[str, ...]:
        """The entries whose text this source is."""
        if path not in self._keys and path in self._library.sources:
            unstated = [key for key in self._entries if key not in self._stated]
            name = _RENAMED.fullmatch(path.stem)
            likely = self._starting(name["year"], squash(name["title"])) if name else ()
            fitting = (key for key in unstated if key in likely or self._has_title(path, key))
            titled = (key for key in fitting if path in self.copies(key))
            self._keys[path] = (*self._stated_keys.get(path, ()), *titled)
        return self._keys.get(path, ())

    def titles(self, path: Path) -> list[str]:
        """The source's own, and then its entries'. They may be in different languages."""
        titles = (self._library.sources[path].title, *(self._entries[key].title for key in self.keys(path)))
        return list(filter(None, dict.fromkeys(titles)))

    def may_be(self, path: Path, key: str) -> bool:
        """Whether an entry with no text could be this source with no entry, by its title or first author.

        That is too doubtful for a link, but enough where a passage that cites the entry is from the source.
        """
        if key not in self._entries or self.copies(key) or self.keys(path):
            return False
        entry, source = self._entries[key], self._library.sources[path]
        page = self._opening(path).text + squash(" ".join((path.stem, source.title, *source.authors)))
        names = map(squash, re.split(r"[\s,]+", entry.authors[0])) if entry.authors else ()
        signs = (*filter(_is_distinctive, self._titles[key]), *names)
        return any(
            len(sign.encode(errors="replace")) >= _TELLING_NAME_BYTES and sign in page for sign in signs
        )

    def is_title(self, path: Path, text: str) -> bool:
        """Whether the text is no more than the source's title. A first line with no full stop may be one."""
        if (path, text) not in self._is_title:
            opening = self._opening(path)
            titles = [*map(squash, self.titles(path))]
            if not _SENTENCE_END.search(text.strip()):
                titles.append(opening.text[: min(opening.line_ends, default=0)])
            self._is_title[path, text] = squash(text) in titles
        return self._is_title[path, text]

    @cached_property
    def _stated(self) -> dict[str, tuple[Path, ...]]:
        """The links that need no reading: by `file` field, file name and DOI."""
        sources = self._library.sources
        wanting = [entry for entry in self._entries.values() if not any(f in sources for f in entry.files)]
        stated = {key: tuple(f for f in entry.files if f in sources) for key, entry in self._entries.items()}
        if wanting:
            names = _names(self._library)
            rivals = _grouped(self._entries, lambda key: _NOT_LETTERS.sub("", _name(key)))
            for entry in wanting:
                stem = _NOT_LETTERS.sub("", _name(entry.key))
                # The numbers of a typed list change, and say nothing of a file's name.
                numbered = not stem or (stem.isdigit() and bool(entry.text))
                named = [] if numbered else names.by_stem.get(stem, [])
                if len(rivals[stem]) > 1 or len({path.stem for path in named}) > 1:
                    named = [path for path in named if _name(path.stem) == _name(entry.key)]
                doi_named = names.by_stem.get(_NOT_LETTERS.sub("", entry.doi), []) if entry.doi else []
                stated[entry.key] = (
                    _moved(entry, names.by_name)
                    or self._one_text(named)
                    or self._one_text((entry.doi and (names.by_doi.get(entry.doi) or doi_named)) or [])
                )
        return {key: paths for key, paths in stated.items() if paths}

    @cached_property
    def _stated_keys(self) -> dict[Path, list[str]]:
        keys = defaultdict(list)
        for key, paths in self._stated.items():
            for path in paths:
                keys[path].append(key)
        return keys

    @cached_property
    def _titles(self) -> dict[str, list[str]]:
        return {key: _possible_titles(entry) for key, entry in self._entries.items()}

    def _titled(self, entry: Entry) -> tuple[Path, ...]:
        titles = self._titles[entry.key]
        if not titles:
            return ()
        weights = {term: self._library.weight(term) for term in terms(entry.title)}
        found = (
            {passage.path for _, passage in self._library.search(weights, _CANDIDATES)} if weights else set()
        )
        found.update(path for title in titles for path in _names(self._library).by_title.get(title, ()))
        paths = [
            path for path in sorted(found) if self._has_title(path, entry.key) and self._fits(path, entry)
        ]
        return self._one_text(paths) or self._one_text(
            [path for path in paths if self._has_author(path, entry)]
        )

    def _renamed(self, entry: Entry) -> tuple[Path, ...]:
        """Zotero calls a file "Marsh - 2020 - Tides of the nor.pdf", and its CSL-JSON names no files."""
        title = squash(entry.title)
        paths = [
            path
            for path, start in _names(self._library).by_year.get(entry.year, ())
            if title.startswith(start) and self._starting(entry.year, start) == [entry.key]
        ]
        return self._one_text(paths)

    def _starting(self, year: str, start: str) -> list[str]:
        """The entries of a year whose title is this, or was cut to this."""
        titles = ((key, self._titles[key][:1]) for key, entry in self._entries.items() if entry.year == year)
        return [
            key
            for key, first in titles
            for title in first
            if title == start or (_is_distinctive(start) and title.startswith(start))
        ]

    def _has_title(self, path: Path, key: str) -> bool:
        titles = self._titles[key]
        declared = any(path in _names(self._library).by_title.get(title, ()) for title in titles)
        return declared or any(
            title in self._opening(path).text and self._opening(path).is_titled(title) for title in titles
        )

    def _has_author(self, path: Path, entry: Entry) -> bool:
        page = self._opening(path).text + squash(" ".join(self._library.sources[path].authors))
        parts = map(squash, re.split(r"[\s,]+", entry.authors[0])) if entry.authors else ()
        return any(len(part) > 1 and part in page for part in parts)

    def _fits(self, path: Path, entry: Entry) -> bool:
        """A talk and its journal version share a title, and differ only in DOI, year or authors."""
        doi = self._library.sources[path].doi
        if doi and entry.doi and doi != entry.doi:
            return False
        # A line of a longer title, as it was wrapped, may be the whole title of another work.
        declared = squash(self._library.sources[path].title)
        if declared.find(self._titles[entry.key][0]) > 0 and not self._has_author(path, entry):
            return False
        page = self._opening(path).text
        for key, titles in self._titles.items():
            other = self._entries[key]
            if key == entry.key or titles[:1] != self._titles[entry.key][:1]:
                continue
            if path not in self._stated.get(key, (path,)):
                continue
            if self._has_author(path, entry) and not self._has_author(path, other):
                continue
            if self._has_author(path, other) and not self._has_author(path, entry):
                return False
            if other.year != entry.year and (
                key in self._stated or entry.year not in page or other.year in page
            ):
                return False
        return True

    def _one_text(self, paths: list[Path]) -> tuple[Path, ...]:
        """The paths, if they are all copies of one text."""
        if len({path.with_suffix("") for path in paths}) > 1:
            first, *rest = (self._opening(path).text[:_COMPARED_CHARACTERS] for path in paths)
            if any(fuzz.ratio(first, other) < _COPIES_RATIO for other in rest):
                return ()
        return best_first(paths)

    def _opening(self, path: Path) -> _Opening:
        if path not in self._openings:
            try:
                text = read_text(self._library.text_file(path))[:_OPENING_CHARACTERS]
            except Refused:
                text = ""
            pages = self._library.sources[path].pages
            lines = [*filter(None, map(squash, text[: pages[1] if pages[1:] else None].splitlines()))]
            lines = lines[:_OPENING_LINES]
            self._openings[path] = _Opening("".join(lines), frozenset(accumulate(map(len, lines))))
        return self._openings[path]


def _grouped(items: Iterable[_T], name: Callable[[_T], str]) -> dict[str, list[_T]]:
    groups = defaultdict(list)
    for item in items:
        groups[name(item)].append(item)
    return groups


def _name(name: str) -> str:
    """macOS stores kana decomposed, and Windows ignores letter case."""
    return unicodedata.normalize("NFC", name).casefold()


def _moved(entry: Entry, by_name: Mapping[str, list[Path]]) -> tuple[Path, ...]:
    """A path from another machine still ends in the same folder and name, as Zotero's storage does."""
    found: list[Path] = []
    for written in map(PurePosixPath, entry.attachments):
        same_name = by_name.get(_name(written.name), [])
        same_folder = [path for path in same_name if _name(path.parent.name) == _name(written.parent.name)]
        # "Full Text.pdf" names anything. A bare name, or one with the year in it, names this work.
        telling = len(written.parts) == 1 or (entry.year and entry.year in written.name)
        candidates = same_folder or (same_name if telling else [])
        if len(candidates) == 1 and candidates[0] not in found:
            found += candidates
    return best_first(found)


def _is_distinctive(title: str) -> bool:
    return len(title.encode(errors="replace")) >= _DISTINCTIVE_BYTES


def _possible_titles(entry: Entry) -> list[str]:
    """In a typed reference, the title's start is easier to tell than its end."""
    titles = [squash(entry.title)]
    text = unicodedata.normalize("NFKC", entry.text)
    if entry.title and (start := text.find(entry.title)) >= 0:
        ends = [end.start() for end in _PUNCTUATION.finditer(text, start)]
        titles += filter(_is_distinctive, (squash(text[start:end]) for end in ends[:4]))
    return [title for title in dict.fromkeys(titles) if title]
