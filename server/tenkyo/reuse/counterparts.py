"""Which words of two passages translate each other. The model knows terms that the thesaurus lacks."""

from collections.abc import Sequence

import numpy as np

from tenkyo.language.prose import Sentence
from tenkyo.meaning.models import Models
from tenkyo.meaning.vectors import content_words
from tenkyo.reuse.alignment import SHORT_SENTENCE_WEIGHT

# Between these cosines, two words that are each other's nearest go from counting nothing to counting fully.
UNRELATED, THE_SAME = 0.65, 0.9


def counterpart_share(ours: Sequence[Sentence], theirs: Sequence[Sentence], models: Models) -> float:
    """How much of the source's words, by their rarity, have a counterpart among the draft's."""
    (a, a_weights), (b, b_weights) = content_words(ours), content_words(theirs)
    if not (a and b):
        return 0.0
    cosines = models.embed(a) @ models.embed(b).T
    mutual = (cosines == cosines.max(axis=1, keepdims=True)) & (cosines == cosines.max(axis=0))
    sureness = np.clip((cosines - UNRELATED) / (THE_SAME - UNRELATED), 0, 1) * mutual
    shared = (sureness * np.minimum(a_weights[:, None], b_weights)).sum()
    return float(shared / (b_weights.sum() + SHORT_SENTENCE_WEIGHT))
