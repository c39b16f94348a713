"""Sentences as arrays of what they hold: terms, pairs of neighbouring terms, and kanji."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from tenkyo.language.background import Keys, pair_keys
from tenkyo.language.prose import Sentence

TERM, PAIR, KANJI = range(3)

_key = attrgetter("key")


@dataclass(frozen=True, slots=True)
class Features:
    """Parallel arrays, with one entry for each occurrence."""

    keys: Keys
    rows: NDArray[np.intp]
    """Which sentence it is in."""
    kinds: NDArray[np.intp]


def keys_of(sentences: Sequence[Sentence]) -> Features:
    numbers = np.arange(len(sentences))
    words = np.fromiter(map(_key, chain.from_iterable(s.words for s in sentences)), np.uint32)
    terms, term_rows = words[words != 0], numbers.repeat([len(s.words) for s in sentences])[words != 0]
    together = term_rows[:-1] == term_rows[1:]
    texts = ["" if s.text.isascii() else s.text for s in sentences]
    characters = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
    is_kanji = (characters >= ord("一")) & (characters <= ord("鿿"))
    keys = [terms, pair_keys(terms[:-1], terms[1:])[together], characters[is_kanji]]
    rows = [term_rows, term_rows[1:][together], numbers.repeat([len(text) for text in texts])[is_kanji]]
    return Features(np.concatenate(keys), np.concatenate(rows), np.arange(3).repeat([len(k) for k in keys]))
