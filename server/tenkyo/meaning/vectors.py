"""A vector for each passage of a library, to search it by meaning.

A passage's vector is the sum of its words' embeddings. The model then reads a library's vocabulary, which
is a fiftieth of its text. Whole sentences are read later, and only in the passages that a search proposes.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from tenkyo.language.background import Floats, rarity
from tenkyo.language.japanese import is_japanese
from tenkyo.language.prose import Sentence, analyse
from tenkyo.library.passages import Passage
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Source
from tenkyo.meaning.catalogue import DIMENSIONS
from tenkyo.meaning.models import Codes, Models, codes_of, unit

OFFSET_FILE = Path(__file__).with_name("offset.npy")
"""From a text's vector in English to its vector in Japanese. `training/meaning_translation.py` writes it."""

# Passages with fewer distinct words are headings and the debris of tables. They get no vector.
FEWEST_WORDS = 4
# What a library's passages differ in least is magnified most. This share of the mean variance bounds that.
DAMPING = 0.1
# The mean variance of a few hundred texts of one field. It stands in where a library is too small to tell.
USUAL_VARIANCE = 1e-4
# So many vectors are unpacked at once, in 12 MB.
_STEP = 8192


def mostly_japanese(paragraphs: Sequence[str]) -> bool:
    """A Japanese text with English examples, or an English abstract, still is."""
    japanese = sum(len(text) for text in paragraphs if is_japanese(text))
    return 2 * japanese > sum(map(len, paragraphs))


def content_words(sentences: Iterable[Sentence]) -> tuple[list[str], Floats]:
    """The distinct ones, uninflected if they are Japanese, and their rarities."""
    keys = {
        word.lemma if word.form else word.surface.lower(): word.key
        for sentence in sentences
        for word in sentence.words
        if word.term
    }
    return list(keys), rarity(np.array(list(keys.values()), np.uint32))


def gists(texts: Sequence[Sequence[Sentence]], models: Models) -> Floats:
    """A row for each text: of length 1, or 0 if it has too few words."""
    bags = [content_words(sentences) for sentences in texts]
    rows = {word: row for row, word in enumerate({word: None for words, _ in bags for word in words})}
    vectors, sums = models.embed(list(rows)), np.zeros((len(texts), DIMENSIONS), np.float32)
    for at, (words, rarities) in enumerate(bags):
        if len(words) >= FEWEST_WORDS:
            sums[at] = np.sqrt(rarities) @ vectors[[rows[word] for word in words]]
    return unit(sums)


def embed_passages(passages: Sequence[Passage], models: Models) -> Codes:
    texts = tuple(passage.masked for passage in passages)
    return models.kept(texts, lambda: codes_of(gists([analyse(text).sentences for text in texts], models)))


@cache
def _offset() -> Floats:
    return np.asarray(np.load(OFFSET_FILE), np.float32)


class Vectors:
    """Those of the sources in one language, spread out so that what all of them share counts for nothing."""

    def __init__(self, sources: Mapping[Path, Codes], japanese: bool) -> None:
        self.japanese = japanese
        self.paths = list(sources)
        self._firsts = np.cumsum([0, *map(len, sources.values())])
        self._codes = np.concatenate(list(sources.values()))
        self.size = max(1, int(self._codes.any(axis=1).sum()))
        """The number of passages that have a vector."""
        self._centre = sum(unit(part).sum(axis=0) for part in self._parts()) / self.size
        moments = sum(rows.T @ rows for rows in map(self._centred, map(unit, self._parts()))) / self.size
        variances, axes = np.linalg.eigh(moments)
        self._spread = axes / np.sqrt(variances.clip(0) + DAMPING * max(variances.mean(), USUAL_VARIANCE))
        spread = [codes_of(self._centred(unit(part)) @ self._spread) for part in self._parts()]
        self._codes = np.concatenate(spread)
        self._scales = np.concatenate([1 / np.linalg.norm(part, axis=1).clip(1) for part in self._parts()])

    def _parts(self) -> Iterable[Floats]:
        return (self._codes[at : at + _STEP].astype(np.float32) for at in range(0, len(self._codes), _STEP))

    def _centred(self, vectors: Floats, shift: Floats | float = 0.0) -> Floats:
        return np.asarray((vectors + shift - self._centre) * vectors.any(axis=1, keepdims=True), np.float32)

    def queries(self, gists: Floats, japanese: bool) -> Floats:
        """Texts of that language, as this library sees them."""
        return unit(self._centred(gists, (self.japanese - japanese) * _offset()) @ self._spread)

    def nearest(
        self, queries: Floats, limit: int, hidden: frozenset[Path], least: float = -1.0
    ) -> list[tuple[Path, int]]:
        """The sources and numbers of the passages nearest to any query, if their cosine is above `least`."""
        cosines = np.hstack([queries @ part.T for part in self._parts()]) * self._scales
        for number, path in enumerate(self.paths):
            if path in hidden:
                cosines[:, self._firsts[number] : self._firsts[number + 1]] = -np.inf
        best = np.argpartition(-cosines, min(limit, len(self._codes)) - 1, axis=1)[:, :limit]
        rows = np.unique(best[np.take_along_axis(cosines, best, axis=1) > least])
        owners = self._firsts.searchsorted(rows, "right") - 1
        return [(self.paths[n], int(row - self._firsts[n])) for n, row in zip(owners, rows, strict=True)]


@dataclass(slots=True)
class _Known:
    sources: dict[Source, tuple[bool, Codes]] = field(default_factory=dict)
    """Whether each is in Japanese. A source's record changes with its file."""
    vectors: dict[bool, Vectors] = field(default_factory=dict)
    of: tuple[Source, ...] = ()
    """The sources that `vectors` holds."""


_known: WeakKeyDictionary[Models, _Known] = WeakKeyDictionary()


def open_vectors(library: Library, models: Models) -> Mapping[bool, Vectors]:
    """By whether their sources are in Japanese. Work that is cut short is not lost."""
    known, sources = _known.setdefault(models, _Known()), tuple(library.sources.values())
    if known.of != sources:
        for done, source in enumerate(sources):
            if source not in known.sources:
                models.checkpoint()
                models.progress("embedding", done, len(sources))
                passages = library.passages(source.path)
                japanese = mostly_japanese([passage.masked for passage in passages])
                known.sources[source] = japanese, embed_passages(passages, models)
        known.sources = {source: known.sources[source] for source in sources}
        languages: dict[bool, dict[Path, Codes]] = {}
        for source, (japanese, codes) in known.sources.items():
            languages.setdefault(japanese, {})[source.path] = codes
        known.vectors = {japanese: Vectors(each, japanese) for japanese, each in languages.items()}
        known.of = sources
    return known.vectors
