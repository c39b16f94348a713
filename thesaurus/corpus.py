"""What running text says about words: how often each occurs, and in which company."""

import json
from array import array
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from tenkyo.language.folding import fold
from tenkyo.language.japanese import is_japanese
from tenkyo.language.prose import words
from tenkyo.language.words import Kind

MAX_TERMS = 4
"""Longer headwords are names and sayings."""
NEGATIONS = frozenset("不非無未")
# These make opposites too freely for a dictionary to list: 不均一, 高精度 and 低精度.
_PREFIXES = NEGATIONS | frozenset("高低")
# Fewer occurrences than this say little about a word's company.
MIN_COUNT = 8
DIMENSIONS = 200
# Levy, Goldberg and Dagan (2015): flattening the contexts' counts keeps PMI from favouring rare ones.
CONTEXT_SMOOTHING = 0.75


@dataclass(frozen=True)
class Usage:
    counts: Counter[str]
    """Of keys, compounds included."""
    spellings: Counter[str]
    """Of English words as they are written, since one stem covers several."""
    kinds: dict[str, Kind]
    """Each term's usual kind."""
    vectors: dict[str, np.ndarray]
    """Unit vectors of Japanese keys, whose product is high for words that keep the same company."""


def paragraphs(papers: Path, folders: list[Path]) -> Iterator[str]:
    for line in papers.read_text("utf-8").splitlines():
        yield from (paragraph["text"] for paragraph in json.loads(line)["paragraphs"])
    for folder in folders:
        for path in sorted(folder.glob("*.txt")):
            yield from path.read_text("utf-8").splitlines()


def measure(texts: Iterator[str], keys: Collection[str]) -> Usage:
    """Count every term, the compounds among `keys`, and words with a prefix that makes opposites."""
    starts = {key.rsplit(" ", cut)[0] for key in keys for cut in range(key.count(" ") + 1)}
    counts: Counter[str] = Counter()
    spellings: Counter[str] = Counter()
    kinds: Counter[tuple[str, Kind]] = Counter()
    rows: dict[str, int] = {}
    columns: dict[tuple[int, str], int] = {}
    cells = array("i"), array("i")
    for text in texts:
        japanese = is_japanese(text)
        terms, glue = [], [""]
        for word in words(fold(text)):
            if word.term:
                terms.append(word.term)
                glue.append("")
                kinds[word.term, word.kind] += 1
                if not japanese:
                    spellings[word.lemma] += 1
            elif not glue[-1]:
                glue[-1] = word.lemma
        for start, end, key in _occurrences(terms, keys, starts):
            counts[key] += 1
            if japanese:
                contexts = _contexts(terms, glue, start, end)
                cells[0].extend([rows.setdefault(key, len(rows))] * len(contexts))
                cells[1].extend([columns.setdefault(context, len(columns)) for context in contexts])
    matrix = sparse.csr_array((np.ones(len(cells[0]), np.float32), cells))
    frequent = [key for key in rows if counts[key] >= MIN_COUNT and is_japanese(key)]
    vectors = _reduce(matrix[[rows[key] for key in frequent]])
    usual_kinds = {term: kind for (term, kind), _ in reversed(kinds.most_common())}
    return Usage(counts, spellings, usual_kinds, dict(zip(frequent, vectors, strict=True)))


def _occurrences(terms: list[str], keys: Collection[str], starts: set[str]) -> Iterator[tuple[int, int, str]]:
    for start, key in enumerate(terms):
        yield start, start + 1, key
        if key in _PREFIXES and start + 1 < len(terms) and (pair := f"{key} {terms[start + 1]}") not in keys:
            yield start, start + 2, pair
        for end, term in enumerate(terms[start + 1 : start + MAX_TERMS], start + 2):
            key = f"{key} {term}"
            if key not in starts:
                break
            if key in keys:
                yield start, end, key


def _contexts(terms: list[str], glue: list[str], start: int, end: int) -> list[tuple[int, str]]:
    """The terms nearby, and in place of syntax the two neighbours with the particles that tie them."""
    contexts = [(0, term) for term in terms[max(0, start - 2) : start] + terms[end : end + 2]]
    if start:
        contexts.append((-1, f"{terms[start - 1]} {glue[start]}"))
    if end < len(terms):
        contexts.append((1, f"{glue[end]} {terms[end]}"))
    return contexts


def _reduce(counts: sparse.csr_array) -> np.ndarray:
    """Positive pointwise mutual information, cut down to its main directions."""
    cells = counts[:, counts.sum(axis=0) >= MIN_COUNT].tocoo()
    contexts = cells.sum(axis=0) ** CONTEXT_SMOOTHING
    expected = cells.sum(axis=1)[cells.row] * contexts[cells.col] / contexts.sum()
    cells.data = np.maximum(np.log(cells.data / expected), 0).astype(np.float32)
    directions, sizes, _ = randomized_svd(normalize(cells.tocsr()), DIMENSIONS, n_iter=3, random_state=0)
    return normalize(directions[:, 1:] * np.sqrt(sizes[1:]))
