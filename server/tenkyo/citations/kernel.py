"""How alike two dependency trees are: Haga and Arai's tree kernel, and a mended form of it."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from tenkyo.language.background import Floats
from tenkyo.language.dependencies import Tree, parse
from tenkyo.language.prose import Sentence
from tenkyo.language.thesaurus import Thesaurus

# The first paper's threshold for two concepts to count as the same.
NEAR_CONCEPTS = 0.85
# What a dependency is worth when it passes over one node.
SKIP_DECAY = 0.5


@lru_cache(maxsize=2048)
def tree_of(sentence: Sentence) -> Tree:
    return parse(sentence.words)


def links(heads: Sequence[int], skip: float = 0.0) -> Floats:
    """A matrix with 1 from each node to its head, and `skip` to its head's head."""
    direct = (np.array(heads)[:, None] == np.arange(len(heads))).astype(np.float32)
    return np.asarray(direct + skip * direct @ direct, np.float32)


def tree_kernel(likeness: Floats, first: Floats, second: Floats) -> float:
    """The paper's sum: each matching pair of nodes counts its own likeness and that of its children.

    `likeness` has a row for each node of the first tree. `first` and `second` are the trees' `links`.
    """
    return float(likeness.sum() + ((likeness > 0) * (first.T @ likeness @ second)).sum())


def paper_kernel(claim: Tree, source: Tree, similarity: Callable[[str, str], float]) -> float:
    """The method as published, comparing the main word of each bunsetsu."""
    first, second = (
        [next((w.term for w in reversed(n) if w.term), "") for n in t.nodes] for t in (claim, source)
    )
    likeness = np.array([[similarity(a, b) if a and b else 0 for b in second] for a in first], np.float32)
    return tree_kernel(likeness * (likeness >= NEAR_CONCEPTS), links(claim.heads), links(source.heads))


def closeness(a: str, b: str, thesaurus: Thesaurus) -> float:
    """Concept similarity, but nothing for antonyms, which the hierarchy puts side by side."""
    if a == b:
        return 1.0
    return 0.0 if b in thesaurus.antonyms(a) else thesaurus.related(a).get(b, 0.0)


def node_likeness(claim: Tree, source: Tree, weights: Mapping[str, float], thesaurus: Thesaurus) -> Floats:
    """For each pair of bunsetsu, the weight of the claim's terms that the source's hold or come near."""
    places: dict[str, list[int]] = {}
    for number, node in enumerate(source.nodes):
        for word in node:
            places.setdefault(word.term, []).append(number)
    likeness = np.zeros((len(claim.nodes), len(source.nodes)), np.float32)
    for row, node in zip(likeness, claim.nodes, strict=True):
        for term in (word.term for word in node if word.term in weights):
            best: dict[int, float] = {}
            for other in places.keys() & thesaurus.related(term).keys() | places.keys() & {term}:
                for number in places[other]:
                    best[number] = max(best.get(number, 0), closeness(term, other, thesaurus))
            for number, value in best.items():
                row[number] += weights[term] * value
    return likeness


def shared_links(likeness: Floats, claim: Tree, source: Tree) -> float:
    """The mended kernel's count of shared dependencies, which may pass over a node in either tree.

    Each dependency of the claim counts its best counterpart alone, so that repetition earns nothing.
    """
    first, second = links(claim.heads, SKIP_DECAY), links(source.heads, SKIP_DECAY)
    (children, heads), (below, above) = first.nonzero(), second.nonzero()
    pairs = np.sqrt(likeness[children][:, below] * likeness[heads][:, above]) * second[below, above]
    return float(pairs.max(axis=1, initial=0) @ first[children, heads])
