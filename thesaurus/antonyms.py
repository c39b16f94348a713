"""Which keys are opposites."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations, product

import numpy as np

from thesaurus.evidence import Evidence, Matrix, matrix, products
from thesaurus.lexicons import Lexicons, short_key

# WordNet opposes words, not concepts. Carried over to the other words of two synsets, an opposition holds
# when those are usual senses of both, and less is asked of words that also keep the same company.
MIN_OPPOSITION = 0.3
MIN_OPPOSITION_IN_COMPANY = 0.1
MIN_COMPANY = 0.4
# WordNet's own pairs are dropped only when the senses are far-fetched.
MIN_DIRECT_OPPOSITION = 0.1
# "Tiny" is opposed to "large" only through "small".
SATELLITE_WEIGHT = 0.5
# Two kanji are opposites (上 and 下) if they alone tell this many pairs of antonyms apart.
MIN_KANJI_PAIRS = 3
_NEGATIONS = "不非無未"


def opposition(lexicons: Lexicons, evidence: Evidence) -> Matrix:
    """How much more two keys' senses are opposed than shared."""
    columns = {name: column for column, name in enumerate(lexicons.synsets)}

    def pointers(wanted: str) -> Matrix:
        cells = (
            (columns[name], columns[target], 1)
            for name, synset in lexicons.synsets.items()
            for symbol, target, _, _ in synset.pointers
            if symbol == wanted
        )
        return matrix(cells, len(columns), len(columns)).sign()

    direct = pointers("!")
    indirect = SATELLITE_WEIGHT * (pointers("&") @ direct)
    senses = evidence.senses
    a, b = (opposed := (senses @ (direct + indirect + indirect.T) @ senses.T).tocoo()).coords
    excess = opposed.data - products(senses, senses, a, b) - evidence.sudachi[a, b]
    keep = (excess > 0) & (a != b) & (evidence.japanese[a] == evidence.japanese[b])
    return Matrix((excess[keep], (a[keep], b[keep])), shape=opposed.shape)


def antonyms(lexicons: Lexicons, evidence: Evidence, opposed: Matrix) -> Matrix:
    keys = evidence.keys
    cells = opposed.tocoo()
    a, b = cells.coords
    bar = np.where(evidence.company(a, b) >= MIN_COMPANY, MIN_OPPOSITION_IN_COMPANY, MIN_OPPOSITION)
    bar[evidence.pairs(_direct(lexicons))[a, b] > 0] = MIN_DIRECT_OPPOSITION
    keep = cells.data >= bar
    pairs = {(keys[x], keys[y]) for x, y in zip(a[keep], b[keep], strict=True)}
    pairs |= {pair for left, right in lexicons.opposites for pair in product(left, right)}
    pairs |= {
        (key, key[2:])
        for key in keys
        if key[0] in _NEGATIONS and key[1:2] == " " and key[2:] in evidence.numbers
    }
    pairs |= set(_by_kanji(pairs, evidence))
    found = evidence.pairs((x, y) for x, y in pairs if x != y)
    return (found + found.T).sign()


def _direct(lexicons: Lexicons) -> Iterator[tuple[str, str]]:
    for synset in lexicons.synsets.values():
        for symbol, target, start, end in synset.pointers:
            if symbol == "!":
                a, b = (
                    short_key(synset.english[start - 1]),
                    short_key(lexicons.synsets[target].english[end - 1]),
                )
                if a and b:
                    yield a, b


def _by_kanji(known: set[tuple[str, str]], evidence: Evidence) -> Iterator[tuple[str, str]]:
    """Words such as 上段 and 下段, which differ in opposite kanji and keep the same company."""
    frames = defaultdict(list)
    for number in np.flatnonzero(evidence.vectors.any(axis=1) & evidence.open_class):
        key = evidence.keys[number]
        for at, letter in enumerate(key):
            if letter >= "一":
                frames[key[:at], key[at + 1 :]].append((letter, key, evidence.vectors[number]))
    near = [
        ((x, y), (a, b))
        for frame, words in frames.items()
        if any(frame)
        for (x, a, first), (y, b, second) in permutations(words, 2)
        if first @ second >= MIN_COMPANY
    ]
    votes = Counter(letters for letters, (a, b) in near if (a, b) in known or (b, a) in known)
    return (words for letters, words in near if votes[letters] >= MIN_KANJI_PAIRS)
