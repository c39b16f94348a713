"""The first paper's distance between two texts (Fukaya et al. 2002, section 3)."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from tenkyo.language.thesaurus import Thesaurus
from tenkyo.language.words import Kind, Word

FARTHEST = 2.0
_COUNTED = (Kind.NOUN, Kind.NAME, Kind.VERB)


def distance(a: Sequence[Word], b: Sequence[Word], thesaurus: Thesaurus | None) -> float:
    """From 0, for the same nouns and verbs or synonyms of them in the same proportions, to `FARTHEST`."""
    if thesaurus is None:
        return cluster_distance(frequencies(a), frequencies(b), {})
    first, second = frequencies(a), frequencies(b)
    compounds_a, compounds_b = _compounds(a, thesaurus), _compounds(b, thesaurus)
    keys_a, keys_b = {*first, *compounds_a}, {*second, *compounds_b}
    _join(first, compounds_a, keys_b - keys_a, thesaurus)
    _join(second, compounds_b, keys_a - keys_b, thesaurus)
    return cluster_distance(first, second, clusters(first + second, thesaurus.synonyms))


def frequencies(words: Iterable[Word]) -> Counter[str]:
    """Of the nouns and verbs."""
    return Counter([word.term for word in words if word.kind in _COUNTED])


def clusters(counts: Mapping[str, int], synonyms: Callable[[str], frozenset[str]]) -> dict[str, str]:
    """Each key's cluster, named after its most frequent key, of which all the others are synonyms.

    The paper joins two clusters when any of their words are synonyms. That chains through words with
    several senses until, in a long text, most words are in one cluster.
    """
    free = set(counts)
    leaders = {}
    for key in sorted(sorted(counts), key=counts.__getitem__, reverse=True):
        if key in free:
            free.remove(key)
            for member in free & synonyms(key):
                free.remove(member)
                leaders[member] = key
    return leaders


def cluster_distance(a: Mapping[str, int], b: Mapping[str, int], cluster_of: Mapping[str, str]) -> float:
    """The L1 distance between relative frequencies. A key that is in no cluster is a cluster of its own."""
    total_a, total_b = sum(a.values()), sum(b.values())
    if not (total_a and total_b):
        # With nothing to compare, there is no sign of imitation.
        return FARTHEST
    # Whole numbers keep the ends of the range exact.
    surplus: dict[str, int] = {}
    for counts, scale in ((a, total_b), (b, -total_a)):
        for key, count in counts.items():
            cluster = cluster_of.get(key, key)
            surplus[cluster] = surplus.get(cluster, 0) + count * scale
    return sum(map(abs, surplus.values())) / (total_a * total_b)


def _compounds(words: Sequence[Word], thesaurus: Thesaurus) -> dict[str, list[list[Word]]]:
    content = [word for word in words if word.term]
    found: dict[str, list[list[Word]]] = {}
    for start, end, key in thesaurus.compounds([word.term for word in content]):
        found.setdefault(key, []).append(content[start:end])
    return found


def _join(
    counts: Counter[str], compounds: dict[str, list[list[Word]]], others: set[str], thesaurus: Thesaurus
) -> None:
    """Count 計算 and 機 as one word where the other text has コンピューター instead."""
    for key, places in compounds.items():
        if not others.isdisjoint(thesaurus.synonyms(key)):
            for parts in map(frequencies, places):
                # Compounds overlap, and a word can be part of only one.
                if parts and all(counts[term] >= count for term, count in parts.items()):
                    counts.subtract(parts)
                    counts[key] += 1
