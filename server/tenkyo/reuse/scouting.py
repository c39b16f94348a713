"""Candidates that meaning proposes, and how far each stands out before the model has read its sentences."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tenkyo.language.background import Floats
from tenkyo.language.prose import Sentence
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.library.passages import Passage
from tenkyo.library.snapshot import Library
from tenkyo.meaning.models import Models
from tenkyo.meaning.vectors import Vectors, gists
from tenkyo.reuse.overlap import TERMS, Profile, overlap
from tenkyo.reuse.side import Side, gathered

# A reworded or translated passage shows in so many sentences together.
WINDOW = 3
# In one language, words propose nearly every true source. A window adds its nearest, if it is this near.
LEAST_COSINE = 0.3
# Across languages, each window pools so many passages by their vectors, and by the thesaurus's translations.
POOLED_BY_VECTORS, POOLED_BY_WORDS = 4, 8
# The commonest translations cost most to search for, and tell least.
SEARCHED_TRANSLATIONS = 60
# A long passage holds many words by chance. This many terms are added to each one's length.
USUAL_TERMS = 60
# What a cosine counts for beside the shared words.
COSINE_WEIGHT = 0.2


@dataclass(frozen=True, slots=True)
class Scout:
    """The sources in one language."""

    vectors: Vectors
    passages: Callable[[Path], Sequence[Passage]]
    models: Models
    hidden: frozenset[Path] = frozenset()

    def queries(self, texts: Sequence[Sequence[Sentence]], japanese: bool) -> Floats:
        return self.vectors.queries(gists(texts, self.models), japanese)

    def nearest(self, side: Side, japanese: bool, limit: int, least: float = -1.0) -> set[Passage]:
        """To each window of a paragraph in that language."""
        queries = self.queries([side.sentences[rows] for rows in windows(side)], japanese)
        found = self.vectors.nearest(queries, limit, self.hidden, least)
        sources = {path: self.passages(path) for path in dict(found)}
        return {sources[path][number] for path, number in found}


def windows(side: Side) -> list[slice]:
    return [slice(first, first + WINDOW) for first in range(max(1, len(side.sentences) - WINDOW + 1))]


def in_order(passages: Iterable[Passage]) -> Side:
    return gathered(sorted(passages, key=lambda passage: (str(passage.path), passage.start)))


def by_translations(
    side: Side, library: Library, thesaurus: Thesaurus, within: frozenset[Path]
) -> set[Passage]:
    found: set[Passage] = set()
    for rows in windows(side):
        weights: dict[str, float] = {}
        for term in sorted({term for sentence in side.sentences[rows] for term in sentence.terms}):
            # Both languages use Latin words and figures.
            others = (*sorted(thesaurus.translations(term)), *([term] if term.isascii() else []))
            held = list(filter(library.count, others))
            # A term with many translations could be any of them, so each counts for less.
            for other in held:
                weight = min(library.weight(term), library.weight(other)) / len(held) ** 0.25
                weights[other] = max(weights.get(other, 0.0), weight)
        rarest = dict(sorted(weights.items(), key=lambda each: -each[1])[:SEARCHED_TRANSLATIONS])
        if rarest:
            found.update(passage for _, passage in library.search(rarest, POOLED_BY_WORDS, within=within))
    return found


@dataclass(frozen=True, slots=True, eq=False)
class Pool:
    """Passages in the other language, and what each shares with a paragraph."""

    draft: Profile
    scout: Scout
    passages: Sequence[Passage]
    ours: Floats
    """Sentence by term: 1 where it holds the term."""
    theirs: Floats
    """Passage by term: the weight of its best translation, less for a long passage."""
    vectors: Floats

    def scores(self, stretches: Sequence[slice]) -> tuple[Floats, Floats]:
        """Stretch of the paragraph by passage: by words, and by vectors."""
        held = np.array([self.ours[rows].max(axis=0, initial=0) for rows in stretches])
        totals = np.array([[self.draft.totals[TERMS, rows].sum() + USUAL_TERMS] for rows in stretches])
        texts = [self.draft.side.sentences[rows] for rows in stretches]
        cosines = self.scout.queries(texts, not self.scout.vectors.japanese) @ self.vectors.T
        return held @ self.theirs.T / np.sqrt(totals), cosines


def pool_of(draft: Profile, scout: Scout, proposed: Iterable[Passage]) -> Pool | None:
    """`draft` has its terms' translations as their alternatives."""
    japanese = scout.vectors.japanese
    found = {*proposed, *scout.nearest(draft.side, not japanese, POOLED_BY_VECTORS)}
    if not (found and len(draft.keys) and len((source := in_order(found)).features.keys)):
        return None
    shared, owners = overlap(draft, source), np.array(source.owners)
    theirs = np.zeros((len(found), len(shared.keys)), np.float32)
    np.maximum.at(theirs, owners, shared.exact * shared.weights[TERMS] + shared.reworded)
    theirs /= np.sqrt(np.bincount(owners, shared.sizes, len(found)) + USUAL_TERMS)[:, None]
    vectors = scout.queries([prose.sentences for prose in source.proses], japanese)
    return Pool(draft, scout, source.passages, shared.draft, theirs, vectors)
