"""Which of a source's sentences are nearest to a claim in meaning. The model reads only the likeliest."""

import re
from dataclasses import dataclass

import numpy as np

from tenkyo.citations.conflicts import sentence_shares
from tenkyo.citations.models import load_models
from tenkyo.citations.query import Query
from tenkyo.citations.ranking import Ranked, in_order, passage_inputs, rank
from tenkyo.citations.source_text import Numbers, Overlap
from tenkyo.language.background import Floats
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.meaning.models import Models, unit
from tenkyo.meaning.weights import load_weights

# So many are read, in about half a second. Twice as many rank no better.
SHORTLIST = 24
# What a source's likeliest sentences have in common tells none from another. This much of it is taken off.
CENTRING = 0.8
# A source's title and opening lines are near every claim about it. That fades over so many passages.
OPENING_PASSAGES = 10

# "文献[1]によると、" and "Smith et al. [1] found that" are not part of what the source should bear out.
_FRAME = re.compile(
    r"^[^、,。]{0,12}?(?:によると|によれば|では|は)[、,]? ?"
    r"|^.{0,60}?\b(?:found|show(?:s|ed|n)?|report(?:s|ed)?|demonstrated?|suggest(?:s|ed)?) that "
)


@dataclass(frozen=True, slots=True, eq=False)
class Nearest:
    """Sentences of the source, best first."""

    sentences: Numbers
    cosines: Floats
    shares: Floats
    """How much of the claim's words, or of their translations, each holds."""


def statement_of(query: Query) -> str:
    """The claim, without the words that only say who made it."""
    text = query.prose.text
    frame = _FRAME.match(text)
    if frame and (query.anchor < frame.end() or text.isascii()):
        text = text[frame.end() :]
    return " ".join(text.split())


def is_across(overlap: Overlap) -> bool:
    return {overlap.query.language, overlap.text.language} == {"ja", "en"}


def nearest(overlap: Overlap, models: Models, limit: int) -> Nearest:
    """Words choose them. Across languages words know less, and the cosines have a say in their order."""
    shares = sentence_shares(overlap)
    chosen = np.argsort(-shares, kind="stable")[:limit]
    vectors = _embedded(overlap, chosen.tolist(), models)
    cosines = vectors[1:] @ vectors[0]
    order = np.argsort(-shares[chosen] - cosines * is_across(overlap), kind="stable")
    return Nearest(chosen[order], cosines[order], shares[chosen[order]])


def rank_by_meaning(overlap: Overlap, thesaurus: Thesaurus, models: Models, limit: int) -> list[Ranked]:
    if overlap.query.terms and is_across(overlap):
        best: dict[int, int] = {}
        for sentence in nearest(overlap, models, SHORTLIST).sentences.tolist():
            best.setdefault(int(overlap.text.owners[sentence]), sentence)
        return [Ranked(*each) for each in best.items()][:limit]
    if not overlap.query.language == overlap.text.language == "en":
        return rank(overlap, thesaurus, limit)
    ranked, inputs = shortlist_inputs(overlap, thesaurus, models)
    scores = np.sum([weight * inputs[name] for name, weight in load_weights("en")["ranking"].items()], axis=0)
    return [ranked[at] for at in np.argsort(-scores, kind="stable")[:limit]]


def shortlist_inputs(
    overlap: Overlap, thesaurus: Thesaurus, models: Models
) -> tuple[list[Ranked], dict[str, Floats]]:
    """The passages that words rank highest, and what ranks them again, with a value for each."""
    inputs = passage_inputs(overlap, thesaurus)
    ranked = in_order(overlap, inputs, load_models("en")["ranking"], SHORTLIST)
    passages = np.array([each.passage for each in ranked], np.intp)
    vectors = _embedded(overlap, [each.sentence for each in ranked], models)
    vectors = unit(vectors - CENTRING * vectors[1:].sum(axis=0) / max(1, len(ranked)))
    return ranked, {name: values[passages] for name, values in inputs.items()} | {
        "cosine": vectors[1:] @ vectors[0],
        "opening": np.exp(-passages / OPENING_PASSAGES).astype(np.float32),
    }


def _embedded(overlap: Overlap, sentences: list[int], models: Models) -> Floats:
    """The claim, and then the sentences."""
    return models.embed([statement_of(overlap.query), *(overlap.text.sentences[n].text for n in sentences)])
