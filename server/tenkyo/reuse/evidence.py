"""Measuring an aligned passage: the inputs of the decision."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import LCSseq

from tenkyo.language.background import Floats, Keys
from tenkyo.language.prose import Sentence
from tenkyo.language.words import Kind
from tenkyo.reuse.alignment import Alignment
from tenkyo.reuse.overlap import Overlap, Profile
from tenkyo.reuse.side import Side

LOCAL_INPUTS = (
    "mean_link",
    "source_share",
    "in_order",
    "run",
    "distinct",
    "length",
    "habits",
    "labels",
    "grammar",
    "symbols",
)
"""What depends on the two passages alone."""

DRAFT_INPUTS = ("own_count", "own_terms", "own_pairs", "own_reworded")
"""What is shared, discounted by how often the writer uses it elsewhere. More is never weaker evidence."""


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    local: Floats
    keys: Keys
    """What the passages share, exactly or reworded."""
    inside: Floats
    """How many of the passage's own sentences hold each key."""
    weights: Floats
    """`DRAFT_INPUTS` by key, before the discount."""


def measure(alignment: Alignment, odds: Floats, draft: Profile, source: Side, shared: Overlap) -> Evidence:
    rows = slice(alignment.first, alignment.last + 1)
    columns = slice(alignment.source_first, alignment.source_last + 1)
    inside = shared.draft[rows].sum(axis=0)
    used = inside.nonzero()[0]
    in_source = shared.exact[columns, used].sum(axis=0)
    reworded = shared.reworded[columns, used].max(axis=0) * (in_source == 0)
    terms, count, _, pairs, _, _ = shared.weights[:, used] * (in_source > 0)
    weights = np.stack([count, terms, pairs, reworded])
    kept = weights.any(axis=0)

    all_terms, all_count, all_labels, _, all_habits, _ = draft.totals[:, rows].sum(axis=1).tolist()
    ours, theirs = draft.side.sentences[rows], source.sentences[columns]
    our_terms, their_terms = _term_keys(ours), _term_keys(theirs)
    local = [
        max(0, sum(float(odds[link]) for link in alignment.links)) / len(ours),
        float(in_source @ count) / (len(their_terms) + 2),
        LCSseq.similarity(our_terms, their_terms) / (len(our_terms) + 2),
        float(count.sum()),
        len({j for _, j in alignment.links}),
        all_terms,
        all_habits,
        all_labels,
        min(_share(ours, Kind.FUNCTION), _share(theirs, Kind.FUNCTION), 0.3),
        _share(ours, Kind.SYMBOL),
    ]
    return Evidence(
        np.sqrt(np.array(local, np.float32)), shared.keys[used[kept]], inside[used[kept]], weights[:, kept]
    )


def inputs(evidence: Evidence, elsewhere: Floats | float) -> Floats:
    """`elsewhere` is how many other sentences of the draft hold each of the keys."""
    return np.concatenate([evidence.local, np.sqrt((evidence.weights / (1 + elsewhere)).sum(axis=1))])


def passage_odds(evidence: Evidence, weights: Floats, elsewhere: Floats | float) -> float:
    """The log-odds that the passage was reused."""
    return float(inputs(evidence, elsewhere) @ weights[:-1] + weights[-1])


def _term_keys(sentences: Sequence[Sentence]) -> list[int]:
    return [word.key for sentence in sentences for word in sentence.words if word.key]


def _share(sentences: Sequence[Sentence], kind: Kind) -> float:
    kinds = [word.kind for sentence in sentences for word in sentence.words]
    return kinds.count(kind) / len(kinds)
