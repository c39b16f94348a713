"""What the sentences of a draft and of its candidates have in common, as matrices."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tenkyo.language.background import UNSEEN, Floats, Keys, pair_keys, rarity
from tenkyo.language.features import KANJI, PAIR, TERM
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.language.words import Kind, term_key
from tenkyo.reuse.side import Side

CHANNELS = TERMS, COUNT, LABELS, PAIRS, HABITS, KANJIS, NOVEL, PAIR_COUNT = range(8)
"""Ways to weigh a key.

TERMS   the rarity of each term
COUNT   one for each term
LABELS  the rarity of names, numbers and, in Japanese, Latin words: what any text on the subject has
PAIRS   the rarity of each pair of neighbouring terms
HABITS  how much more often such a pair occurs than its terms would by chance: compounds, stock phrases
KANJIS  the rarity of each kanji, which often outlives the word that it was in
NOVEL   one for each pair that the background has not seen
PAIR_COUNT  one for each pair
"""


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    """A draft's side, ready to be laid over any candidates. Its columns are its distinct keys."""

    side: Side
    keys: Keys
    columns: NDArray[np.intp]
    """The column of each of the side's features."""
    held: Keys
    """Each key, once for every sentence that holds it."""
    weights: Floats
    """Channel by column."""
    totals: Floats
    """Channel by sentence."""
    alternatives: Keys
    """Terms that could have been reworded into the draft's, each with a column and a weight."""
    alternative_columns: NDArray[np.intp]
    alternative_weights: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Overlap:
    """Its columns are those of the profile's that some candidate holds, itself or reworded."""

    keys: Keys
    weights: Floats
    """Channel by column."""
    draft: Floats
    """Draft sentence by column: 1 where it holds the key."""
    exact: Floats
    """Source sentence by column: 1 where it holds the key."""
    reworded: Floats
    """Source sentence by column: the weight of its best alternative, where it lacks the key itself."""
    nearby: Floats
    """Source sentence by column: a term's weight, exact or reworded, in it or in a sentence beside it."""
    sizes: Floats
    """The number of terms in each source sentence."""


def profile(
    side: Side, thesaurus: Thesaurus, weight: Callable[[str], float] | None = None, translated: bool = False
) -> Profile:
    """`weight` gives terms their rarity in a library. Without it the background's serves.

    For sources in the other language, the alternatives are `translated`.
    """
    features = side.features
    keys, columns = np.unique(features.keys, return_inverse=True)
    words = {word.key: word for sentence in side.sentences for word in sentence.words if word.key}
    in_terms = keys.searchsorted(np.fromiter(words, np.uint32))
    is_term = features.kinds == TERM
    in_pairs, in_kanji = columns[features.kinds == PAIR], columns[features.kinds == KANJI]
    general = rarity(keys)

    weights = np.zeros((len(CHANNELS), len(keys)), np.float32)
    terms, count, labels, pairs, habits, kanji, novel, pair_count = weights
    terms[in_terms] = [weight(word.term) for word in words.values()] if weight else general[in_terms]
    count[in_terms] = 1
    labels[in_terms] = [
        w.kind in (Kind.NAME, Kind.NUMBER) or bool(w.pos and not w.reading) for w in words.values()
    ]
    labels *= terms
    pairs[in_pairs] = general[in_pairs]
    in_order, rows = general[columns[is_term]], features.rows[is_term]
    by_chance = (in_order[:-1] + in_order[1:])[rows[:-1] == rows[1:]]
    habits[in_pairs] = np.maximum(0, by_chance - general[in_pairs]) * (general[in_pairs] < UNSEEN)
    novel[in_pairs], pair_count[in_pairs] = general[in_pairs] >= UNSEEN, 1
    kanji[in_kanji] = general[in_kanji]

    held_rows, held = np.divmod(np.unique(features.rows * len(keys) + columns), len(keys) or 1)
    totals = np.array([np.bincount(held_rows, channel, len(side.sentences)) for channel in weights[:, held]])

    found = [_alternatives(thesaurus, word.term, translated) for word in words.values()]
    alternatives, strengths, rarities = np.concatenate([_NONE, *found], axis=1)
    alternative_columns = in_terms.repeat([one.shape[1] for one in found])
    alternative_weights = strengths * np.minimum(rarities, terms[alternative_columns])
    return Profile(
        side,
        keys,
        columns,
        keys[held],
        weights,
        totals.astype(np.float32),
        alternatives.astype(np.uint32),
        alternative_columns,
        alternative_weights.astype(np.float32),
    )


_NONE = np.zeros((3, 0))


@lru_cache(maxsize=20_000)
def _alternatives(thesaurus: Thesaurus, term: str, translated: bool) -> NDArray[np.float64]:
    """The keys of the term's near-synonyms or translations, their strengths and their rarities."""
    related: Mapping[str, float] = (
        dict.fromkeys(sorted(thesaurus.translations(term)), 1.0) if translated else thesaurus.related(term)
    )
    if not related:
        return _NONE
    parts = np.array([[term_key(part) for part in ["", *other.split()][-2:]] for other in related], np.uint32)
    keys = pair_keys(parts[:, 0], parts[:, 1])
    return np.stack([keys, list(related.values()), rarity(keys)])


def overlap(draft: Profile, source: Side) -> Overlap:
    theirs, their_columns = np.unique(source.features.keys, return_inverse=True)
    holds = np.zeros((len(theirs), len(source.sentences)), np.bool_)
    holds[their_columns, source.features.rows] = True

    exact_at = theirs[:-1].searchsorted(draft.keys)
    is_exact = theirs[exact_at] == draft.keys
    reworded_at = theirs[:-1].searchsorted(draft.alternatives)
    is_reworded = theirs[reworded_at] == draft.alternatives
    kept = is_exact.copy()
    kept[draft.alternative_columns[is_reworded]] = True
    renumbered = kept.cumsum() - 1

    exact = (holds[exact_at[kept]] & is_exact[kept, None]).T.astype(np.float32)
    reworded = np.zeros_like(exact)
    which, rows = holds[reworded_at[is_reworded]].nonzero()
    columns = renumbered[draft.alternative_columns[is_reworded][which]]
    np.maximum.at(reworded, (rows, columns), draft.alternative_weights[is_reworded][which])

    ours = np.zeros((len(draft.side.sentences), exact.shape[1]), np.float32)
    is_kept = kept[draft.columns]
    ours[draft.side.features.rows[is_kept], renumbered[draft.columns[is_kept]]] = 1
    sizes = np.bincount(source.features.rows[source.features.kinds == TERM], minlength=len(source.sentences))
    weights = draft.weights[:, kept]
    reworded *= 1 - exact
    alone = exact * weights[TERMS] + reworded
    nearby = alone.copy()
    same_paragraph = (np.diff(source.owners) == 0)[:, None]
    np.maximum(nearby[1:], alone[:-1] * same_paragraph, out=nearby[1:])
    np.maximum(nearby[:-1], alone[1:] * same_paragraph, out=nearby[:-1])
    return Overlap(draft.keys[kept], weights, ours, exact, reworded, nearby, sizes.astype(np.float32))
