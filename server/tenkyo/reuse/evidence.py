"""Measuring an aligned passage: the inputs of the decision."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import LCSseq

from tenkyo.language.background import Floats, Keys
from tenkyo.language.prose import Sentence
from tenkyo.language.words import Kind
from tenkyo.reuse.alignment import Alignment
from tenkyo.reuse.overlap import COUNT, HABITS, LABELS, PAIRS, TERMS, Overlap, Profile
from tenkyo.reuse.side import Side

LOCAL_INPUTS = (
    "mean_link",  # the mean log-odds of the sentences' links
    "wording",  # how many words, particles included, stand in the same order
    "draft_wording",  # their share of the draft's words
    "source_wording",  # and of the source's
    "sentences",
    "source_sentences",  # how many different ones the draft's sentences link to
    "habits",  # how much of the draft's passage is compounds and stock phrases
    "labels",  # and names and figures
    "grammar",  # the share of function words, which lists and formula debris lack
    "symbols",
)
"""What depends on the two passages alone."""

# Running prose has more function words than this, in both languages.
ENOUGH_GRAMMAR = 0.3

_SHARED = ("count", "terms", "pairs", "reworded")
PASSAGE_INPUTS = (
    *LOCAL_INPUTS,
    *_SHARED,
    # The rest count only as far as there is a draft around the passage to learn the writer's words from.
    "context",
    *(f"{name}_in_context" for name in _SHARED),
    *(f"{name}_unused_elsewhere" for name in _SHARED),
)

# With this many other sentences in the draft, their words say half of what a long draft's would.
HALF_CONTEXT = 30
# Words that the writer uses throughout are weak evidence. But a passage that would be a finding on its
# own, with this much to spare, is still one in a draft on its source's subject.
TO_SPARE = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    local: Floats
    keys: Keys
    """What the passages share, exactly or reworded."""
    inside: Floats
    """How many of the passage's own sentences hold each key."""
    weights: Floats
    """Kind of sharing by key."""


def measure(alignment: Alignment, odds: Floats, draft: Profile, source: Side, shared: Overlap) -> Evidence:
    rows = slice(alignment.rows.start, alignment.rows.stop)
    linked = sorted({j for _, j in alignment.links})
    columns = slice(alignment.columns.start, alignment.columns.stop)
    inside = shared.draft[rows].sum(axis=0)
    used = inside.nonzero()[0]
    is_exact = shared.exact[columns, used].any(axis=0)
    terms, count, pairs = shared.weights[:, used][[TERMS, COUNT, PAIRS]] * is_exact
    weights = np.array([count, terms, pairs, shared.reworded[columns, used].max(axis=0) * ~is_exact])
    kept = weights.any(axis=0)

    labels, habits = draft.totals[[LABELS, HABITS], rows].sum(axis=1).tolist()
    ours, theirs = _Wording(draft.side.sentences[rows]), _Wording([source.sentences[j] for j in linked])
    wording = LCSseq.similarity(ours.lemmas, theirs.lemmas)
    sentences = len(alignment.rows)
    local = [
        max(0, sum(float(odds[link]) for link in alignment.links)) / sentences,
        wording,
        wording / (len(ours.lemmas) + 3),
        wording / (len(theirs.lemmas) + 3),
        sentences,
        len(linked),
        habits,
        labels,
        min(ours.share(Kind.FUNCTION), theirs.share(Kind.FUNCTION), ENOUGH_GRAMMAR),
        ours.share(Kind.SYMBOL),
    ]
    used = used[kept]
    return Evidence(np.sqrt(np.array(local, np.float32)), shared.keys[used], inside[used], weights[:, kept])


def context_of(other_sentences: Floats) -> Floats:
    return other_sentences / (other_sentences + HALF_CONTEXT)


def inputs(evidence: Sequence[Evidence], elsewhere: Floats | float, context: Floats | float) -> Floats:
    """Passage by `PASSAGE_INPUTS`. All of a draft's are measured at once, at every keystroke.

    `elsewhere` is how many other sentences of the draft hold each key of each passage in turn.
    """
    owners = np.arange(len(evidence)).repeat([len(one.keys) for one in evidence])
    weights = np.concatenate([one.weights for one in evidence], axis=1)
    sums = np.sqrt(
        [np.bincount(owners, row, len(evidence)) for row in (*weights, *weights / (1 + elsewhere))]
    )
    in_context = context * np.vstack([np.ones(len(evidence)), sums])
    return np.vstack([np.array([one.local for one in evidence]).T, sums[: len(_SHARED)], in_context]).T


def odds_of(table: Floats, weights: Floats) -> Floats:
    """The log-odds that each passage was reused, from its row of inputs and its row of weights."""
    terms = table * weights[..., :-1]
    alone = terms[:, : len(LOCAL_INPUTS) + len(_SHARED)].sum(axis=1)
    odds: Floats = np.maximum(terms.sum(axis=1), alone - TO_SPARE) + weights[..., -1]
    return odds


def passage_odds(evidence: Evidence, weights: Floats, elsewhere: Floats | float, context: float) -> float:
    return float(odds_of(inputs([evidence], elsewhere, context), weights)[0])


class _Wording:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        words = [word for sentence in sentences for word in sentence.words]
        self.kinds = [word.kind for word in words]
        self.lemmas = [word.lemma for word in words if word.kind is not Kind.SYMBOL]

    def share(self, kind: Kind) -> float:
        return self.kinds.count(kind) / len(self.kinds)
