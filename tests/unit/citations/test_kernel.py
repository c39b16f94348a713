import numpy as np
import pytest
from tenkyo.citations import kernel
from tenkyo.language.dependencies import Tree
from tenkyo.language.prose import words
from tenkyo.language.thesaurus import concept_similarity, load_thesaurus


def tree(text, heads):
    return Tree(tuple(map(words, text.split())), tuple(heads))


def test_the_papers_sums():
    """Five shared nodes and two shared dependencies give 7. Matching あまり with 少ない gives 9.75."""
    near = concept_similarity(7, 8, 8)
    assert near == 0.875
    links = kernel.links([1, 5, 3, 4, 5, -1]), kernel.links([1, -1, 3, 4, 5, -1])
    assert kernel.tree_kernel(np.diag([1, 1, 1, 0, 1, 1]), *links) == 7
    assert kernel.tree_kernel(np.diag([1, 1, 1, near, 1, 1]), *links) == 9.75


def shared(claim, source):
    weights = {word.term: 1.0 for node in claim.nodes for word in node if word.term}
    return kernel.shared_links(kernel.node_likeness(claim, source, weights, load_thesaurus()), claim, source)


def test_a_match_may_skip_a_node():
    claim = tree("海水を 調べる", [1, -1])
    assert shared(claim, claim) == 1
    assert shared(claim, tree("海水の 塩分を 調べる", [1, 2, -1])) == pytest.approx(kernel.SKIP_DECAY)
    assert shared(claim, tree("調べた 海水", [1, -1])) == 0


def test_antonyms_are_not_near():
    claim, opposite = tree("魚が 増加する", [1, -1]), tree("魚が 減少する", [1, -1])
    similarity = load_thesaurus().similarity
    assert kernel.paper_kernel(claim, opposite, similarity) > 2.5
    assert shared(claim, opposite) == 0
    assert shared(claim, tree("魚が 増える", [1, -1])) > 0.5
