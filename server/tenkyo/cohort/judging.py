"""From a class's profiles to its outliers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from tenkyo.cohort import outliers, screening
from tenkyo.cohort.census import take_census
from tenkyo.cohort.likeness import Agreement, agreement, weigh
from tenkyo.cohort.outliers import Couple
from tenkyo.cohort.profiles import Profile
from tenkyo.cohort.results import Distribution
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.problems import Checkpoint, keep_going

# Every pair in a group up to this size is aligned. A larger group is known by its members' closest partners.
LARGEST_FULL_GROUP = 20
# With fewer nouns and verbs, the same ones in the same proportions can be chance.
FEWEST_WORDS_FOR_DISTANCE = 20


@dataclass(frozen=True, slots=True)
class Judged:
    couple: Couple
    distance: float
    likeness: float
    links: tuple[tuple[int, int], ...]
    outlier: bool


def judge(
    profiles: Sequence[Profile], template: Profile, checkpoint: Checkpoint = keep_going
) -> tuple[Distribution, list[Judged]]:
    """The pairs that were aligned: outliers first, and then by falling likeness."""
    thesaurus = load_thesaurus()
    census = take_census(profiles, template)
    distances = screening.distances(profiles, thesaurus, checkpoint)
    weights = weigh(census, set().union(*(profile.terms for profile in profiles)), thesaurus)
    speakers = Counter(profile.japanese for profile in profiles)
    agreements: dict[Couple, Agreement] = {}

    def align(couples: Iterable[Couple]) -> None:
        for a, b in couples:
            checkpoint()
            if (a, b) not in agreements:
                found = agreement(census.entries[a], census.entries[b], weights)
                peers = max(speakers[profiles[a].japanese], speakers[profiles[b].japanese])
                # A few reports in another language are a small class of their own.
                allowance = outliers.SMALL_CLASS * (1 / peers - 1 / len(profiles))
                agreements[a, b] = replace(found, likeness=max(0, found.likeness - allowance))

    def is_outlier(couple: Couple) -> bool:
        words = min(profiles[member].frequencies.total() for member in couple)
        near = words >= FEWEST_WORDS_FOR_DISTANCE and distances[couple] < limits.distance_limit
        return bool(near or agreements[couple].likeness > limits.likeness_limit)

    align(outliers.candidates(screening.overlaps(census, checkpoint), distances))
    limits = outliers.distribution(distances, {couple: each.likeness for couple, each in agreements.items()})
    for group in outliers.groups(filter(is_outlier, agreements)):
        if len(group) <= LARGEST_FULL_GROUP:
            align(combinations(group, 2))
    judged = [
        Judged(couple, float(distances[couple]), each.likeness, each.links, is_outlier(couple))
        for couple, each in agreements.items()
    ]
    return limits, sorted(
        judged, key=lambda pair: (not pair.outlier, -pair.likeness, pair.distance, pair.couple)
    )
