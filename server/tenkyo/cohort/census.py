"""How usual each term, kanji and phrase is in this class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tenkyo.cohort.profiles import PHRASE, Profile
from tenkyo.language.background import Floats, rarity
from tenkyo.language.features import TERM

Numbers = NDArray[np.int32]

# The background frequencies count as this many documents, so they rule in a small class. Phrases have
# none, and the class's own count soon outweighs the guess for them.
PRIOR_DOCUMENTS = 30
PRIOR_DOCUMENTS_FOR_PHRASES = 5
# Even the rarest word may belong to the subject, and be in this share of honest documents.
LEAST_CHANCE = 0.002
PHRASE_CHANCE = 0.02
# The background counts paragraphs of about this many terms.
PARAGRAPH_TERMS = 40
# Every student has read the template, so whatever it holds is no surprise.
TEMPLATE_CHANCE = 0.5
# Openings that have fewer phrases in common only name the same subject.
HEADING_PHRASES = 3


@dataclass(frozen=True, slots=True)
class Entries:
    """What one submission has that another may share, in order of column."""

    columns: Numbers
    rows: Numbers
    sizes: NDArray[np.intp]
    """The number of terms in each statement."""


@dataclass(frozen=True, slots=True)
class Census:
    """Its columns are all the terms, and the kanji and phrases that two submissions or more have."""

    keys: NDArray[np.uint32]
    kinds: NDArray[np.int8]
    holders: NDArray[np.intp]
    chance: Floats
    """That a submission holds it, judged without the pair that is being compared."""
    entries: list[Entries]


def take_census(profiles: Sequence[Profile], template: Profile) -> Census:
    firsts = [first_of_each(profile.keys) for profile in profiles]
    keys, holders = np.unique(
        np.concatenate([profile.keys[first] for profile, first in zip(profiles, firsts, strict=True)]),
        return_counts=True,
    )
    terms = np.concatenate([profile.keys[profile.kinds == TERM] for profile in profiles])
    kept = holders > 1
    kept[keys.searchsorted(terms)] = True
    keys, holders = keys[kept], holders[kept]

    kinds = np.zeros(len(keys), np.int8)
    in_japanese = np.zeros(len(keys), np.intp)
    opening_with = np.zeros(len(keys), np.intp)
    entries = []
    for profile in profiles:
        columns = keys[:-1].searchsorted(profile.keys).astype(np.int32)
        known = keys[columns] == profile.keys
        kinds[columns[known]] = profile.kinds[known]
        in_japanese[columns[known]] += profile.japanese
        opening_with[columns[known & (profile.rows == 0)]] += 1
        entries.append(Entries(columns[known], profile.rows[known], profile.sizes))

    paragraphs = np.mean([profile.sizes.sum() for profile in profiles]) / PARAGRAPH_TERMS
    general = np.minimum(1 - LEAST_CHANCE, np.exp(-rarity(keys)) * paragraphs) + LEAST_CHANCE
    prior = np.where(kinds == PHRASE, PHRASE_CHANCE, general)
    strength = np.where(kinds == PHRASE, PRIOR_DOCUMENTS_FOR_PHRASES, PRIOR_DOCUMENTS)
    # An English phrase is no rarer for being absent from the reports that are in Japanese.
    japanese = sum(profile.japanese for profile in profiles)
    peers = (in_japanese > 0) * japanese + (in_japanese < holders) * (len(profiles) - japanese)
    chance = (np.maximum(holders - 2, 0) + strength * prior) / (np.maximum(peers - 2, 0) + strength)
    given = np.isin(keys, template.keys)
    # Wording that everyone opens with is the course's heading. A tiny class is too few to discount it.
    heading = (opening_with == peers) & (holders > 1)
    if np.count_nonzero(heading & (kinds == PHRASE)) >= HEADING_PHRASES:
        given |= heading
    chance = np.maximum(chance, TEMPLATE_CHANCE * given)
    return Census(keys, kinds, holders, chance.astype(np.float32), entries)


def first_of_each(ordered: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Where each distinct value of a sorted array first appears."""
    first = np.ones(len(ordered), np.bool_)
    first[1:] = ordered[1:] != ordered[:-1]
    return first


def ranges(starts: NDArray[np.integer], counts: NDArray[np.integer]) -> NDArray[np.intp]:
    """The numbers from each start, as many as its count, in one array."""
    ends = counts.cumsum()
    return np.asarray(np.arange(counts.sum()) + (starts - ends + counts).repeat(counts))


def best_stretch(gains: NDArray[np.floating]) -> NDArray[np.floating]:
    """The greatest sum of consecutive values along the first axis, or 0."""
    sums = np.concatenate([np.zeros_like(gains[:1]), gains]).cumsum(axis=0)
    return np.asarray((sums - np.minimum.accumulate(sums)).max(axis=0, initial=0))
