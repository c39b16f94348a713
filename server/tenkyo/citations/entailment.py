"""What the optional models make of a claim and its source's best sentences, and the verdict after that."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tenkyo.citations.nearness import SHORTLIST, is_across, nearest, statement_of
from tenkyo.citations.source_text import Overlap
from tenkyo.citations.verdicts import SHARED_MARGIN, Evidence, doubt_inputs
from tenkyo.findings import Verdict
from tenkyo.linear import Weights, score
from tenkyo.meaning.models import Models
from tenkyo.meaning.weights import load_weights

OPEN_VERDICTS = ("supported", "unclear", "unsupported")
"""Those that the models may change. The others rest on a quotation, a figure or another source."""

# How many of the source's sentences the claim is held against. Each takes about a quarter of a second.
PREMISES = {"ja": 3, "en": 1, "across": 2}
# Across languages, a source is off the subject if no sentence's cosine and share of the claim add up to this.
# One sound citation in a hundred falls below it. Each tenth lower is worth about 0.8 in log odds.
LEAST_NEARNESS, NEARNESS_ODDS = 0.55, 8.0
# A claim is called supported from this probability of entailment, unless it may be contradicted.
ENTAILED = 0.8
# From this probability of a contradiction, the model is asked again in two other ways.
WORTH_CONFIRMING = 0.5
# This far below the threshold of a contradiction, in log odds, a claim is no longer called supported.
DOUBTFUL = 2.0


@dataclass(frozen=True, slots=True)
class Opinion:
    inputs: dict[str, float]
    opposing: int
    """The sentence that comes nearest to contradicting the claim."""


def pairing_of(overlap: Overlap) -> str:
    """Which of `PREMISES` applies."""
    return "across" if is_across(overlap) else overlap.query.language


def weights_for(pairing: str) -> Mapping[str, Weights]:
    if pairing != "across":
        return load_weights(pairing)
    off_the_subject = {"nearness": -NEARNESS_ODDS, "bias": NEARNESS_ODDS * LEAST_NEARNESS}
    return {**load_weights("en"), "unsupported": off_the_subject}


def consult(overlap: Overlap, models: Models) -> Opinion:
    pairing = pairing_of(overlap)
    count = PREMISES[pairing]
    near = nearest(overlap, models, SHORTLIST if pairing == "across" else count)
    claim = statement_of(overlap.query)
    premises = [overlap.text.sentences[number].text for number in near.sentences[:count]]
    entailed, _, denied = np.exp(models.entail([(premise, claim) for premise in premises])).T
    # A contradiction holds both ways, and with the two best sentences together. Slips often don't.
    back, together = np.zeros_like(denied), np.zeros(3)
    if len(deniers := np.flatnonzero(denied > WORTH_CONFIRMING)):
        pairs = [*((claim, premises[at]) for at in deniers), (" ".join(premises[:2]), claim)]
        answers = np.exp(models.entail(pairs))
        back[deniers], together = answers[:-1, 2], answers[-1]
    # It also says little from a sentence that is about something else.
    opposed = denied * back * near.cosines[:count] * near.shares[:count] / (near.shares.max() or 1)
    inputs = {
        "opposed": opposed.max(),
        "denied_together": together[2] - together[0],
        "entailed": entailed.max(),
        "cosine": near.cosines.max(),
        "nearness": (near.cosines + near.shares).max(),
    }
    opposing = near.sentences[(opposed if opposed.any() else denied).argmax()]
    return Opinion({name: float(value) for name, value in inputs.items()}, int(opposing))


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
