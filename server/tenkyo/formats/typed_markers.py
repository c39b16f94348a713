"""Citations that are typed as they print: `[3]`, `3)`, 深谷ら(2002), (Smith et al., 2020), (Smith 14)."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from tenkyo.formats.document import SKIP, Block, Document, Marker
from tenkyo.formats.entry import Entry
from tenkyo.spans import Span

_DASH = r"\-–—−~〜～－"
_NUMBERS = rf"\d{{1,3}}(?:\s?(?:[,，、{_DASH}]|--)\s?\d{{1,3}}){{0,30}}"
_PAGES = r"(?:[,，:：]\s?(?:pp?\.\s?[\d–-]{1,11}|[\d–-]{1,11}(?:頁|ページ)))?"
_BRACKETED = re.compile(rf"[\[［【〔]{SKIP}*+(?P<numbers>{_NUMBERS}){_PAGES}{SKIP}*+[\]］】〕]")
_BRACKETED_RANGE = re.compile(rf"[\[［](?P<numbers>\d{{1,3}}[\]］](?:[{_DASH}]|--)[\[［]\d{{1,3}})[\]］]")
_RAISED = re.compile(
    r"⁽?(?P<numbers>[⁰¹²³⁴-⁹]{1,3}(?:[,˒⁻][⁰¹²³⁴-⁹]{1,3}){0,30})(?:⁾|(?<![\dA-Za-z].)|(?<=[a-z]{4}.))"
)
_FORMULA = re.compile(r"⟦[^⟦⟧]*⟧")
_CLOSED = re.compile(rf"[(（]|(?<![\d.．])(?P<numbers>{_NUMBERS})[)）]|[)）]")
_ENCLOSED = re.compile(rf"[(（](?P<numbers>{_NUMBERS})[)）]")
_NUMBER_OR_RANGE = re.compile(rf"([\d⁰¹²³⁴-⁹]+)(?:[\]］]?\s?[{_DASH}⁻]+\s?[\[［]?([\d⁰¹²³⁴-⁹]+))?")
# What else is numbered, or indexed: 図3), 式(3), x[3]. But 方式[3] and 発表[3] cite.
_NOT_CITING = re.compile(
    r"(?:(?<![一-鿿])[図表式例第]|区間|範囲|(?<![A-Za-z])[a-z]|_\w{1,20}"
    r"|(?i:interval|range|eq\.|equation) )\Z"
)
_CITING_NOUN = re.compile(r"(?:文献|(?i:\b(?:in|by|refs?\.?|see)) )\Z")
_LONGEST_RANGE = 30
# A number this far past the list's end is not a slip in a citation.
_FURTHEST_MISSING_NUMBER = 10

_YEAR = re.compile(
    r"(?<!\d)((?:[1１][5-9５-９]|[2２][0０])\d\d)([a-z](?![A-Za-z]))?(?!\d|年(?![)）\]］,，、:：;；]|\Z))"
)
_PARENTHESIS = re.compile(r"[(（\[［]([^()（）\[\]［］]{4,300}+)[)）\]］]")
_JAPANESE_NAME = "[一-鿿々ァ-ヺー\U00020000-\U0003134f]"
_NAME = re.compile(rf"{_JAPANESE_NAME}++|[A-ZÀ-ÞĀ-ž][A-Za-zÀ-ž'’-]++")
_OTHERS = r"(?:,?\set\sal\.?|ら|ほか|\sand\scolleagues)"
_NAMES_BEFORE = re.compile(
    rf"(?:(?:{_NAME.pattern})(?:\s?[・･&＆と]\s?|,?\s(?:and\s|&\s)?|[,，])){{0,4}}(?:{_NAME.pattern}){_OTHERS}?(?:['’]s)?\s?\Z"
)
_AND_OTHERS = re.compile(rf"{_OTHERS}[\s,，、]*\Z")
_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_NAMES = 60

_PAGE = r"(?:\d{1,4}|(?<![A-Za-z])[ivxl]{1,7})"
_LOCATOR = (
    rf"(?:(?:pp?|pars?|chs?|secs?)\.\s?|lines?\s)?(?P<page>{_PAGE})(?:\s?[,.:{_DASH}]{{1,2}}\s?{_PAGE}){{0,9}}"
    r"(?:ff?\.?|頁|ページ)?"
)
_AUTHOR_PAGE = re.compile(
    r"\s*+(?i:see(?:\salso)?\s|cf\.\s|qtd\.\sin\s|e\.g\.,?\s)?"
    rf"(?P<names>[^\d,，\s][^\d,，]*?)(?:[,，](?P<title>\D*?))??(?:[\s,，:：]*+{_LOCATOR})?\s*+"
)
_PAGE_ALONE = re.compile(rf"(?<=\s)\({_LOCATOR}\)(?=[.,;]|\s*\Z)")
_PART = re.compile("[^;；]+")
_WORD = re.compile(r"[^\W\d_]{2,}|[一-鿿]")
_JOINING_WORDS = frozenset({"al", "an", "and", "as", "at", "et", "for", "in", "of", "on", "the", "to"})
_QUOTED = re.compile(r'“[^“”]*”|"[^"]*"')
_SENTENCE_START = re.compile(r"(?s:.*)[.!?][”\"]?\s+(?=[A-Z“\"])")
_FIRST_PAGE = re.compile(r"pp\.\s?(\d{4})")
_LONGEST_ARTICLE = 100
_LONGEST_AUTHOR_PAGE = 120
_LONGEST_SENTENCE = 600


def numbered(document: Document, block: Block, keys: Mapping[int, str], label: str) -> Iterator[Marker]:
    """The markers that point into a list whose first item has this label."""
    masked, last = block.masked, max(keys)
    found = [*_BRACKETED_RANGE.finditer(masked), *_BRACKETED.finditer(masked), *_raised(document, block)]
    if label.startswith("("):
        found += filter(_is_attached, _ENCLOSED.finditer(masked))
    if not label.startswith("["):
        found += filter(_is_attached, _unopened(masked))
    done = 0
    for match in sorted(found, key=re.Match.start):
        start, end = match.span()
        before = _before(match, masked)
        numbers = list(_numbers(match))
        if start < done or _NOT_CITING.search(before) or not numbers:
            continue
        if all(0 < number <= last + _FURTHEST_MISSING_NUMBER for number, _ in numbers):
            done = end
            span, narrative = Span(start, end).shifted(block.start), bool(_CITING_NOUN.search(before))
            for number, place in numbers:
                if number in keys or match.re is _BRACKETED:
                    key = keys.get(number, str(number))
                    yield Marker(key, span, place.shifted(block.start), "number", narrative)


def _raised(document: Document, block: Block) -> Iterator[re.Match[str]]:
    """Extracted text has its raised numbers masked already. Those inside a formula are exponents."""
    if document.syntax != "plain":
        return _RAISED.finditer(block.masked)
    text = document.text[block.start : block.end]
    return _RAISED.finditer(_FORMULA.sub(lambda formula: " " * len(formula[0]), text))


def _numbers(match: re.Match[str]) -> Iterator[tuple[int, Span]]:
    for part in _NUMBER_OR_RANGE.finditer(match.string, *match.span("numbers")):
        first, last = (int(unicodedata.normalize("NFKC", digits)) for digits in (part[1], part[2] or part[1]))
        if last - first <= _LONGEST_RANGE:
            yield from ((number, Span(*part.span())) for number in range(first, last + 1))


def _unopened(masked: str) -> Iterator[re.Match[str]]:
    """Each `3)` whose parenthesis closes nothing."""
    depth = 0
    for match in _CLOSED.finditer(masked):
        if match[0] in "(（":
            depth += 1
        elif depth:
            depth -= 1
        elif match["numbers"]:
            yield match


def _is_attached(match: re.Match[str]) -> bool:
    """A citation hangs on the word before it, where an item's number leads the words after it."""
    before = match.string[max(0, match.start() - 1) : match.start()]
    after = match.string[match.end() : match.end() + 1]
    if not before or before.isspace() or before in ",，、:：;；":
        return False
    if before in (SKIP, ")", "）", "」", "』") or not after or after in "。．.,，、;\r\n":
        return True
    if before.isascii() and before.isalpha():
        return True
    return before not in "。．.はがをにでてとのも" and ("ぁ" <= after <= "ゖ" or after.isdigit())


def seems_to_cite(document: Document) -> bool:
    """Whether a text with no reference list has what could hardly be anything but citations."""
    blocks = document.running_blocks
    numbers = {number for block in blocks for number in _bracketed_numbers(block.masked)}
    return (1 in numbers and 0 not in numbers) or any(_names_authors(block.masked) for block in blocks)


@lru_cache(maxsize=8192)
def _bracketed_numbers(masked: str) -> tuple[int, ...]:
    """A number that opens a paragraph is its label."""
    cited = (
        m for m in _BRACKETED.finditer(masked) if m.start() and not _NOT_CITING.search(_before(m, masked))
    )
    return tuple(number for match in cited for number, _ in _numbers(match))


@lru_cache(maxsize=8192)
def _names_authors(masked: str) -> bool:
    return any(AuthorIndex(()).markers(Block(0, masked)))


def _before(match: re.Match[str], masked: str) -> str:
    return masked[max(0, match.start() - 24) : match.start()]


class AuthorIndex:
    """A reference list, by what an author-year or author-page citation says of an entry."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_year: dict[str, list[Entry]] = defaultdict(list)
        self._first_authors: set[str] = set()
        self._by_family: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            for family in _family_names(entry) if _is_cited_by_page(entry) else ():
                self._by_family[family].append(entry)
            for year in {entry.year[:4], *(year[1] for year in _YEAR.finditer(entry.text))}:
                self._by_year[_fold(year)].append(entry)
            self._first_authors.update(_NAME.findall(entry.authors[0]) if entry.authors else ())

    def markers(self, block: Block) -> Iterator[Marker]:
        for group in _PARENTHESIS.finditer(block.masked):
            paged = list(self._by_page(group, block.start)) if self._by_family else []
            yield from paged or self._markers_in(group, block.start)
        for group in _PAGE_ALONE.finditer(block.masked) if self._by_family else ():
            if entry := self._named_before(group):
                span = Span(*group.span()).shifted(block.start)
                yield Marker(entry.key, span, Span(span.start, span.start), "author-page")

    def _by_page(self, group: re.Match[str], offset: int) -> Iterator[Marker]:
        """(Marsh 14), (Marsh and Reed, Tides 14; Pike). A name that the list lacks may be anything."""
        for part in _PART.finditer(group.string, *group.span(1)) if group[0][0] in "(（" else ():
            text = part[0].replace(SKIP, " ")
            if len(text) > _LONGEST_AUTHOR_PAGE or not (cited := _AUTHOR_PAGE.fullmatch(text)):
                continue
            names, title = _words(cited["names"]), _words(cited["title"] or "")
            # A capital tells a name from a word. Japanese has none, so it needs the page.
            if not (name := _NAME.search(cited["names"])) or not (name[0][0].isupper() or cited["page"]):
                continue
            fitting = [
                entry
                for entry in self._written_by(names)
                if title <= _words(entry.text) and _may_have_page(entry, cited["page"] or "")
            ]
            if entry := _meant(fitting, _sentence_before(group) + text):
                place = Span(cited.start("names"), len(text.rstrip())).shifted(part.start())
                span = Span(*group.span()).shifted(offset)
                yield Marker(entry.key, span, place.shifted(offset), "author-page")

    def _named_before(self, group: re.Match[str]) -> Entry | None:
        """In "Marsh finds that tides rise (14).", the sentence names the author."""
        if _YEAR.match(group["page"]) or _NOT_CITING.search(_before(group, group.string)):
            return None
        sentence = _sentence_before(group)
        names = _words(" ".join(_NAME.findall(sentence))) & self._by_family.keys()
        return _meant(self._written_by(names), sentence)

    def _written_by(self, names: frozenset[str]) -> list[Entry]:
        """The entries whose first author is among the names, and whose authors have them all."""
        named = {entry.key: entry for name in sorted(names) for entry in self._by_family.get(name, ())}
        return [
            entry
            for entry in named.values()
            if names <= _words(" ".join(entry.authors)).union(_family_names(entry))
        ]

    def _markers_in(self, group: re.Match[str], offset: int) -> Iterator[Marker]:
        masked, at = group.string, group.start(1)
        span, names, narrative = Span(*group.span()), Span(at, at), False
        for year in _YEAR.finditer(masked, *group.span(1)):
            at = max(at, *(masked.rfind(mark, at, year.start()) + 1 for mark in ";；"))
            if first := _NAME.search(masked, at, year.start()):
                names = Span(first.start(), year.start())
            elif year.start() == group.start(1):
                before = _NAMES_BEFORE.search(masked, max(0, group.start() - _LONGEST_NAMES), group.start())
                if not before:
                    return
                names, narrative = Span(*before.span()), True
            at = year.end()
            if cited := self._resolve(masked, names, _fold(year[0]), masked.startswith("年", at)):
                key, start = cited
                span = Span(min(start, span.start), span.end)
                key_span = Span(start if first or year.start() == group.start(1) else year.start(), at)
                yield Marker(key, span.shifted(offset), key_span.shifted(offset), "author-year", narrative)

    def _resolve(self, masked: str, names: Span, year: str, date: bool) -> tuple[str, int] | None:
        """The key, and where the first author's name starts. A `date`, as in 2020年, needs an entry."""
        words = list(_NAME.finditer(masked, *names))
        several = len(words) > 1 or bool(_AND_OTHERS.search(masked, *names))
        ranked = []
        for index, entry in enumerate(self._by_year.get(year[:4], ())):
            if entry.authors and (start := _find(entry.authors[0], words)) is not None:
                named = sum(_find(author, words) is not None for author in entry.authors)
                rank = (entry.year == year, named, several == (len(entry.authors) > 1), -index)
                ranked.append((rank, entry.key, start))
        if ranked:
            return max(ranked)[1:]
        if not words or date:
            return None
        name = words[-1]
        for entry in self._by_year.get(year[:4], ()):
            if len(name[0]) > 1 and name[0] in entry.text[:_LONGEST_NAMES] and name[0] not in entry.title:
                return entry.key, name.start()
        # A place or an event may have a year after it too, so only what is surely an author can be unlisted.
        if _AND_OTHERS.search(masked, *names) or name[0] in self._first_authors:
            return f"{name[0]} {year}", name.start()
        return None


def _is_cited_by_page(entry: Entry) -> bool:
    """A list for such citations has no numbers, and leaves the year until after the title."""
    if not (entry.authors and entry.title) or entry.key.partition("#")[0].isdigit():
        return False
    text = unicodedata.normalize("NFKC", entry.text)
    return entry.title in text and not _YEAR.search(text, 0, text.index(entry.title))


def _family_names(entry: Entry) -> list[str]:
    """What may stand for the first author. A Japanese name has no space to cut it at."""
    words = _WORD.findall(_fold(entry.authors[0]))
    if words and re.match(_JAPANESE_NAME, words[0]):
        return [words[0][:end] for end in range(min(2, len(words[0])), len(words[0]) + 1)]
    return words[-1:]


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(_fold(text))) - _JOINING_WORDS


def _may_have_page(entry: Entry, page: str) -> bool:
    """A number that looks like a year is one, unless the entry's pages are about there."""
    if not _YEAR.match(page):
        return True
    first = _FIRST_PAGE.search(entry.text)
    return bool(first and page != entry.year and 0 <= int(page) - int(first[1]) < _LONGEST_ARTICLE)


def _sentence_before(group: re.Match[str]) -> str:
    before = group.string[max(0, group.start() - _LONGEST_SENTENCE) : group.start()].replace(SKIP, " ")
    start = _SENTENCE_START.match(_QUOTED.sub(lambda quoted: quoted[0].lower(), before))
    return before[start.end() if start else 0 :]


def _meant(entries: list[Entry], said: str) -> Entry | None:
    """Of an author's several works, the one that a title or an "et al." singles out."""
    if len(entries) < 2:
        return next(iter(entries), None)
    words = _words(" ".join(_NAME.findall(said)))
    several = "et al" in said
    ranks = [
        (len(words & _words(entry.title)), several == (len(entry.authors) > 1 or "et al" in entry.text))
        for entry in entries
    ]
    return entries[ranks.index(max(ranks))] if ranks.count(max(ranks)) == 1 else None


def _fold(text: str) -> str:
    """People leave the accents off a name."""
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))).casefold()


def _find(author: str, words: list[re.Match[str]]) -> int | None:
    """Where the words name this author."""
    for word in words:
        if (skipped := _name_start(author, word[0])) is not None:
            return word.start() + skipped
    return None


@lru_cache(maxsize=16384)
def _name_start(author: str, word: str) -> int | None:
    """Where in a word the author's name starts. Either part of a name may be the family name."""
    parts = [_fold(part) for part in _NAME.findall(author)]
    name = _fold(word).removesuffix("'s").removesuffix("’s").removesuffix("他")
    if name in parts:
        return 0
    if not re.match(_JAPANESE_NAME, name):
        return None
    # Japanese has no space between the parts of a name, nor between a name and the word before it.
    return next((at for at in range(max(1, len(name) - 1)) if "".join(parts).startswith(name[at:])), None)
