"""Which pairs stand out from their own class."""

from collections.abc import Iterable, Mapping
from statistics import median_low

import numpy as np

from tenkyo.cohort.results import Distribution
from tenkyo.language.background import Floats
from tenkyo.reuse.distance import FARTHEST

Couple = tuple[int, int]
"""Two submissions' numbers, the lower first."""

# Each submission is aligned with this many partners. Nearly every planted rewrite is its source's first.
PARTNERS = 4
# The class is judged by each submission's third-closest partner, which pairs and threes leave untouched.
REFERENCE_RANK = 3
# The limit of likeness is BASE + SLOPE * the class's reference + GROWTH * ln(n) + SMALL_CLASS / n. More
# pairs bring greater coincidences, and a small class can't show which words belong to its subject.
# training/cohort.py fits BASE.
BASE = 4.6
SLOPE = 1.5
GROWTH = 1.0
SMALL_CLASS = 25.0
# By distance alone, a pair must be this many robust deviations below the median, and below this share of it.
DEVIATIONS = 6
SHARE_OF_MEDIAN = 1 / 3
_DEVIATIONS_PER_MAD = 1.4826
STEPS = 50


def candidates(overlaps: Floats, distances: Floats) -> set[Couple]:
    """The pairs worth aligning: each submission with its closest partners by either measure."""
    couples = set()
    for row in range(len(overlaps)):
        for closeness, count in ((overlaps[row], PARTNERS), (-distances[row], 1)):
            ranked = np.argsort(-closeness, kind="stable")[: count + 1].tolist()
            partners = [other for other in ranked if other != row][:count]
            couples |= {(min(row, other), max(row, other)) for other in partners}
    return couples


def distribution(distances: Floats, likenesses: Mapping[Couple, float]) -> Distribution:
    count = len(distances)
    every = distances[np.triu(np.ones((count, count), np.bool_), 1)]
    median = float(np.median(every))
    deviation = _DEVIATIONS_PER_MAD * float(np.median(np.abs(every - median)))
    usual = _reference(count, likenesses)
    return Distribution(
        tuple(np.histogram(every, STEPS, (0, FARTHEST))[0].tolist()),
        median,
        usual,
        BASE + SLOPE * usual + GROWTH * float(np.log(count)) + SMALL_CLASS / count,
        max(0, min(median - DEVIATIONS * deviation, SHARE_OF_MEDIAN * median)),
    )


def _reference(count: int, likenesses: Mapping[Couple, float]) -> float:
    """How alike this class's honest submissions get."""
    partners: list[list[float]] = [[0.0] * REFERENCE_RANK for _ in range(count)]
    for couple, likeness in likenesses.items():
        for member in couple:
            partners[member].append(likeness)
    # The median is an honest value until half of the class is in groups of four or more.
    return median_low(sorted(each)[-REFERENCE_RANK] for each in partners)


def groups(couples: Iterable[Couple]) -> list[list[int]]:
    """The sets that the pairs connect, in the order of their first pairs."""
    neighbours: dict[int, list[int]] = {}
    for a, b in couples:
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    found = []
    while neighbours:
        waiting, members = [next(iter(neighbours))], set()
        for member in waiting:
            members.add(member)
            waiting += neighbours.pop(member, ())
        found.append(sorted(members))
    return found
