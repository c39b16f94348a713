"""From the evidence on a claim and its source to a verdict. Nothing here reads any text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from tenkyo.citations.conflicts import Dispute
from tenkyo.findings import Verdict
from tenkyo.linear import Weights, score

Inputs = Mapping[str, float]

# From these log odds on, a sentence is a mention whatever else is found. Below them they only lower doubt.
SURE_MENTION = 1.0
# Each of several works cited together may back only a part of the claim, so that takes more doubt.
SHARED_MARGIN = 2.5
# When even this lead of another source would not overturn the citation, no other source is read.
# A higher value catches no more swapped citations, and a lower one catches fewer.
PLAUSIBLE_LEAD = 4.0
# Another source is named only if it fits this much better.
CLEAR_LEAD = 0.5
# A passage that holds this share of a claim is about it, whatever the rest of the claim adds.
ON_THE_SUBJECT = 0.5


@dataclass(frozen=True, slots=True)
class Evidence:
    """What is costly to find is found only when asked for."""

    cues: Inputs
    backing: Inputs
    shared: bool
    outdone: Callable[[], bool]
    """Whether a passage of another source holds more of the claim's terms than any of this one's."""
    rivals: Callable[[], Sequence[Inputs]]
    """How the likeliest other sources back the claim."""
    dispute: Callable[[], Dispute | None]
    """The claim, judged against its best passages."""


@dataclass(frozen=True, slots=True)
class Decision:
    verdict: Verdict
    rival: int | None = None
    dispute: Dispute | None = None


def doubt_inputs(evidence: Evidence, models: Mapping[str, Weights], lead: float) -> dict[str, float]:
    """Both extras are clipped, so that one extreme value can't outweigh the rest."""
    return {
        **evidence.backing,
        "fit": score(models["fit"], evidence.backing) / 9,
        "mention": max(score(models["mention"], evidence.cues), -2) / 3,
        "lead": min(max(lead, -2), 9) / 6,
    }


def best_rival(evidence: Evidence, models: Mapping[str, Weights]) -> tuple[float, int | None]:
    """How much better than the cited source it fits, and its number."""
    own = score(models["fit"], evidence.backing)
    leads = [(score(models["fit"], rival) - own, number) for number, rival in enumerate(evidence.rivals())]
    return max(leads, default=(-PLAUSIBLE_LEAD, None))


def decide(evidence: Evidence, models: Mapping[str, Weights]) -> Decision:
    mention = score(models["mention"], evidence.cues)
    if mention > SURE_MENTION:
        return Decision("mention")

    def doubt(model: str, lead: float = 0) -> float:
        return score(models[model], doubt_inputs(evidence, models, lead)) - SHARED_MARGIN * evidence.shared

    absent = doubt("absent") > 0 and evidence.backing["passage"] < ON_THE_SUBJECT
    if (absent or doubt("elsewhere", PLAUSIBLE_LEAD) > 0) and evidence.outdone():
        lead, rival = best_rival(evidence, models)
        if rival is not None and lead > CLEAR_LEAD and doubt("elsewhere", lead) > 0:
            backed = (
                score(models["absent"], {**doubt_inputs(evidence, models, 0), **evidence.rivals()[rival]}) < 0
            )
            return Decision("wrong-source", rival) if backed else Decision("unsupported")
    if absent:
        return Decision("unsupported")
    if mention > 0:
        return Decision("mention")
    if dispute := evidence.dispute():
        return Decision("contradicted", dispute=dispute) if dispute.sure else Decision("unclear")
    return Decision("supported" if score(models["backed"], evidence.backing) > 0 else "unclear")
