"""Two cheap measures of every pair, from lists of who holds what."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tenkyo.cohort.census import Census, Numbers, best_stretch, first_of_each, ranges
from tenkyo.cohort.profiles import PHRASE, Profile
from tenkyo.language.background import Floats
from tenkyo.language.features import KANJI
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.problems import Checkpoint
from tenkyo.reuse.distance import FARTHEST, clusters

# The shares of its source's terms and phrases that a thorough rewrite keeps.
KEPT_TERMS = 0.2
KEPT_PHRASES = 0.05
# Phrases overlap, so they are not independent evidence.
PHRASE_WEIGHT = 0.5
# A stretch pays for what a rewrite would have kept: -ln(1 - share) for each term and its two phrases, halved
# because a word counts only where it first appears.
COST_PER_TERM = 0.14
# What more submissions hold says little about a pair, and costs the square of their number.
MOST_HOLDERS = 150


@dataclass(frozen=True, slots=True)
class _Postings:
    """For each column, the submissions that hold it, each with a value."""

    starts: NDArray[np.intp]
    owners: Numbers
    values: Floats

    @staticmethod
    def of(columns: Sequence[Numbers], values: Sequence[Floats]) -> "_Postings":
        joined = np.concatenate(columns)
        order = joined.argsort(kind="stable")
        owners = np.arange(len(columns), dtype=np.int32).repeat([len(each) for each in columns])
        starts = np.concatenate([[0], np.bincount(joined).cumsum()])
        return _Postings(starts, owners[order], np.concatenate(values)[order])

    def holding(self, columns: Numbers) -> tuple[NDArray[np.intp], Numbers, Floats]:
        """How many hold each of the columns, and then all their owners and values."""
        counts = self.starts[columns + 1] - self.starts[columns]
        at = ranges(self.starts[columns], counts)
        return counts, self.owners[at], self.values[at]


def distances(profiles: Sequence[Profile], thesaurus: Thesaurus, checkpoint: Checkpoint) -> Floats:
    """The first paper's distance for every pair, with synonyms clustered once for the whole class."""
    totals: Counter[str] = Counter()
    for profile in profiles:
        totals.update(profile.frequencies)
    leaders = clusters(totals, thesaurus.synonyms)
    numbers = {term: number for number, term in enumerate(totals)}
    columns, shares = [], []
    for profile in profiles:
        counts = profile.frequencies
        held = np.array([numbers[leaders.get(term, term)] for term in counts], np.int32)
        distinct, inverse = np.unique(held, return_inverse=True)
        columns.append(distinct)
        shares.append(
            (np.bincount(inverse, list(counts.values())) / max(counts.total(), 1)).astype(np.float32)
        )
    postings = _Postings.of(columns, shares)
    result = np.empty((len(profiles), len(profiles)), np.float32)
    for row, (ours, our_shares) in enumerate(zip(columns, shares, strict=True)):
        checkpoint()
        holders, owners, theirs = postings.holding(ours)
        # |a - b| = a + b - 2 min(a, b), and each side's shares sum to 1.
        common = np.bincount(owners, np.minimum(theirs, our_shares.repeat(holders)), len(profiles))
        result[row] = np.maximum(0, FARTHEST - 2 * common)
    return result


def overlaps(census: Census, checkpoint: Checkpoint) -> Floats:
    """For every pair, the log-odds that a stretch of one takes its words from anywhere in the other."""
    count = len(census.entries)
    kept = np.where(census.kinds == PHRASE, KEPT_PHRASES, KEPT_TERMS)
    weights = np.where(census.kinds == PHRASE, PHRASE_WEIGHT, 1)
    used = (census.kinds != KANJI) & (census.holders > 1) & (census.holders <= MOST_HOLDERS)
    lengths = np.array([entries.sizes.sum() + 1 for entries in census.entries])
    columns, gains = [], []
    for entries, length in zip(census.entries, lengths / lengths.mean(), strict=True):
        held = entries.columns[first_of_each(entries.columns) & used[entries.columns]]
        # A longer text holds more by chance.
        chance = -np.expm1(length * np.log1p(-np.minimum(census.chance[held], 0.99)))
        columns.append(held)
        gains.append((weights[held] * np.log1p(kept[held] / (1 - kept[held]) / chance)).astype(np.float32))
    postings = _Postings.of(columns, gains)

    result = np.empty((count, count), np.float32)
    for row, entries in enumerate(census.entries):
        checkpoint()
        # A word counts where it first appears.
        counted = first_of_each(entries.columns) & used[entries.columns]
        holders, owners, values = postings.holding(entries.columns[counted])
        cells = (entries.rows[counted].astype(np.intp) * count).repeat(holders) + owners
        by_statement = np.bincount(cells, values, len(entries.sizes) * count).reshape(-1, count)
        result[row] = best_stretch(by_statement - COST_PER_TERM * entries.sizes[:, None])
    return (result + result.T) / 2
