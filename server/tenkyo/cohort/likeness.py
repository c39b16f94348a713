"""How strongly two submissions agree sentence by sentence.

Honest writers who chose the same example share its words, but scatter them differently. A rewrite keeps
them together in sentences, and keeps the sentences in order.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tenkyo.cohort.census import Census, Entries, Numbers, best_stretch, first_of_each, ranges
from tenkyo.cohort.profiles import PHRASE
from tenkyo.language.background import Floats
from tenkyo.language.features import KANJI
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.language.words import term_key

Indices = NDArray[np.intp]
Values = NDArray[np.float64]

# These values were searched on a coarse grid, with classes like those that training/cohort.py builds.

# A shared term weighs its surprise, in nats. Kanji and phrases mostly repeat what the terms say.
KANJI_WEIGHT = 0.3
PHRASE_WEIGHT = 0.2
# Writers on one subject share its words. Another word for the same thing, in the same place, is rarer.
REWORDED_WEIGHT = 2.0
# A word that is in more statements than this says nothing about any two of them.
MOST_PLACES = 8
# What two statements share by chance grows with the product of their sizes, each padded by a few terms.
CHANCE_PER_TERM_PAIR = 0.0075
PADDING = 3
# Above this, evidence within one statement counts by its logarithm, as its words are not independent.
SOFT_LIMIT = 5.0
# What a statement's best partner scores by chance, and how much more when no neighbour's partner is in reach.
STATEMENT_COST = 2.0
JUMP_COST = 1.5
REACH = 2
# One stock sentence or definition must not make an outlier, so a statement adds less than any class's
# limit, unless it has more terms than a long sentence.
MOST_GAIN = 8.0
LONG_STATEMENT = 25
# A stretch survives a few statements of the writer's own.
MOST_LOSS = 1.5


@dataclass(frozen=True, slots=True)
class Weights:
    """By the census's column."""

    shared: Floats
    starts: NDArray[np.intp]
    """Where each column's rewordings start in the two arrays below."""
    rewordings: Numbers
    reworded: Floats


@dataclass(frozen=True, slots=True)
class Agreement:
    likeness: float
    links: tuple[tuple[int, int], ...]
    """Each statement of the first submission that adds to it, with its counterpart in the second."""


def weigh(census: Census, terms: Iterable[str], thesaurus: Thesaurus) -> Weights:
    surprise = -np.log(np.minimum(census.chance, 1))
    shared = surprise * np.select(
        [census.kinds == KANJI, census.kinds == PHRASE], [KANJI_WEIGHT, PHRASE_WEIGHT], 1
    )
    ordered = sorted(terms, key=term_key)
    found = census.keys.searchsorted(np.array([term_key(term) for term in ordered], np.uint32))
    columns = dict(zip(ordered, found.tolist(), strict=True))
    related = [
        (column, columns[other], strength)
        for term, column in columns.items()
        for other, strength in thesaurus.related(term).items()
        if other in columns
    ]
    table = np.array(related).reshape(-1, 3)
    ours, theirs = table[:, :2].T.astype(np.int32)
    reworded = REWORDED_WEIGHT * table[:, 2] * np.minimum(surprise[ours], surprise[theirs])
    starts = ours.searchsorted(np.arange(len(census.keys) + 1))
    return Weights(shared.astype(np.float32), starts, theirs, reworded.astype(np.float32))


def agreement(a: Entries, b: Entries, weights: Weights) -> Agreement:
    rows, columns, shared = _shared(a, b, weights)
    surplus = shared - CHANCE_PER_TERM_PAIR * (a.sizes[rows] + PADDING) * (b.sizes[columns] + PADDING)
    strong = np.flatnonzero(surplus > 0)
    strong = strong[np.argsort(-surplus[strong], kind="stable")]
    rows, columns, surplus = rows[strong], columns[strong], surplus[strong]
    forward, partners = _gains(rows, columns, surplus, a.sizes)
    backward, _ = _gains(columns, rows, surplus, b.sizes)
    links = tuple((row, int(partners[row])) for row in np.flatnonzero(forward > 0).tolist())
    return Agreement(float(best_stretch(forward) + best_stretch(backward)) / 2, links)


def _shared(a: Entries, b: Entries, weights: Weights) -> tuple[Indices, Indices, Values]:
    """The pairs of statements that have anything in common, and the weight of what is shared or reworded."""
    ours, theirs = a.columns[first_of_each(a.columns)], b.columns[first_of_each(b.columns)]
    in_both = _holds(theirs, ours)
    common, only_ours = ours[in_both], ours[~in_both]

    counts = weights.starts[only_ours + 1] - weights.starts[only_ours]
    at = ranges(weights.starts[only_ours], counts)
    usable = _holds(theirs[~_holds(common, theirs)], weights.rewordings[at])
    replaced, at = only_ours.repeat(counts)[usable], at[usable]
    # The thesaurus lists the strongest first, and one is enough for a word.
    best = first_of_each(replaced)

    left = np.concatenate([common, replaced[best]])
    right = np.concatenate([common, weights.rewordings[at[best]]])
    weight = np.concatenate([weights.shared[common], weights.reworded[at[best]]])
    a_starts, b_starts = a.columns.searchsorted(left), b.columns.searchsorted(right)
    a_counts = a.columns.searchsorted(left, "right") - a_starts
    b_counts = b.columns.searchsorted(right, "right") - b_starts
    cells = a_counts * b_counts * (np.maximum(a_counts, b_counts) <= MOST_PLACES)
    which = np.arange(len(cells)).repeat(cells)
    a_nth, b_nth = np.divmod(ranges(np.zeros_like(cells), cells), b_counts[which])
    rows, columns = a.rows[a_starts[which] + a_nth].astype(np.intp), b.rows[b_starts[which] + b_nth]
    pairs, numbers = np.unique(rows * len(b.sizes) + columns, return_inverse=True)
    totals = np.bincount(numbers, weight[which] / np.sqrt(cells[which])).astype(np.float64)
    return pairs // len(b.sizes), pairs % len(b.sizes), totals


def _holds(ordered: Numbers, values: Numbers) -> NDArray[np.bool_]:
    if not len(ordered):
        return np.zeros(len(values), np.bool_)
    return np.asarray(ordered[ordered[:-1].searchsorted(values)] == values)


def _gains(ours: Indices, theirs: Indices, surplus: Values, sizes: Indices) -> tuple[Values, Indices]:
    """What each statement adds to a stretch, and its best partner. The pairs come strongest first."""
    rows, best = np.unique(ours, return_index=True)
    near = (np.diff(rows) <= REACH) & (np.abs(np.diff(theirs[best])) <= REACH)
    in_order = np.zeros(len(rows), np.bool_)
    in_order[1:] |= near
    in_order[:-1] |= near
    gains, partners = np.full(len(sizes), -MOST_LOSS), np.zeros(len(sizes), np.intp)
    earned = SOFT_LIMIT * np.log1p(surplus[best] / SOFT_LIMIT) - STATEMENT_COST - JUMP_COST * ~in_order
    gains[rows] = np.clip(earned, -MOST_LOSS, MOST_GAIN * np.maximum(1, sizes[rows] / LONG_STATEMENT))
    partners[rows] = theirs[best]
    return gains, partners
