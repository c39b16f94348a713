"""Candidates in the other language, and the inputs that align and weigh them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tenkyo.language.background import Floats
from tenkyo.linear import score
from tenkyo.meaning.models import unit
from tenkyo.meaning.weights import load_weights
from tenkyo.reuse.alignment import LINK_INPUTS, Alignment, align, link_inputs
from tenkyo.reuse.counterparts import counterpart_share
from tenkyo.reuse.evidence import PASSAGE_INPUTS, measure
from tenkyo.reuse.leads import FEWEST_TRANSLATED_TERMS, HOPELESS, Lead, lead_of
from tenkyo.reuse.model import LANGUAGES
from tenkyo.reuse.overlap import COUNT, Overlap, overlap
from tenkyo.reuse.scouting import COSINE_WEIGHT, WINDOW, Pool, in_order, windows
from tenkyo.reuse.side import Side
from tenkyo.reuse.stock import is_distinctive

# So many of the pool's best passages for each window are read by the model, if they score at least this.
READ_FOR_A_WINDOW, LEAST_SCORE = 2, 0.22
# The passage at this rank is there by chance. A small library has none, so chance scores at least these.
CROWD, CHANCE_BY_WORDS, CHANCE_BY_VECTORS = 3, 0.12, 0.15
# Unrelated sentences of one field are about this near.
CHANCE_COSINE = 0.55
# A sentence this far from its source is the writer's own, however well its neighbours go with that.
LEAST_COSINE = 0.35
# A passage is translated about evenly, so a sentence at its edge is at most this much further than most are.
UNEVEN = 0.35
# An English sentence has about this many characters for each of its Japanese counterpart's.
ENGLISH_CHARACTERS = 2.3
# Beyond this many log-odds, a lead over the other candidates shows only that the library has few.
CLEAR_LEAD = 1.5
# The weights were fitted on libraries of at least so many passages. In a smaller one a passage stands out
# more easily, and pays for that: 2.5 log-odds where the library is a single abstract.
FITTED_PASSAGES, SMALL_LIBRARY_COST = 300, 0.45
# Two sentences this near are one, in two copies of a source.
SAME_SENTENCE = 0.97

# Translations grow at the costs of English rewrites, which are the more tolerant.
_GROWTH = LANGUAGES.index("english")
# The weights for rewrites in one language don't apply.
_UNWEIGHED = np.zeros(len(PASSAGE_INPUTS) + 1, np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class Laid:
    """A paragraph laid over its candidates."""

    pool: Pool
    source: Side
    shared: Overlap
    ours: Floats
    theirs: Floats
    """A vector for each sentence."""
    inputs: Mapping[str, Floats]
    """Each by draft sentence by source sentence."""


def translations(pool: Pool) -> Iterator[Lead]:
    caution = SMALL_LIBRARY_COST * max(0.0, math.log(FITTED_PASSAGES / pool.scout.vectors.size))
    if laid := lay_over(pool):
        for lead, inputs in aligned(laid, load_weights("reuse")["translation_link"]):
            if (odds := score(load_weights("reuse")["translation"], inputs) - caution) > HOPELESS:
                yield replace(lead, meaning=odds)


def lay_over(pool: Pool) -> Laid | None:
    draft, models = pool.draft, pool.scout.models
    by_words, by_vectors = pool.scores(windows(draft.side))
    found = {
        pool.passages[number]
        for row in by_words + COSINE_WEIGHT * by_vectors
        for number in np.argsort(-row, kind="stable")[:READ_FOR_A_WINDOW]
        if row[number] > LEAST_SCORE
    }
    if not (found and len((source := in_order(found)).features.keys)):
        return None
    ours, theirs = (models.embed([each.text for each in side.sentences]) for side in (draft.side, source))
    shared, cosines = overlap(draft, source), ours @ theirs.T
    runs_on = np.array([a is b for a, b in pairwise(source.runs)], np.float32)
    around, _ = pool.scores([slice(max(0, row - 1), row + 2) for row in range(len(ours))])
    places = np.array([pool.passages.index(passage) for passage in source.passages])[source.owners]
    inputs = {
        **dict(zip(LINK_INPUTS, link_inputs(draft, shared), strict=True)),
        "cosine": cosines,
        "passage": (around - _chance(around, CHANCE_BY_WORDS)[:, None])[:, places],
        "joined": _joined(ours, theirs, runs_on) - cosines,
        "in_step": _in_step(cosines - CHANCE_COSINE, runs_on),
        "lengths": np.abs(np.log(_sizes(draft.side)[:, None] / _sizes(source))),
    }
    return Laid(pool, source, shared, ours, theirs, inputs)


def _chance(scores: Floats, least: float) -> Floats:
    """For each row, what a passage that has nothing to do with it may score."""
    return np.asarray((-np.sort(-scores))[:, CROWD - 1 :].max(axis=1, initial=least), np.float32)


def _joined(ours: Floats, theirs: Floats, runs_on: Floats) -> Floats:
    """The best cosine if either sentence is taken with a neighbour, since translators split and join them."""
    best = ours @ theirs.T
    across = ours @ unit(theirs[:-1] + theirs[1:]).T * runs_on
    down = unit(ours[:-1] + ours[1:]) @ theirs.T
    for part, other in ((best[:, 1:], across), (best[:, :-1], across), (best[1:], down), (best[:-1], down)):
        np.maximum(part, other, out=part)
    return best


def _in_step(margins: Floats, runs_on: Floats) -> Floats:
    """How well the sentences before the two go together, and those after them."""
    support, clear = np.zeros_like(margins), np.maximum(margins, 0)
    support[1:, 1:] += clear[:-1, :-1] * runs_on
    support[:-1, :-1] += clear[1:, 1:] * runs_on
    return support


def _sizes(side: Side) -> Floats:
    sizes = [len(each.text) * (ENGLISH_CHARACTERS if each.japanese else 1) for each in side.sentences]
    return np.array(sizes, np.float32)


def link_odds(laid: Laid, weights: Mapping[str, float]) -> Floats:
    terms = [weight * laid.inputs[name] for name, weight in weights.items() if name != "bias"]
    odds = np.asarray(np.sum(terms, axis=0) + weights["bias"], np.float32)
    return np.where(laid.inputs["cosine"] < LEAST_COSINE, np.minimum(odds, 0), odds)


def aligned(laid: Laid, link: Mapping[str, float]) -> Iterator[tuple[Lead, dict[str, float]]]:
    """Leads that have no odds yet, each with the inputs for them."""
    draft, odds = laid.pool.draft, link_odds(laid, link)
    for grown in align(odds, laid.source, [_GROWTH] * len(odds)):
        alignment = _trimmed(grown, laid.inputs["cosine"])
        if draft.totals[COUNT, alignment.rows].sum() >= FEWEST_TRANSLATED_TERMS and is_distinctive(
            draft, alignment.rows
        ):
            evidence = measure(alignment, odds, draft, laid.source, laid.shared)
            lead = replace(lead_of(alignment, odds, laid.source, evidence, _UNWEIGHED), translated=True)
            ours = [draft.side.sentences[row] for row in alignment.rows]
            theirs = [laid.source.sentences[column] for _, column in alignment.links]
            inputs = _by_sentences(laid, alignment, odds) | _by_search(laid.pool, alignment, lead)
            yield lead, inputs | {"counterparts": counterpart_share(ours, theirs, laid.pool.scout.models)}


def _trimmed(alignment: Alignment, cosines: Floats) -> Alignment:
    values = np.array([cosines[link] for link in alignment.links])
    even = np.flatnonzero(values >= np.median(values) - UNEVEN)
    links = alignment.links[even[0] : even[-1] + 1]
    columns = [column for _, column in links]
    return Alignment(links, range(links[0][0], links[-1][0] + 1), range(min(columns), max(columns) + 1))


def _by_sentences(laid: Laid, alignment: Alignment, odds: Floats) -> dict[str, float]:
    rows, columns = map(list, zip(*alignment.links, strict=True))
    distinct, cosines, owners = sorted(set(columns)), laid.inputs["cosine"], np.array(laid.source.owners)
    # A passage's lead is over the other candidates, apart from further copies of it.
    is_copy = (laid.theirs @ laid.theirs[distinct].T).max(axis=1) > SAME_SENTENCE
    is_rival = ~np.isin(owners, owners[is_copy])

    def lead(table: Floats, least: float) -> float:
        return float((table[rows, columns] - table[rows][:, is_rival].max(axis=1, initial=least)).mean())

    ours, theirs = (
        _sizes(laid.pool.draft.side)[list(alignment.rows)].sum(),
        _sizes(laid.source)[distinct].sum(),
    )
    sentences = len(distinct) ** 0.5
    return {
        "links": float(np.sqrt(max(0, odds[rows, columns].sum()))),
        "link_lead": min(lead(odds, 0), CLEAR_LEAD),
        "cosine_lead": lead(cosines, CHANCE_COSINE) * sentences,
        "sentences": sentences,
        "japanese": float(not laid.pool.scout.vectors.japanese),
        "length": float(np.log(ours)),
        "lengths": float(abs(np.log(ours / theirs))),
    }


def _by_search(pool: Pool, alignment: Alignment, lead: Lead) -> dict[str, float]:
    """How far the lead's passages stand out from the pool, for its sentences or a stretch around them."""
    is_own, rows = np.array([passage in lead.passages for passage in pool.passages]), alignment.rows
    tables = pool.scores([slice(max(0, rows.start - by), rows.stop + by) for by in range(WINDOW + 1)])
    inputs = {}
    for way, table, chance in zip(
        ("words", "vectors"), tables, (CHANCE_BY_WORDS, CHANCE_BY_VECTORS), strict=True
    ):
        leads = table[:, is_own].max(axis=1) - _chance(table[:, ~is_own], chance)
        inputs[f"lead_by_{way}"] = float(leads.max())
    return inputs
