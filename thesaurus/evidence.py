"""What the dictionaries and the corpora say about each pair of keys, as sparse matrices."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from tenkyo.language.folding import KANJI
from tenkyo.language.japanese import is_japanese
from tenkyo.language.words import Kind

from thesaurus.corpus import DIMENSIONS, Usage
from thesaurus.lexicons import Lexicons, Synset, short_key

Matrix = sparse.csr_array

# Hypernym, hyponym, similar to, see also, verb group, derivation, pertainym, attribute and cause.
_LINKS = frozenset("@~&^$+\\=>")
# What a sense that was never tagged counts as, if the word is its first and is not a name.
UNTAGGED = 0.5
# A sense is never ruled out by the company that its words keep.
MIN_SENSE_WEIGHT = 0.15
# "used" and "using" are mostly forms of "use", and seldom the headwords that WordNet lists.
INFLECTED_SHARE = 0.05

FEATURES = (
    "senses",
    "any sense",
    "links",
    "glosses",
    "sudachi",
    "company",
    "close company",
    "kanji",
    "rare",
    "count of the rarer",
    "count of the commoner",
    "part",
)


def matrix(cells: Iterable[tuple[int, int, float]], rows: int, columns: int) -> Matrix:
    """Repeated cells add up."""
    row, column, value = zip(*cells, strict=True)
    return Matrix((np.array(value, np.float32), (row, column)), shape=(rows, columns))


@dataclass(frozen=True)
class Evidence:
    keys: list[str]
    numbers: dict[str, int]
    counts: np.ndarray
    japanese: np.ndarray
    senses: Matrix
    """Keys by synsets: the square root of the estimated share of a key's uses that have this sense."""
    links: Matrix
    """Synsets by synsets."""
    glosses: Matrix
    """Keys by the English words of their synsets, as unit vectors."""
    sudachi: Matrix
    """1 for keys of one group, and a half if one of them usually means something else."""
    vectors: np.ndarray
    """Zero for a key that is too rare to have one."""
    kanji: Matrix
    open_class: np.ndarray
    """Not a name or a number, whose neighbours are other things of its sort."""

    def pairs(self, cells: Iterable[tuple[str, str]]) -> Matrix:
        size = len(self.keys)
        return matrix(((self.numbers[a], self.numbers[b], 1) for a, b in cells), size, size).sign()

    def company(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        chunks = zip(np.array_split(a, 100), np.array_split(b, 100), strict=True)
        return np.concatenate([np.einsum("ij,ij->i", self.vectors[x], self.vectors[y]) for x, y in chunks])

    def candidates(self, japanese: bool) -> tuple[np.ndarray, np.ndarray]:
        """The pairs in one language that a dictionary ties together, in both orders."""
        senses = self.senses.multiply((self.japanese == japanese)[:, None]).tocsr()
        ties = senses @ (senses + senses @ self.links).T
        if japanese:
            ties += self.sudachi
        a, b = (ties + ties.T).nonzero()
        return a[a != b], b[a != b]

    def features(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """A row of `FEATURES` for each pair."""
        senses = products(self.senses, self.senses, a, b)
        company = np.maximum(self.company(a, b), 0)
        has_vector = self.vectors.any(axis=1)
        return np.column_stack(
            [
                np.sqrt(senses),
                senses > 0,
                np.sqrt(np.minimum(products(self.senses @ self.links, self.senses, a, b), 1)),
                np.sqrt(products(self.glosses, self.glosses, a, b)),
                self.sudachi[a, b],
                company,
                company**2,
                products(self.kanji, self.kanji, a, b),
                ~(has_vector[a] & has_vector[b]),
                np.log1p(np.minimum(self.counts[a], self.counts[b])),
                np.log1p(np.maximum(self.counts[a], self.counts[b])),
                self.parts(a, b),
            ]
        )

    def parts(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Whether one key of each pair is a compound that holds the other."""
        padded = [f" {key} " for key in self.keys]
        pairs = zip(a.tolist(), b.tolist(), strict=True)
        return np.array([padded[x] in padded[y] or padded[y] in padded[x] for x, y in pairs])


def products(left: Matrix, right: Matrix, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The product of row `a[i]` of `left` and row `b[i]` of `right`, for each i."""
    chunks = zip(np.array_split(a, 50), np.array_split(b, 50), strict=True)
    return np.concatenate([left[x].multiply(right[y]).sum(axis=1) for x, y in chunks])


def gather(lexicons: Lexicons, usage: Usage) -> Evidence:
    keys = sorted(lexicons.keys() | usage.vectors.keys())
    numbers = {key: number for number, key in enumerate(keys)}
    size, synsets = len(keys), list(lexicons.synsets.values())
    japanese = np.array([bool(is_japanese(key)) for key in keys])
    weights = (*_english_senses(synsets, usage), *_japanese_senses(synsets, usage))
    shares = normalize(matrix(((numbers[key], *cell) for key, *cell in weights), size, len(synsets)), "l1")
    senses = Matrix(shares).sqrt()
    vectors = np.zeros((size, DIMENSIONS - 1), np.float32)
    vectors[[numbers[key] for key in usage.vectors]] = list(usage.vectors.values())
    kanji = (
        (row, ord(letter), 1) for row, key in enumerate(keys) for letter in re.findall(f"[{KANJI}]", key)
    )
    closed = (Kind.NAME, Kind.NUMBER)
    return Evidence(
        keys,
        numbers,
        np.array([usage.counts[key] for key in keys]),
        japanese,
        senses,
        _links(lexicons.synsets),
        Matrix(normalize(senses @ senses.multiply(~japanese[:, None]).T)),
        matrix(((numbers[a], numbers[b], value) for (a, b), value in _sudachi(lexicons).items()), size, size),
        vectors,
        Matrix(normalize(matrix(kanji, size, 0x40000))),
        np.array([all(usage.kinds.get(term) not in closed for term in key.split(" ")) for key in keys]),
    )


def _english_senses(synsets: list[Synset], usage: Usage) -> Iterator[tuple[str, int, float]]:
    """A stem's senses are those of its words, in proportion to how often each word is written."""
    words: dict[str, dict[str, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
    for column, synset in enumerate(synsets):
        inflections = ((form, synset.counts[0]) for form in synset.irregular)
        for place, (word, count) in enumerate(
            [*zip(synset.english, synset.counts, strict=True), *inflections]
        ):
            if key := short_key(word):
                prior = UNTAGGED / (1 + place) * (1 if word.islower() else MIN_SENSE_WEIGHT)
                words[key][word.lower()][column] = count + prior
    for key, spellings in words.items():
        for word, senses in spellings.items():
            share = (1 + usage.spellings[word]) / sum(senses.values())
            if word.endswith(("ed", "ing", "s")) and len(word) > min(map(len, spellings)):
                share *= INFLECTED_SHARE
            yield from ((key, column, share * weight) for column, weight in senses.items())


def _japanese_senses(synsets: list[Synset], usage: Usage) -> Iterator[tuple[str, int, float]]:
    """A word's usual senses hold another word that keeps the same company."""
    for column, synset in enumerate(synsets):
        known = {key: usage.vectors[key] for key in synset.japanese if key in usage.vectors}
        for key in synset.japanese:
            fits = [float(known[key] @ known[other]) for other in known if key in known and other != key]
            yield key, column, max([MIN_SENSE_WEIGHT, *fits]) * synset.prominence


def _links(synsets: dict[str, Synset]) -> Matrix:
    """Links count for less where there are many: "person" has hundreds of hyponyms."""
    columns = {name: column for column, name in enumerate(synsets)}
    cells = (
        (columns[name], columns[target], 1)
        for name, synset in synsets.items()
        for symbol, target, _, _ in synset.pointers
        if symbol in _LINKS
    )
    links = matrix(cells, len(columns), len(columns))
    links = (links + links.T).sign()
    damping = sparse.diags_array(np.maximum(links.sum(axis=1), 1) ** -0.25)
    return Matrix(damping @ links @ damping)


def _sudachi(lexicons: Lexicons) -> dict[tuple[str, str], float]:
    loose = (pair for group in lexicons.groups for pair in permutations({*group.plain, *group.ambiguous}, 2))
    tight = (pair for group in lexicons.groups for pair in permutations(group.plain, 2))
    return dict.fromkeys(loose, 0.5) | dict.fromkeys(tight, 1.0)
