"""Judging a claim against its best passages: does one of them say otherwise?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from tenkyo.citations.figures import Figure, agree, comparable
from tenkyo.citations.opposites import Comparison, Stance, comparisons, stances
from tenkyo.citations.source_text import Overlap
from tenkyo.citations.statements import Statement, same_setting
from tenkyo.findings import Conflict
from tenkyo.language.background import Floats
from tenkyo.language.prose import terms
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.spans import Span

ConflictKind = Literal["figure", "negation", "antonym", "comparison"]

# The sentences that hold most of the claim are compared with it. A figure often stands in a terse one.
SENTENCES_FOR_OPPOSITES = 8
SENTENCES_FOR_FIGURES = 30
# Words that say which side of a comparison is ahead, and little else.
_MORE = frozenset(
    terms("高い、多い、大きい、良い、上回る、優れる、向上") + terms("higher greater larger better outperform")
)
_LESS = frozenset(terms("低い、少ない、小さい、悪い、下回る、劣る、低下") + terms("lower smaller worse"))
# A disagreement in a sentence that is less surely about the same thing is chance.
LEAST_SURENESS = 0.3
# For each language and kind: how sure the disagreeing sentence must be, and how far ahead of any that agrees.
# They are set to keep to the false-alarm budget; docs/citation-checking.md has the figures.
_NEEDED = {
    "ja": {"figure": (0.35, 0.2), "negation": (0.43, 0.33), "other": (0.43, 0.12)},
    "en": {"figure": (0.4, 0.25), "other": (0.45, 0.35)},
}


@dataclass(frozen=True, slots=True)
class Dispute:
    """A spot of the claim that the source does not clearly agree with."""

    conflict: Conflict | None = None
    """Its span counts in the claim. None when the source is silent on a figure, a denial or a comparison."""
    sentence: int | None = None
    lead: float = 0.0
    """How much more surely that sentence speaks of the same thing than any that agrees with the claim."""
    sure: bool = False
    """A dispute that is not sure only keeps the claim from being called supported."""


def strongest_dispute(overlap: Overlap, thesaurus: Thesaurus) -> Dispute | None:
    return max(_disputes(overlap, thesaurus), key=lambda each: (each.sure, each.lead), default=None)


def sentence_shares(overlap: Overlap) -> Floats:
    """How much of the claim each sentence holds, with its passage."""
    focus = overlap.focus / overlap.focus.sum()
    by_passage = (overlap.by_passage(overlap.soft) @ focus)[overlap.text.owners]
    shares: Floats = (2 * overlap.soft @ focus + by_passage) / 3
    return shares


def _disputes(overlap: Overlap, thesaurus: Thesaurus) -> Iterator[Dispute]:
    query, text = overlap.query, overlap.text
    focus = overlap.focus / overlap.focus.sum()
    shares = sentence_shares(overlap)
    weights = dict(zip(query.terms, focus.tolist(), strict=True))
    sources = {
        number: Statement(text.prose[text.owners[number]], text.sentences[number], float(shares[number]))
        for number in np.argsort(-shares, kind="stable")[:SENTENCES_FOR_FIGURES].tolist()
    }
    for sentence in query.prose.sentences:
        hearing = _Hearing(Statement(query.prose, sentence), sources, weights, thesaurus)
        yield from hearing.figures()
        yield from hearing.opposites()


class _Witness(NamedTuple):
    """A spot of the source that speaks of the same thing as a spot of the claim."""

    sureness: float
    sentence: int
    span: Span
    kind: ConflictKind | None
    """How it disagrees, if it does."""


@dataclass(frozen=True, slots=True)
class _Hearing:
    claim: Statement
    sources: Mapping[int, Statement]
    weights: Mapping[str, float]
    thesaurus: Thesaurus

    def figures(self) -> Iterator[Dispute]:
        ours = self.claim.figures()
        if not ours:
            return
        theirs = [(number, figure) for number, source in self.sources.items() for figure in source.figures()]
        for figure in (each for each in ours if not each.incidental):
            witnesses = []
            for number, other in theirs:
                if agree(figure, other) or _derived(figure, other, [f for n, f in theirs if n == number]):
                    witnesses.append(self._witness(figure.span, number, other.span, None))
                elif comparable(figure, other) and not any(agree(own, other) for own in ours):
                    witnesses.append(self._witness(figure.span, number, other.span, "figure"))
            yield from self._dispute(figure.span, witnesses)

    def opposites(self) -> Iterator[Dispute]:
        best = list(self.sources.items())[:SENTENCES_FOR_OPPOSITES]
        compared = set()
        for comparison in comparisons(self.claim):
            witnesses = [
                witness
                for number, source in best
                for other in comparisons(source)
                if (witness := self._on_comparison(comparison, number, other))
            ]
            # "A is lower than B" agrees with "B is higher than A", although they hold antonyms.
            if witnesses:
                compared.add(comparison.quality.term)
            yield from self._dispute(comparison.span, witnesses)
        theirs = [(number, stance) for number, source in best for stance in stances(source)]
        for stance in stances(self.claim):
            if stance.asserted and stance.term in self.weights and stance.term not in compared:
                found = (self._on_stance(stance, number, other) for number, other in theirs)
                yield from self._dispute(stance.span, list(filter(None, found)), stance.denied)

    def _on_stance(self, ours: Stance, number: int, theirs: Stance) -> _Witness | None:
        antonym = theirs.term in self.thesaurus.antonyms(ours.term)
        same = theirs.term == ours.term or theirs.term in self.thesaurus.synonyms(ours.term)
        if (ours.denied != theirs.denied) == antonym:
            agrees = antonym or same or theirs.term in self.thesaurus.related(ours.term)
            return self._witness(ours.span, number, theirs.span, None) if agrees else None
        # "Not high" and "not low" can both be true.
        if not theirs.asserted or not (same or (antonym and not ours.denied)):
            return None
        return self._witness(ours.span, number, theirs.span, "antonym" if antonym else "negation")

    def _on_comparison(self, ours: Comparison, number: int, theirs: Comparison) -> _Witness | None:
        first, second = ours.quality, theirs.quality
        turned = second.term in self.thesaurus.antonyms(first.term) or (first.term in _LESS) != (
            second.term in _LESS
        )
        alike = first.term == second.term or second.term in self.thesaurus.related(first.term)
        graded = {first.term, second.term} <= _MORE | _LESS
        order = self._same_order(ours, theirs)
        if order is None or not (alike or graded or second.term in self.thesaurus.antonyms(first.term)):
            return None
        agrees = order != (turned != (first.denied != second.denied))
        witness = self._witness(first.span, number, second.span, None if agrees else "comparison")
        # The sides have changed places, so the words nearby say less than the sentence as a whole.
        return witness._replace(sureness=max(witness.sureness, self.sources[number].share), span=theirs.span)

    def _same_order(self, ours: Comparison, theirs: Comparison) -> bool | None:
        """Whether both put the same side first, or None when they compare other things."""
        first, second = ours.subject - ours.standard, ours.standard - ours.subject
        third, fourth = theirs.subject - theirs.standard, theirs.standard - theirs.subject
        straight, crossed = (
            sum(self.weights.get(term, 0) for term in sorted(first & one | second & other))
            for one, other in ((third, fourth), (fourth, third))
        )
        return None if min(straight, crossed) * 2 >= max(straight, crossed) else straight > crossed

    def _witness(self, ours: Span, number: int, theirs: Span, kind: ConflictKind | None) -> _Witness:
        source = self.sources[number]
        setting = same_setting(
            self.claim.nearness(ours), source.nearness(theirs), self.weights, self.thesaurus
        )
        return _Witness((source.share + setting) / 2, number, theirs, kind)

    def _dispute(self, ours: Span, witnesses: Sequence[_Witness], pointed: bool = True) -> Iterator[Dispute]:
        """A `pointed` spot needs a witness in its favour."""
        favour = max((each.sureness for each in witnesses if not each.kind), default=0.0)
        against = max((each for each in witnesses if each.kind), key=lambda each: each.sureness, default=None)
        if against and against.kind and against.sureness > max(favour, LEAST_SURENESS):
            wordings = self.claim.wording(ours), self.sources[against.sentence].wording(against.span)
            conflict = Conflict(against.kind, self.claim.prose.locate(ours), *wordings)
            needed = _NEEDED["ja" if self.claim.sentence.japanese else "en"]
            sureness, lead = needed.get(against.kind, needed["other"])
            sure = against.sureness >= max(sureness, favour + lead)
            yield Dispute(conflict, against.sentence, against.sureness - favour, sure)
        elif pointed and not favour:
            yield Dispute()


def _derived(ours: Figure, theirs: Figure, beside: Sequence[Figure]) -> bool:
    """Whether a share is the rest of the source's, or follows from two figures of one sentence."""
    if ours.unit != "%":
        return False
    values = [100 - theirs.value] if theirs.unit == "%" else []
    greater = [other.value for other in beside if other.unit == theirs.unit and other.value > theirs.value]
    values += [
        value - theirs.value if theirs.unit == "%" else 100 * theirs.value / value for value in greater
    ]
    return any(abs(value - ours.value) <= ours.value - ours.low for value in values)
