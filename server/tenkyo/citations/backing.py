"""How well a source as a whole backs a claim, and which other sources might."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tenkyo.citations.query import Query
from tenkyo.citations.shelf import Shelf
from tenkyo.citations.source_text import Overlap, find_overlap, overlap_with
from tenkyo.language.background import Floats, rarity
from tenkyo.language.features import KANJI, PAIR, TERM

_FEWEST_HITS = 40
# Each further passage of a source counts this much of the one before, so a source on the subject comes first.
_FURTHER_PASSAGE = 0.2
# A term is more than incidental to a source that uses it about this often.
_USUAL_COUNT = 3
# The terms of about four pages. An abstract or a note lacks many words that its work would have.
_SHORT_SOURCE = 1500
# Only the rarest terms of a long sentence are searched for, which bounds the cost.
_SEARCHED_TERMS = 24


def backing_inputs(overlap: Overlap, shelf: Shelf) -> dict[str, float]:
    """Shares of the claim's weight that the source holds, and the weight that it lacks."""
    query, text = overlap.query, overlap.text
    terms, pairs, kanji = (query.weights * (query.kinds == kind) for kind in (TERM, PAIR, KANJI))
    soft = overlap.by_passage(overlap.soft)
    anywhere = soft.max(axis=0)
    # A figure that the source lacks is for `conflicts` to judge. It does not put the claim off the subject.
    weights = terms[: len(query.terms)] * np.where(query.numbers, anywhere, np.float32(1))
    totals = overlap.counts.sum(axis=0)
    usual = totals / (totals + _USUAL_COUNT)
    size = float(text.sizes.sum())
    return {
        "sentence": _share(overlap.soft, weights),
        "passage": _share(soft, weights),
        "source": _share(anywhere, weights),
        "near_marker": _share(usual[: len(weights)], weights * query.nearness),
        "density": _share(np.log1p(totals[: len(weights)] * 1000 / (size + 1)), weights) / 2,
        "pairs": _share(np.minimum(totals, 1), pairs),
        "usual_pairs": _share(usual, pairs),
        "lacking": math.sqrt((1 - anywhere) @ weights) / 5,
        "lacking_kanji": math.sqrt((totals == 0) @ kanji) / 4,
        "title": max((_title_share(query, title) for title in shelf.links.titles(text.path)), default=0.0),
        "size": math.log1p(size) / 5,
        "shortness": 1 - min(size / _SHORT_SOURCE, 1),
    }


def _share(held: Floats, weights: Floats) -> float:
    """For the best row, if there are several."""
    return float((held @ weights).max() / (weights.sum() or 1))


def _title_share(query: Query, title: str) -> float:
    """How much of the title the claim repeats."""
    overlap = overlap_with(query, title)
    if not overlap:
        return 0.0
    return float(
        overlap.counts.any(axis=0) @ query.weights / (rarity(np.unique(overlap.text.keys)).sum() + 1)
    )


def likely_sources(
    query: Query,
    shelf: Shelf,
    limit: int,
    cited: frozenset[Path] = frozenset(),
    within: frozenset[Path] | None = None,
) -> list[Path]:
    """The sources that the index proposes for a claim, best first."""
    terms = dict(sorted(query.terms.items(), key=lambda item: -item[1])[:_SEARCHED_TERMS])
    hits = shelf.library.search(terms, max(_FEWEST_HITS, 4 * limit), cited | shelf.hidden, within)
    scores: dict[Path, float] = {}
    for score, passage in reversed(hits):
        scores[passage.path] = score + _FURTHER_PASSAGE * scores.get(passage.path, 0)
    return sorted(scores, key=lambda path: (-scores[path], path))[:limit]


def is_outdone(overlap: Overlap, shelf: Shelf, cited: frozenset[Path]) -> bool:
    """Asks the index alone, which is far cheaper than reading another source."""
    query, size = overlap.query, len(overlap.query.terms)
    held = overlap.by_passage(np.minimum(overlap.counts[:, :size], 1)) @ query.weights[:size]
    return any(score > held.max() for score, _ in shelf.library.search(query.terms, 1, cited | shelf.hidden))


def read_sources(query: Query, shelf: Shelf, paths: list[Path]) -> Iterator[Overlap]:
    return filter(None, (find_overlap(query, shelf.library, path) for path in paths))
