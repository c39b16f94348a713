"""Haga and Arai's comparison: how often the cited paragraph is among each method's first N.

python training/citations_methods.py FOLDER      FOLDER holds the unpacked suite cite-ja
"""

import math
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from citations import INPUTS, Row, fit_ranking, in_order
from citations_suites import FOLDS, read_suite, votes
from tenkyo.citations import kernel
from tenkyo.citations.query import build_query
from tenkyo.citations.ranking import passage_inputs
from tenkyo.citations.source_text import find_overlap

TOPS = (1, 2, 3, 4, 5, 7, 10)


def cosine(first, second):
    norms = math.prod(math.hypot(*each.values()) for each in (first, second))
    return sum(value * second.get(key, 0) for key, value in first.items()) / (norms or 1)


def unfitted_scores(overlap, shelf, similarity):
    """Each method's score for each paragraph."""
    query, text = overlap.query, overlap.text

    def weighted(prose):
        counts = Counter(term for sentence in prose.sentences for term in sentence.terms)
        return {term: count * shelf.library.weight(term) for term, count in counts.items()}

    def trigrams(prose):
        return Counter(prose.text[at : at + 3] for at in range(len(prose.text) - 2))

    # The paper's keyword is the claim's word with the greatest tf-idf in the cited paper.
    counts = overlap.counts[:, : len(query.terms)]
    keyword = np.argmax(counts.sum(axis=0) * list(query.terms.values()))
    candidate = overlap.by_passage(counts[:, keyword]) > 0
    claim = kernel.tree_of(query.prose.sentences[0])
    published, mended = np.zeros((2, len(text.sentences)))
    for number in np.flatnonzero(candidate[text.owners]):
        tree = kernel.tree_of(text.sentences[number])
        published[number] = kernel.paper_kernel(claim, tree, similarity)
        likeness = kernel.node_likeness(claim, tree, query.terms, shelf.thesaurus)
        mended[number] = likeness.max(axis=1).sum() + kernel.shared_links(likeness, claim, tree)
    return {
        "3-grams": [cosine(trigrams(query.prose), trigrams(prose)) for prose in text.prose],
        "tf-idf": [cosine(weighted(query.prose), weighted(prose)) for prose in text.prose],
        "The paper's method": overlap.by_passage(published),
        "The same, with the mended kernel": overlap.by_passage(mended),
    }


def main():
    shelf, cases, truth = read_suite(Path(sys.argv[1], "cite-ja"))
    similarity = cache(shelf.thesaurus.similarity)
    orders, rows = defaultdict(list), []
    for case in sorted((case for case in cases if "passages" in case.truth), key=lambda case: case.source):
        overlap = find_overlap(
            build_query(case.claim, shelf.library, shelf.thesaurus), shelf.library, case.source
        )
        chosen = np.array(votes(case, overlap.text.passages, truth))
        inputs = passage_inputs(overlap, shelf.thesaurus)
        rows.append(Row(case, "cite-ja", False, {}, {}, {}, None, inputs, chosen))
        for method, scores in (
            unfitted_scores(overlap, shelf, similarity) | {"BM25": inputs["bm25"]}
        ).items():
            orders[case.group, method].append(chosen[np.argsort(-np.array(scores), kind="stable")])
    names = INPUTS["ja"]["ranking"].split()
    for method, used in {
        "Tenkyo without the kernel": [n for n in names if n != "tree"],
        "Tenkyo": names,
    }.items():
        for held in range(FOLDS):
            weights = fit_ranking([row for row in rows if row.case.fold != held], used)
            for row in (row for row in rows if row.case.fold == held):
                orders[row.case.group, method].append(in_order(row, weights))
    for (group, method), found in sorted(orders.items(), key=lambda item: item[0][0]):
        print(
            group,
            method,
            *(f"{np.mean([order[:top].any() for order in found]):.2f}" for top in TOPS),
            sep=" | ",
        )


if __name__ == "__main__":
    main()
