"""Which keys are opposites."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from thesaurus.corpus import NEGATIONS
from thesaurus.evidence import Evidence, Matrix, matrix, products
from thesaurus.lexicons import Lexicons, short_key

# WordNet opposes words, not concepts. Carried over to the other words of two synsets, an opposition holds
# when those are usual senses of both, and less is asked of words that also keep the same company.
MIN_OPPOSITION = 0.35
MIN_OPPOSITION_IN_COMPANY = 0.2
MIN_COMPANY = 0.4
# WordNet's own pairs are dropped only when the senses are far-fetched.
MIN_DIRECT_OPPOSITION = 0.1
# "Tiny" is opposed to "large" only through "small".
SATELLITE_WEIGHT = 0.5
# Words that differ only in such a pair (上段 and 下段) are opposites if they keep the same company.
_OPPOSITE_KANJI = """上下 高低 増減 加減 入出 大小 長短 多少 強弱 前後 左右 内外 有無 開閉
    新旧 正負 昇降 送受 始終 遠近 軽重 深浅 広狭 良悪 善悪 優劣 動静 公私
    東西 南北 男女 父母 陰陽 勝敗 売買 同異 親子 単複 初末""".split()  # noqa: SIM905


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
    keep = (cells.data >= bar) & (evidence.counts[a] + evidence.counts[b] > 0)
    pairs = {(keys[x], keys[y]) for x, y in zip(a[keep], b[keep], strict=True)}
    pairs |= {pair for left, right in lexicons.opposites for pair in product(left, right)}
    pairs |= {
        (key, key[2:])
        for key in keys
        if key[0] in NEGATIONS and key[1:2] == " " and key[2:] in evidence.numbers
    }
    pairs |= set(_by_kanji(evidence))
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


def _by_kanji(evidence: Evidence) -> Iterator[tuple[str, str]]:
    for first, second in _OPPOSITE_KANJI:
        for number in np.flatnonzero(evidence.kanji[:, [ord(first)]].toarray()[:, 0] * evidence.open_class):
            key = evidence.keys[number]
            other = evidence.numbers.get(key.replace(first, second))
            if other and evidence.vectors[number] @ evidence.vectors[other] >= MIN_COMPANY:
                yield key, evidence.keys[other]
