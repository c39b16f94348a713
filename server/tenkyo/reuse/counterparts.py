"""Which words of two passages translate each other. The model knows terms that the thesaurus lacks."""

from collections.abc import Sequence

import numpy as np

from tenkyo.language.background import Floats, rarity
from tenkyo.language.prose import Sentence
from tenkyo.meaning.models import Models
from tenkyo.reuse.alignment import SHORT_SENTENCE_WEIGHT

# Between these cosines, two words that are each other's nearest go from counting nothing to counting fully.
UNRELATED, THE_SAME = 0.65, 0.9

_INPUTS = ("nearness", "source_nearness", "counterparts", "counterpart_share", "source_counterpart_share")


def counterpart_inputs(
    ours: Sequence[Sentence], theirs: Sequence[Sentence], models: Models
) -> dict[str, float]:
    (a, a_weights), (b, b_weights) = _words(ours), _words(theirs)
    if not (a and b):
        return dict.fromkeys(_INPUTS, 0.0)
    vectors = models.embed([*a, *b])
    cosines = vectors[: len(a)] @ vectors[len(a) :].T
    a_best, b_best = cosines.max(axis=1), cosines.max(axis=0)
    mutual = (cosines == a_best[:, None]) & (cosines == b_best)
    sureness = np.clip((cosines - UNRELATED) / (THE_SAME - UNRELATED), 0, 1) * mutual
    shared = (sureness * np.minimum(a_weights[:, None], b_weights)).sum()
    values = (
        np.average(a_best, weights=a_weights),
        np.average(b_best, weights=b_weights),
        shared**0.5,
        shared / (a_weights.sum() + SHORT_SENTENCE_WEIGHT),
        shared / (b_weights.sum() + SHORT_SENTENCE_WEIGHT),
    )
    return dict(zip(_INPUTS, map(float, values), strict=True))


def _words(sentences: Sequence[Sentence]) -> tuple[list[str], Floats]:
    """The distinct content words, uninflected if they are Japanese, and their rarities."""
    keys = {
        word.lemma if word.form else word.surface.lower(): word.key
        for sentence in sentences
        for word in sentence.words
        if word.term
    }
    return list(keys), rarity(np.array(list(keys.values()), np.uint32))
