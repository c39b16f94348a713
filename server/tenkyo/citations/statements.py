"""Sentences as runs of content words, for comparing what a claim and a passage say at the same spot."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from tenkyo.citations.figures import Figure, find_figures
from tenkyo.language.folding import readable
from tenkyo.language.prose import Prose, Sentence
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.spans import Span

# Each content word further from a spot says this much as its neighbour does about what stands there.
_DECAY = 0.85


@dataclass(frozen=True, eq=False)
class Statement:
    prose: Prose
    sentence: Sentence
    share: float = 1.0
    """For a source's sentence, how much of the claim it and its passage hold."""

    @cached_property
    def spans(self) -> list[Span]:
        """Where each word is in `prose.text`."""
        return self.sentence.word_spans()

    @cached_property
    def content(self) -> list[int]:
        """The numbers of the words that have a term."""
        return [number for number, word in enumerate(self.sentence.words) if word.term]

    def figures(self) -> list[Figure]:
        return list(find_figures(self.prose.text, self.sentence.span))

    def wording(self, span: Span) -> str:
        """The writer's own characters, for a stretch of `prose.text`."""
        return readable(self.prose.locate(span).of(self.prose.masked))

    def nearness(self, span: Span) -> dict[str, float]:
        """The terms outside a stretch, from 1 beside it down towards 0."""
        starts = [self.spans[number].start for number in self.content]
        first, last = bisect_left(starts, span.start), bisect_left(starts, span.end)
        near: dict[str, float] = {}
        for side in (self.content[:first][::-1], self.content[last:]):
            for distance, number in enumerate(side):
                term = self.sentence.words[number].term
                near[term] = max(near.get(term, 0), _DECAY**distance)
        return near


def same_setting(
    ours: Mapping[str, float], theirs: Mapping[str, float], weights: Mapping[str, float], thesaurus: Thesaurus
) -> float:
    """How much of what surrounds a spot of the claim surrounds a spot of the source too, from 0 to 1."""
    shared = total = 0.0
    for term, nearness in ours.items():
        weight = weights.get(term, 0) * nearness
        related = thesaurus.related(term)
        found = theirs.get(term) or max(
            (theirs[other] * related[other] for other in theirs.keys() & related), default=0
        )
        total += weight
        shared += weight * min(found / nearness, 1) ** 0.5
    return shared / total if total else 0.0
