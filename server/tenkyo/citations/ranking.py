"""Which passages of a source a claim refers to."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tenkyo.citations import kernel
from tenkyo.citations.models import load_models
from tenkyo.citations.source_text import RESULT, Overlap
from tenkyo.language.background import Floats
from tenkyo.language.features import KANJI, PAIR, TERM
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.linear import Weights

# BM25's usual constants.
_SATURATION = 1.2
_LENGTH_EFFECT = 0.75
# Only the sentences that share most with the claim are parsed. Twice as many rank no better.
PARSED_SENTENCES = 5


@dataclass(frozen=True, slots=True)
class Ranked:
    """A passage and its best sentence, by their numbers in a `SourceText`."""

    passage: int
    sentence: int


def rank(overlap: Overlap, thesaurus: Thesaurus, limit: int) -> list[Ranked]:
    """Best first, leaving out passages that share no term with the claim."""
    weights = load_models(overlap.query.language)["ranking"]
    return in_order(overlap, passage_inputs(overlap, thesaurus), weights, limit)


def in_order(overlap: Overlap, inputs: Mapping[str, Floats], weights: Weights, limit: int) -> list[Ranked]:
    scores = np.sum([weight * inputs[name] for name, weight in weights.items()], axis=0)
    shared = _sentence_scores(overlap)
    order = np.argsort(-scores, kind="stable")
    return [
        Ranked(int(passage), int(np.argmax(shared * (overlap.text.owners == passage))))
        for passage in order[inputs["terms"][order] > 0][:limit]
    ]


def passage_inputs(overlap: Overlap, thesaurus: Thesaurus) -> dict[str, Floats]:
    """What the ranker weighs, with a value for each passage. Most are scaled so that the best has 1."""
    query, text = overlap.query, overlap.text
    counts = np.add.reduceat(overlap.counts, text.firsts)
    sizes = np.add.reduceat(text.sizes, text.firsts) + 1
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * sizes / sizes.mean())
    saturated = counts / (counts + damping[:, None])
    terms, pairs, kanji = (query.kinds == kind for kind in (TERM, PAIR, KANJI))
    bm25 = _scaled(saturated @ (query.weights * terms))
    shared = _sentence_scores(overlap)
    place = np.arange(len(sizes), dtype=np.float32)
    return {
        "bm25": bm25,
        "local_bm25": _scaled(saturated @ (overlap.local * terms)),
        "pairs": _scaled(saturated @ (query.weights * pairs)),
        "kanji": _scaled(saturated @ (overlap.local * kanji)),
        "terms": _scaled(overlap.by_passage(overlap.soft) @ overlap.local[terms]),
        "sentence": _scaled(overlap.by_passage((shared / np.sqrt(text.sizes + 5)).astype(np.float32))),
        "near_marker": _scaled(saturated[:, terms] @ (query.weights[terms] * query.nearness)),
        "neighbours": np.convolve(np.pad(bm25, 4), np.ones(9) / 9, "valid").astype(np.float32),
        "length": np.log(sizes) / 3,
        "place": _scaled(place),
        "closing": np.exp((place - place[-1]) / 3),
        "own_work": overlap.by_passage(text.own_work),
        "results": overlap.by_passage(text.results) * bool(RESULT.search(query.prose.text)),
        "trigrams": _scaled(_trigram_scores(overlap)),
        "apparatus": overlap.by_passage(text.apparatus),
        "centrality": _scaled(text.centrality),
        "tree": _tree_scores(overlap, shared, thesaurus),
    }


def _scaled(values: Floats) -> Floats:
    return values / np.float32(values.max() or 1)


def _sentence_scores(overlap: Overlap) -> Floats:
    return overlap.soft @ overlap.focus


def _trigram_scores(overlap: Overlap) -> Floats:
    """Shared runs of three characters, which see the particles and spellings that terms leave out."""
    claim, passages = overlap.query.prose.text, [prose.text for prose in overlap.text.prose]
    trigrams = (
        {claim[at : at + 3] for at in range(len(claim) - 2)} if overlap.query.language == "ja" else set()
    )
    counts = [sum(map(passage.__contains__, trigrams)) / (len(passage) + 20) ** 0.5 for passage in passages]
    return np.array(counts, np.float32)


def _tree_scores(overlap: Overlap, shared: Floats, thesaurus: Thesaurus) -> Floats:
    query, text = overlap.query, overlap.text
    scores = np.zeros(len(text.sentences), np.float32)
    if query.language == text.language == "ja":
        weights = dict(zip(query.terms, (overlap.focus / overlap.focus.sum()).tolist(), strict=True))
        claim = kernel.tree_of(max(query.prose.sentences, key=lambda sentence: len(sentence.words)))
        for number in np.argsort(-shared, kind="stable")[:PARSED_SENTENCES]:
            source = kernel.tree_of(text.sentences[number])
            scores[number] = kernel.shared_links(
                kernel.node_likeness(claim, source, weights, thesaurus), claim, source
            )
    return overlap.by_passage(scores)
