"""Japanese words to bunsetsu: a content word with the function words that follow it.

This and `dependencies` are linear models over hashed conjunctions of attributes. An attribute is a
checksum, and a conjunction is their sum, so that a whole sentence is scored in a few array operations.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import combinations, count, pairwise, repeat
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tenkyo.language.words import Kind, Word

Bunsetsu = tuple[Word, ...]
Slots = NDArray[np.int32]
Weights = NDArray[np.int8] | NDArray[np.float32]

WEIGHTS_FILE = Path(__file__).with_name("data") / "parser.npz"
# At a byte a weight, both tables stay in the processor's cache.
TABLE_SIZE = 1 << 18


@cache
def load_weights(model: str) -> Weights:
    with np.load(WEIGHTS_FILE) as tables:
        return np.asarray(tables[model], np.int8)


@lru_cache(maxsize=16384)
def _checksum(role: str, number: int, value: object) -> int:
    # The product breaks CRC's linearity, which would make different sums collide.
    return (crc32(f"{role}{number}={value}".encode()) * 2654435761 >> 16) % TABLE_SIZE


def checksums(role: str, values: Iterable[object]) -> list[int]:
    return list(map(_checksum, repeat(role), count(), values))


def conjoin(attributes: Slots, templates: NDArray[np.intp]) -> Slots:
    """The slot of each template (a row of attribute numbers) for each case (a column of `attributes`)."""
    slots: Slots = attributes[templates].sum(axis=1, dtype=np.int32) & (TABLE_SIZE - 1)
    return slots


# Two words before a boundary and two after it, each with a lemma, a part of speech and a form.
_PLACES = 4
_TEMPLATES = np.array(
    [(a, a, a) for a in range(12)]
    + [(a, b, b) for a, b in combinations(range(12), 2) if b // 3 - a // 3 == 1]
    + [(a, b, c) for a in (0, 1, 9, 10) for b in (3, 4) for c in (6, 7)]
)
_EDGE = Word("", "", "", Kind.SYMBOL)


@lru_cache(maxsize=16384)
def _attributes(word: Word) -> Slots:
    values = (word.lemma, word.pos, word.form or word.kind.name)
    return np.array([checksums(f"word{place}", values) for place in range(_PLACES)], np.int32)


def boundary_slots(words: Sequence[Word]) -> Slots:
    """A column of slots for the place before each word but the first."""
    table = np.array([_attributes(word) for word in (_EDGE, *words, _EDGE)])
    columns = [table[place : place + len(words) - 1, place] for place in range(_PLACES)]
    return conjoin(np.hstack(columns).T, _TEMPLATES)


def chunk(words: Sequence[Word], weights: Weights | None = None) -> tuple[Bunsetsu, ...]:
    if not words:
        return ()
    weights = load_weights("bunsetsu") if weights is None else weights
    cuts = np.flatnonzero(weights.take(boundary_slots(words)).sum(axis=0) > 0) + 1
    return tuple(tuple(words[start:end]) for start, end in pairwise([0, *cuts.tolist(), len(words)]))
