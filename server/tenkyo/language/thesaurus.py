"""Synonyms, antonyms, translations and concept similarity, in Japanese and English.

A key is a term as the analyser gives it, or a compound's terms joined by single spaces: "計算 機".
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType

from tenkyo.language.thesaurus_entries import read_groups
from tenkyo.language.thesaurus_table import Relation, Table

TABLE = Path(__file__).parent / "data" / "thesaurus.bin"

# Holds the vocabulary of a thesis, at a few kilobytes for a common word.
_MEMO = 8192


def concept_similarity(common_depth: int, depth_a: int, depth_b: int) -> float:
    """The papers' formula, for two concepts and their deepest common ancestor."""
    return 2 * common_depth / (depth_a + depth_b)


class Thesaurus:
    """Safe to share between threads. A key that it does not know has no relations."""

    def __init__(self, table: Table, groups: Iterable[frozenset[str]] = ()) -> None:
        self._table = table
        self._own: dict[str, frozenset[str]] = {}
        self._own_lengths: dict[str, int] = {}
        for group in groups:
            for key in group:
                self._own[key] = self._own.get(key, frozenset()) | group - {key}
                first, *rest = key.split(" ")
                self._own_lengths[first] = max(self._own_lengths.get(first, 0), 1 + len(rest))
        # Memos belong to the instance, so that they go when a synonym file is edited.
        memo = lru_cache(_MEMO)
        self.synonyms = memo(self._synonyms)
        """Keys that share a usual sense with this one. Never antonyms, nor siblings such as 犬 and 猫."""
        self.antonyms = memo(self._antonyms)
        self.related = memo(self._related)
        """Keys that a paraphrase may put in this one's place, strongest first, with a strength up to 1."""
        self.translations = memo(self._translations)
        """Keys of the other language."""
        self._known = memo(self._is_key)
        self._longest = memo(self._longest_compound)
        self._lineage = memo(self._concept_lineage)
        self._ancestors = memo(self._key_ancestors)

    def similarity(self, a: str, b: str) -> float:
        """`concept_similarity` of two keys' closest senses. It is high for antonyms and siblings too."""
        if a == b or b in self.synonyms(a):
            return 1.0
        above_a, above_b = self._ancestors(a), self._ancestors(b)
        return max(
            (
                concept_similarity(above_a[common][0], above_a[common][1], above_b[common][1])
                for common in above_a.keys() & above_b.keys()
            ),
            default=0.0,
        )

    def compounds(self, terms: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """Each key of several terms that is `terms[start:end]`, as (start, end, key). They may overlap."""
        for start, longest in enumerate(map(self._longest, terms)):
            if longest:
                key = terms[start]
                for end, term in enumerate(terms[start + 1 : start + longest], start + 2):
                    key = f"{key} {term}"
                    if self._known(key):
                        yield start, end, key

    def _synonyms(self, key: str) -> frozenset[str]:
        return frozenset(self._table.neighbours(key, Relation.SYNONYM)).union(self._own.get(key, ()))

    def _antonyms(self, key: str) -> frozenset[str]:
        return frozenset(self._table.neighbours(key, Relation.ANTONYM)).difference(self._own.get(key, ()))

    def _related(self, key: str) -> Mapping[str, float]:
        own = dict.fromkeys(sorted(self._own.get(key, ())), 1.0)
        return MappingProxyType(own | self._table.neighbours(key, Relation.RELATED) | own)

    def _translations(self, key: str) -> frozenset[str]:
        return frozenset(self._table.neighbours(key, Relation.TRANSLATION))

    def _is_key(self, key: str) -> bool:
        return key in self._own or self._table.find(key) is not None

    def _targets(self, key: str, relation: Relation) -> list[int]:
        node = self._table.find(key)
        return [] if node is None else self._table.targets(node, relation)

    def _longest_compound(self, term: str) -> int:
        return max([self._own_lengths.get(term, 0), *self._targets(term, Relation.COMPOUND)])

    def _concept_lineage(self, concept: int) -> dict[int, int]:
        """The depths of a concept and its ancestors, along the longest path from a root, whose depth is 1."""
        depths: dict[int, int] = {}
        for parent in self._table.targets(concept, Relation.CONCEPT):
            depths |= self._lineage(parent)
        return depths | {concept: max(depths.values(), default=0) + 1}

    def _key_ancestors(self, key: str) -> dict[int, tuple[int, int]]:
        """Each concept at or above the key's senses, with its depth and the shallowest such sense's."""
        senses = sorted(self._targets(key, Relation.CONCEPT), key=lambda sense: -self._lineage(sense)[sense])
        return {
            concept: (depth, self._lineage(sense)[sense])
            for sense in senses
            for concept, depth in self._lineage(sense).items()
        }


def load_thesaurus(user_files: tuple[Path, ...] = ()) -> Thesaurus:
    """The built-in table with the writer's synonym files, or `Refused`. One object until a file changes."""
    return _load(user_files, tuple(map(_stamp, user_files)))


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        # Reading it will name the cause.
        return None
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=4)
def _load(user_files: tuple[Path, ...], _stamps: object) -> Thesaurus:
    return Thesaurus(Table(TABLE), [group for path in user_files for group in read_groups(path)])
