"""The first paper's distance between two texts (Fukaya et al. 2002, section 3)."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from tenkyo.language.thesaurus import Thesaurus
from tenkyo.language.words import Kind, Word

FARTHEST = 2.0
_COUNTED = (Kind.NOUN, Kind.NAME, Kind.VERB)


@dataclass(frozen=True, slots=True)
class Tally:
    """What the distance needs of one text."""

    counts: Counter[str]
    compounds: dict[str, list[list[Word]]]


def distance(a: Sequence[Word], b: Sequence[Word], thesaurus: Thesaurus | None) -> float:
    """From 0, for the same nouns and verbs or synonyms of them in the same proportions, to `FARTHEST`."""
    if thesaurus is None:
        return cluster_distance(frequencies(a), frequencies(b), {})
    return tallied_distance(tally(a, thesaurus), tally(b, thesaurus), thesaurus)


def translated_distance(a: Sequence[Word], b: Sequence[Word], thesaurus: Thesaurus) -> float:
    """The same for texts in two languages, with translations in the place of synonyms."""
    first, second = frequencies(a), frequencies(b)
    return cluster_distance(first, second, clusters(first + second, thesaurus.translations))


def tally(words: Sequence[Word], thesaurus: Thesaurus) -> Tally:
    return Tally(frequencies(words), _compounds(words, thesaurus))


def tallied_distance(a: Tally, b: Tally, thesaurus: Thesaurus) -> float:
    first, second = _joined(a, b, thesaurus), _joined(b, a, thesaurus)
    both = first | {key: count + first.get(key, 0) for key, count in second.items()}
    return cluster_distance(first, second, clusters(both, thesaurus.synonyms))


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
    """The words that UniDic splits. English has spaces, and needs none of this."""
    content = [word for word in words if word.pos and word.term]
    found: dict[str, list[list[Word]]] = {}
    for start, end, key in thesaurus.compounds([word.term for word in content]):
        found.setdefault(key, []).append(content[start:end])
    return found


def _joined(ours: Tally, theirs: Tally, thesaurus: Thesaurus) -> dict[str, int]:
    """Our counts, with 計算 and 機 as one word where the other text has コンピューター instead."""
    if not ours.compounds:
        return dict(ours.counts)
    counts = ours.counts.copy()
    others = {*theirs.counts, *theirs.compounds} - {*ours.counts, *ours.compounds}
    for key, places in ours.compounds.items():
        if not others.isdisjoint(thesaurus.synonyms(key)):
            for parts in map(frequencies, places):
                # Compounds overlap, and a word can be part of only one.
                if parts and all(counts[term] >= count for term, count in parts.items()):
                    counts.subtract(parts)
                    counts[key] += 1
    return dict(+counts)
