"""Fit the strength of Japanese `related` pairs to real rewrites.

A replacement is a word that only the source has and a word that only the draft has, beside the same
neighbour. For each word that a rewrite dropped, the model learns which of its candidates took its place.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from tenkyo.language.prose import terms

from thesaurus.corpus import MAX_TERMS
from thesaurus.evidence import FEATURES, Evidence
from thesaurus.rewrites import Rewrite

# The odds of replacement at which the strength is a half. A dropped word has about a hundred candidates,
# and is more often left out than replaced.
EVEN_ODDS = 0.003
# Common words replace others more often, but also meet by chance more often, and what is common differs
# by field. So counts choose which pairs to keep, and every pair's strength is that of words this common.
TYPICAL_COUNTS = {"count of the rarer": 150, "count of the commoner": 1000}


def odds(weights: dict[str, float], features: np.ndarray) -> np.ndarray:
    return np.exp(weights["intercept"] + features @ [weights[name] for name in FEATURES])


def strength(weights: dict[str, float], features: np.ndarray) -> np.ndarray:
    typical = features.copy()
    for name, count in TYPICAL_COUNTS.items():
        typical[:, FEATURES.index(name)] = np.log1p(count)
    return 1 / (1 + EVEN_ODDS / odds(weights, typical))


def fit(evidence: Evidence, rewrites: Sequence[Rewrite]) -> dict[str, float]:
    candidates = defaultdict(list)
    for a, b in zip(*(side.tolist() for side in evidence.candidates(japanese=True)), strict=True):
        if evidence.counts[b]:
            candidates[a].append(b)
    samples = []
    for rewrite in rewrites:
        draft, source = _neighbours(rewrite.draft, evidence), _neighbours(rewrite.source, evidence)
        for old in sorted(source.keys() - draft.keys()):
            samples += [
                (old, new, new in draft and not draft[new].isdisjoint(source[old]))
                for new in candidates[old]
                if new not in source
            ]
    a, b, labels = np.array(samples).T
    model = LogisticRegression(solver="newton-cholesky").fit(evidence.features(a, b), labels)
    values = zip(("intercept", *FEATURES), [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(value), 2) for name, value in values}


def _neighbours(text: str, evidence: Evidence) -> dict[int, set[tuple[str, str]]]:
    """The text's keys, each with the terms that stand beside it."""
    run = ["", *terms(text), ""]
    found = defaultdict(set)
    for start in range(1, len(run) - 1):
        for end in range(start + 1, min(start + MAX_TERMS + 1, len(run))):
            if (key := " ".join(run[start:end])) in evidence.numbers:
                found[evidence.numbers[key]] |= {("before", run[start - 1]), ("after", run[end])}
    return found
