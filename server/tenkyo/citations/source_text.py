"""A source analysed for look-up, and where a claim's words occur in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tenkyo.citations.query import Language, Query, language_of
from tenkyo.language.background import Floats, Keys, rarity
from tenkyo.language.features import TERM, keys_of
from tenkyo.language.prose import Prose, Sentence, analyse
from tenkyo.library.passages import Passage
from tenkyo.library.snapshot import Library

Numbers = NDArray[np.intp]

# A long paper. Of a longer source, such as a book, only the passages that the index finds are read.
LONGEST_READ_WHOLE = 600
PASSAGES_OF_A_BOOK = 24

_OWN_WORK = re.compile(
    r"本(?:論文|稿|研究|手法|章|書)|我々|われわれ|提案(?:し|する)"
    r"|\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|article|study|work))\b"
)
RESULT = re.compile(
    "結果|確認|示[しさ]|[分わ]か[っる]|有効|できた|得られ|報告|\\b(?:result|show|found|achiev|improv)"
)
_APPARATUS = re.compile(r"[表図式] ?[#\d\ufffc(]|Table|Fig(?:ure|\.)|=")
# So many sentences tell a source's language.
_SAMPLE = 40


@dataclass(frozen=True, slots=True, eq=False)
class SourceText:
    passages: tuple[Passage, ...]
    prose: tuple[Prose, ...]
    sentences: tuple[Sentence, ...]
    firsts: Numbers
    """The number of each passage's first sentence."""
    owners: Numbers
    """The number of each sentence's passage."""
    keys: Keys
    """Every occurrence of a term, pair or kanji, sorted."""
    rows: Numbers
    """The sentence of each occurrence."""
    sizes: Floats
    """How many terms each sentence has."""
    own_work: Floats
    """Whether each sentence speaks of what its authors did."""
    apparatus: Floats
    """Whether each sentence leans on a table, a figure or a formula."""
    results: Floats
    """Whether each sentence tells of a result."""
    centrality: Floats
    """How much each passage is about what the whole source is about."""
    language: Language

    @property
    def path(self) -> Path:
        return self.passages[0].path


@dataclass(frozen=True, slots=True, eq=False)
class Overlap:
    query: Query
    text: SourceText
    counts: Floats
    """How often each sentence (a row) holds each of the query's keys (a column)."""
    soft: Floats
    """For the terms' columns: 1 where the sentence holds the term, and less where it holds a relative."""
    local: Floats
    """The inverse frequency of each key among this source's passages."""
    focus: Floats
    """For each term, a weight that is high if it is rare both in the library and in this source."""

    def by_passage(self, values: Floats) -> Floats:
        """The greatest of each passage's rows."""
        return np.maximum.reduceat(values, self.text.firsts)


def find_overlap(query: Query, library: Library, path: Path) -> Overlap | None:
    """None when the source has no sentence to compare."""
    if library.sources[path].passages <= LONGEST_READ_WHOLE:
        text = _read_whole(tuple(library.passages(path)))
    else:
        hits = library.search(query.terms, PASSAGES_OF_A_BOOK, within=frozenset([path]))
        text = read(sorted((passage for _, passage in hits), key=lambda passage: passage.start))
    return overlap(query, text) if text else None


def overlap_with(query: Query, masked: str) -> Overlap | None:
    """With a text that is in no file, such as a title."""
    text = read([Passage(Path(), 0, masked)])
    return overlap(query, text) if text else None


def overlap(query: Query, text: SourceText) -> Overlap:
    counts = np.zeros((len(text.sentences), len(query.keys)), np.float32)
    np.add.at(counts, _occurrences(text, query.keys), 1)
    soft = np.minimum(counts[:, : len(query.terms)], 1)
    keys, columns, strengths = query.relatives
    rows, found = _occurrences(text, keys)
    np.maximum.at(soft, (rows, columns[found]), strengths[found])
    if query.translated:
        counts[:, : len(query.terms)] = soft
    holders = (np.add.reduceat(counts, text.firsts) > 0).sum(axis=0, dtype=np.float32)
    local = np.log((len(text.passages) + 1) / (holders + 0.5))
    return Overlap(query, text, counts, soft, local, np.sqrt(local * query.weights)[: len(query.terms)])


def _occurrences(text: SourceText, keys: Keys) -> tuple[Numbers, Numbers]:
    """For every occurrence of any of the keys: its sentence, and which key it is."""
    starts = text.keys.searchsorted(keys)
    sizes = text.keys.searchsorted(keys, "right") - starts
    which = np.arange(len(keys)).repeat(sizes)
    return text.rows[np.arange(len(which)) + (starts - sizes.cumsum() + sizes)[which]], which


# Enough for the works that one chapter cites.
@lru_cache(maxsize=64)
def _read_whole(passages: tuple[Passage, ...]) -> SourceText | None:
    return read(passages)


def read(passages: Sequence[Passage]) -> SourceText | None:
    analysed = [(passage, prose) for passage in passages if (prose := analyse(passage.masked)).sentences]
    if not analysed:
        return None
    sentences = tuple(sentence for _, prose in analysed for sentence in prose.sentences)
    lengths = np.array([len(prose.sentences) for _, prose in analysed])
    owners = np.arange(len(analysed)).repeat(lengths)
    features = keys_of(sentences)
    order = features.keys.argsort()
    is_term = features.kinds == TERM
    return SourceText(
        tuple(passage for passage, _ in analysed),
        tuple(prose for _, prose in analysed),
        sentences,
        lengths.cumsum() - lengths,
        owners,
        features.keys[order],
        features.rows[order],
        np.bincount(features.rows[is_term], minlength=len(sentences)).astype(np.float32),
        np.array([bool(_OWN_WORK.search(sentence.text)) for sentence in sentences], np.float32),
        np.array([bool(_APPARATUS.search(sentence.text)) for sentence in sentences], np.float32),
        np.array([bool(RESULT.search(sentence.text)) for sentence in sentences], np.float32),
        _centrality(features.keys[is_term], owners[features.rows[is_term]], len(analysed)),
        language_of(sentences[:: len(sentences) // _SAMPLE + 1]),
    )


def _centrality(keys: Keys, owners: Numbers, size: int) -> Floats:
    """The cosine of each passage's distinct terms with the whole source's, weighted by rarity."""
    distinct, which = np.unique(keys, return_inverse=True)
    passages, terms = np.divmod(np.unique(owners * len(distinct) + which), max(len(distinct), 1))
    weights = rarity(distinct)
    whole = np.log(np.bincount(terms, minlength=len(distinct))) * weights
    products = np.bincount(passages, (weights * whole)[terms], size)
    norms = np.sqrt(np.bincount(passages, weights[terms] ** 2, size) * (whole @ whole))
    return np.asarray(products / np.maximum(norms, 1), np.float32)
