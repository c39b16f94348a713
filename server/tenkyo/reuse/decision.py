"""Deciding, over the whole draft, which leads are findings and which source each sentence belongs to."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from tenkyo.language.background import Floats
from tenkyo.reuse.evidence import context_of, inputs, odds_of
from tenkyo.reuse.leads import Lead, Link, Study
from tenkyo.settings import Sensitivity
from tenkyo.spans import Span

# The fitted bias puts zero at the false-alarm budget. docs/evaluation.md has each setting's figures.
THRESHOLDS: dict[Sensitivity, float] = {"low": 2.5, "normal": 0.0, "high": -2.0}
# A larger library than the suites' has more coincidences, and its other fields make the draft's own terms
# look rarer than they are. So the threshold rises by this much each time that it grows by a factor of e.
USUAL_PASSAGES, SIZE_PENALTY = 40_000, 0.7
# A lead that carries on from a finding, in the draft and in the source, needs this much less evidence.
CONTINUATION_BONUS = 5.0
# How far apart two pieces of one passage can be: in the draft's sentences, and in the source's characters.
NEAR_SENTENCES = 2
NEAR_CHARACTERS = 800
# A stronger lead keeps a sentence unless another source's link to it is this much better.
CLEARLY_BETTER = 6.0


@dataclass(frozen=True, slots=True, eq=False)
class Weighed:
    lead: Lead
    base: int
    """The number, in the whole draft, of the first sentence of the lead's study."""
    odds: float

    @property
    def sentences(self) -> range:
        return range(self.base + self.lead.links[0].sentence, self.base + self.lead.links[-1].sentence + 1)


@dataclass(frozen=True, slots=True)
class Taken:
    """A sentence of the draft, by its number in the whole, and where it comes from."""

    sentence: int
    link: Link
    lead: Lead
    others: tuple[Link, ...]


def size_penalty(passages: int) -> float:
    return SIZE_PENALTY * math.log(max(1, passages / USUAL_PASSAGES))


def threshold_for(sensitivity: Sensitivity, passages: int) -> float:
    """For a library of so many passages."""
    return THRESHOLDS[sensitivity] + size_penalty(passages)


def placed_leads(studies: Sequence[Study]) -> list[tuple[Lead, int]]:
    """Each with the number, in the whole draft, of its study's first sentence."""
    bases = accumulate((len(study.owners) for study in studies), initial=0)
    return [(lead, base) for study, base in zip(studies, bases, strict=False) for lead in study.leads]


def inputs_in_draft(studies: Sequence[Study]) -> Floats:
    """A row for each lead, which counts how the rest of the draft uses its words. There must be a lead."""
    leads = [lead for study in studies for lead in study.leads]
    evidence = [lead.evidence for lead in leads]
    held, counts = np.unique(np.concatenate([study.held for study in studies]), return_counts=True)
    uses = counts[held.searchsorted(np.concatenate([one.keys for one in evidence]))].astype(np.float32)
    others = sum(len(study.owners) for study in studies) - np.array([len(x.links) for x in leads], np.float32)
    return inputs(evidence, uses - np.concatenate([one.inside for one in evidence]), context_of(others))


def weigh(studies: Sequence[Study], least: float = -math.inf) -> list[Weighed]:
    """The leads whose odds, in the whole draft, are above `least`."""
    if not (placed := placed_leads(studies)):
        return []
    by_words = odds_of(inputs_in_draft(studies), np.array([lead.weights for lead, _ in placed])).tolist()
    return [
        Weighed(lead, base, odds + lead.meaning)
        for (lead, base), odds in zip(placed, by_words, strict=True)
        if odds + lead.meaning > least
    ]


def decide(studies: Sequence[Study], threshold: float) -> list[list[Taken]]:
    """The reused stretches, in order. Each comes from one place in one source."""
    weighed = weigh(studies, threshold - CONTINUATION_BONUS)
    stretches: list[list[Taken]] = []
    for taken in _share_out(_accept(weighed, threshold)):
        if stretches and _carries_on(stretches[-1], taken):
            stretches[-1].append(taken)
        else:
            stretches.append([taken])
    return stretches


def source_span(links: Sequence[Link]) -> Span:
    return Span(min(link.span.start for link in links), max(link.span.end for link in links))


def _are_near(a: Sequence[Link], b: Sequence[Link]) -> bool:
    if a[0].passage.path != b[0].passage.path:
        return False
    here, there = source_span(a), source_span(b)
    return max(here.start - there.end, there.start - here.end) <= NEAR_CHARACTERS


def _accept(weighed: list[Weighed], threshold: float) -> list[Weighed]:
    """Strongest first."""
    accepted = sorted((one for one in weighed if one.odds > threshold), key=lambda one: -one.odds)
    waiting: dict[int, list[Weighed]] = {}
    for one in weighed:
        if one.odds <= threshold:
            for edge in {one.sentences[0], one.sentences[-1]}:
                waiting.setdefault(edge, []).append(one)
    joined: set[Weighed] = set()
    for one in accepted:
        for beside in (one.sentences.start - 1, one.sentences.stop):
            for other in waiting.get(beside, ()):
                # Within one study, the alignment has already weighed going on, and stopped.
                if (
                    other not in joined
                    and other.base != one.base
                    and _are_near(one.lead.links, other.lead.links)
                ):
                    joined.add(other)
                    accepted.append(other)
    return accepted


def _share_out(accepted: list[Weighed]) -> Iterator[Taken]:
    claims: dict[int, list[tuple[Link, Lead]]] = {}
    for one in accepted:
        for link in one.lead.links:
            claims.setdefault(one.base + link.sentence, []).append((link, one.lead))
    for sentence, rivals in sorted(claims.items()):
        best = max(link.odds for link, _ in rivals)
        link, lead = next(claim for claim in rivals if claim[0].odds > best - CLEARLY_BETTER)
        yield Taken(sentence, link, lead, tuple(o for o, _ in rivals if o.passage.path != link.passage.path))


def _carries_on(stretch: list[Taken], taken: Taken) -> bool:
    last = stretch[-1]
    if taken.sentence - last.sentence > NEAR_SENTENCES + 1:
        return False
    return taken.lead is last.lead or _are_near([one.link for one in stretch[-8:]], [taken.link])
