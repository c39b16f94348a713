"""What the optional models make of a claim and its source's best sentences, and the verdict after that."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tenkyo.citations.conflicts import sentence_shares
from tenkyo.citations.query import Query
from tenkyo.citations.ranking import Ranked
from tenkyo.citations.source_text import Numbers, Overlap
from tenkyo.citations.verdicts import SHARED_MARGIN, Evidence, doubt_inputs
from tenkyo.findings import Verdict
from tenkyo.linear import Weights, score
from tenkyo.meaning.models import Models

OPEN_VERDICTS = ("supported", "unclear", "unsupported")
"""Those that the models may change. The others rest on a quotation, a figure or another source."""

# How many of the source's sentences the claim is held against. Each takes about a third of a second.
PREMISES = {"ja": 2, "en": 1, "across": 2}
# Across languages, a sentence's share of the claim's translated terms counts this much beside its cosine.
TRANSLATED_SHARE = 0.5
# A claim is called supported from this probability of entailment, unless it may be contradicted.
ENTAILED = 0.8
# From this probability of a contradiction, the model is asked again in two other ways.
WORTH_CONFIRMING = 0.5
# This far below the threshold of a contradiction, in log odds, a claim is no longer called supported.
DOUBTFUL = 2.0

# "文献[1]によると、" and "Smith et al. [1] found that" are not part of what the source should bear out.
_FRAME = re.compile(
    r"^[^、,。]{0,12}?(?:によると|によれば|では|は)[、,]? ?"
    r"|^.{0,60}?\b(?:found|show(?:s|ed|n)?|report(?:s|ed)?|demonstrated?|suggest(?:s|ed)?) that "
)


@dataclass(frozen=True, slots=True)
class Opinion:
    inputs: dict[str, float]
    opposing: int
    """The sentence that comes nearest to contradicting the claim."""


def statement_of(query: Query) -> str:
    """The claim, without the words that only say who made it."""
    text = query.prose.text
    frame = _FRAME.match(text)
    if frame and (query.anchor < frame.end() or text.isascii()):
        text = text[frame.end() :]
    return " ".join(text.split())


def pairing_of(overlap: Overlap) -> str:
    """Which of `PREMISES` applies."""
    return overlap.query.language if overlap.query.language == overlap.text.language else "across"


def nearest_sentences(overlap: Overlap, models: Models) -> Numbers:
    """The source's, best first."""
    scores = sentence_shares(overlap)
    if pairing_of(overlap) == "across":
        vectors = models.embed([statement_of(overlap.query), *(each.text for each in overlap.text.sentences)])
        scores = vectors[1:] @ vectors[0] + TRANSLATED_SHARE * scores
    return np.argsort(-scores, kind="stable")


def rank_across(overlap: Overlap, models: Models, limit: int) -> list[Ranked]:
    best: dict[int, int] = {}
    for sentence in nearest_sentences(overlap, models).tolist():
        best.setdefault(int(overlap.text.owners[sentence]), sentence)
    return [Ranked(*each) for each in best.items()][:limit]


def consult(overlap: Overlap, models: Models) -> Opinion:
    chosen = nearest_sentences(overlap, models)[: PREMISES[pairing_of(overlap)]]
    claim, premises = statement_of(overlap.query), [overlap.text.sentences[n].text for n in chosen]
    vectors = models.embed([claim, *premises])
    cosines = vectors[1:] @ vectors[0]
    entailed, _, denied = np.exp(models.entail([(premise, claim) for premise in premises])).T
    # A contradiction holds both ways, and with the other sentence beside it. The model's slips often don't.
    back = together = np.zeros(3)
    if denied.max() > WORTH_CONFIRMING:
        back, together = np.exp(
            models.entail([(claim, premises[denied.argmax()]), (" ".join(premises), claim)])
        )
    inputs = {
        "denied_back": back[2],
        "denied_together": together[2] - together[0],
        "entailed": entailed.max(),
        "cosine": cosines.max(),
        "denier_cosine": cosines[denied.argmax()],
    }
    return Opinion({name: float(value) for name, value in inputs.items()}, int(chosen[denied.argmax()]))


def word_inputs(evidence: Evidence, models: Mapping[str, Weights]) -> dict[str, float]:
    doubts, dispute = doubt_inputs(evidence, models, 0), evidence.dispute()
    return {
        "absent": score(models["absent"], doubts),
        "mention": doubts["mention"],
        "disputed": float(bool(dispute and dispute.conflict)),
    }


def reconsider(
    verdict: Verdict, inputs: Mapping[str, float], weights: Mapping[str, Weights], shared: bool
) -> Verdict:
    """`verdict` is one of `OPEN_VERDICTS`. Without weights for `unsupported`, the words decide that."""
    margin = SHARED_MARGIN * shared
    if "unsupported" in weights:
        if score(weights["unsupported"], inputs) > margin:
            return "unsupported"
    elif verdict == "unsupported":
        return verdict
    opposed = score(weights["contradicted"], inputs)
    if opposed > margin:
        return "contradicted"
    backed = verdict == "supported" or (inputs["entailed"] > ENTAILED and not inputs.get("disputed"))
    return "supported" if backed and opposed < -DOUBTFUL else "unclear"
