"""Candidates in the other language, and the inputs that align and weigh them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from tenkyo.language.background import Floats
from tenkyo.linear import score
from tenkyo.meaning.models import Models, unit
from tenkyo.meaning.vectors import Vectors
from tenkyo.meaning.weights import load_weights
from tenkyo.reuse.alignment import LINK_INPUTS, SHORT_SENTENCE_WEIGHT, Alignment, align, link_inputs
from tenkyo.reuse.counterparts import counterpart_inputs
from tenkyo.reuse.evidence import PASSAGE_INPUTS, Evidence, measure
from tenkyo.reuse.leads import FEWEST_TRANSLATED_TERMS, HOPELESS, Lead, lead_of
from tenkyo.reuse.model import LANGUAGES
from tenkyo.reuse.overlap import COUNT, TERMS, Overlap, Profile, overlap
from tenkyo.reuse.side import Side, gathered
from tenkyo.reuse.stock import is_distinctive

# The passages of each sentence's nearest few are aligned, if they are at least this near.
HITS_FOR_A_SENTENCE, LEAST_COSINE = 4, 0.5
# A sentence that is near this many others says something general. In a small library nothing is near it,
# so they are taken to be at least as near as they usually are among a few hundred texts of one field.
CROWD, LEAST_CROWD_COSINE = 12, 0.55
# An English sentence has about this many characters for each of its Japanese counterpart's.
ENGLISH_CHARACTERS = 2.3
# Beyond this many log-odds, a lead over the other candidates shows only that the library has few.
CLEAR_LEAD = 1.5
# The weights were fitted on libraries of at least so many sentences. In a smaller one a passage stands out
# more easily, and pays for that: 2.5 log-odds where the library is a single abstract.
FITTED_SENTENCES, SMALL_LIBRARY_COST = 2000, 0.45
# Two sentences this near are one, in two copies of a source.
SAME_SENTENCE = 0.97

# Translations grow at the costs of English rewrites, which are the more tolerant.
_GROWTH = LANGUAGES.index("english")
# The weights for rewrites in one language don't apply.
_UNWEIGHED = np.zeros(len(PASSAGE_INPUTS) + 1, np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class Laid:
    """A paragraph laid over its candidates."""

    draft: Profile
    source: Side
    shared: Overlap
    ours: Floats
    theirs: Floats
    """A vector for each sentence."""
    inputs: Mapping[str, Floats]
    """Each by draft sentence by source sentence."""


def translations(draft: Profile, vectors: Vectors, hidden: frozenset[Path], models: Models) -> Iterator[Lead]:
    caution = SMALL_LIBRARY_COST * max(0.0, math.log(FITTED_SENTENCES / vectors.size))
    if laid := lay_over(draft, vectors, hidden, models):
        for lead, inputs in aligned(laid, load_weights("reuse")["translation_link"], models):
            if (odds := score(load_weights("reuse")["translation"], inputs) - caution) > HOPELESS:
                yield replace(lead, meaning=odds)


def lay_over(draft: Profile, vectors: Vectors, hidden: frozenset[Path], models: Models) -> Laid | None:
    """`draft` has its terms' translations as their alternatives."""
    if not len(draft.keys):
        return None
    ours = models.embed([sentence.text for sentence in draft.side.sentences])
    hits = vectors.nearest(ours, CROWD, hidden)
    found = {
        passage for row in hits for cosine, passage in row[:HITS_FOR_A_SENTENCE] if cosine > LEAST_COSINE
    }
    if not found:
        return None
    source = gathered(sorted(found, key=lambda passage: (str(passage.path), passage.start)))
    if not len(source.features.keys):
        return None
    theirs = models.embed([sentence.text for sentence in source.sentences])
    shared, cosines = overlap(draft, source), ours @ theirs.T
    crowd = np.array(
        [[max(LEAST_CROWD_COSINE, row[-1][0] * (len(row) == CROWD))] for row in hits], np.float32
    )
    runs_on = np.array([a is b for a, b in pairwise(source.runs)], np.float32)
    margins = cosines - crowd
    inputs = {
        **dict(zip(LINK_INPUTS, link_inputs(draft, shared), strict=True)),
        "cosine": cosines,
        "margin": margins,
        "joined": _joined(ours, theirs, runs_on) - cosines,
        "in_step": _in_step(margins, runs_on),
        "lengths": np.abs(np.log(_sizes(draft.side)[:, None] / _sizes(source))),
    }
    return Laid(draft, source, shared, ours, theirs, inputs)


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
    return np.asarray(np.sum(terms, axis=0) + weights["bias"], np.float32)


def aligned(laid: Laid, link: Mapping[str, float], models: Models) -> Iterator[tuple[Lead, dict[str, float]]]:
    """Leads that have no odds yet, each with the inputs for them."""
    draft, odds = laid.draft, link_odds(laid, link)
    for alignment in align(odds, laid.source, [_GROWTH] * len(odds)):
        if draft.totals[COUNT, alignment.rows].sum() >= FEWEST_TRANSLATED_TERMS and is_distinctive(
            draft, alignment.rows
        ):
            evidence = measure(alignment, odds, draft, laid.source, laid.shared)
            lead = replace(lead_of(alignment, odds, laid.source, evidence, _UNWEIGHED), translated=True)
            ours = [draft.side.sentences[row] for row in alignment.rows]
            theirs = [laid.source.sentences[column] for _, column in alignment.links]
            inputs = _by_sentences(laid, alignment, odds) | _by_thesaurus(laid, alignment, evidence)
            yield lead, inputs | counterpart_inputs(ours, theirs, models)


def _by_sentences(laid: Laid, alignment: Alignment, odds: Floats) -> dict[str, float]:
    rows, columns = map(list, zip(*alignment.links, strict=True))
    distinct, cosines, owners = sorted(set(columns)), laid.inputs["cosine"], np.array(laid.source.owners)
    # A passage's lead is over the other candidates, apart from further copies of it.
    is_copy = (laid.theirs @ laid.theirs[distinct].T).max(axis=1) > SAME_SENTENCE
    is_rival = ~np.isin(owners, owners[is_copy])

    def lead(table: Floats, least: float) -> float:
        return float((table[rows, columns] - table[rows][:, is_rival].max(axis=1, initial=least)).mean())

    cosine, sentences = float(cosines[rows, columns].mean()), len(distinct) ** 0.5
    return {
        "links": float(np.sqrt(max(0, odds[rows, columns].sum()))),
        "cosine": cosine,
        "margin": float(laid.inputs["margin"][rows, columns].mean()),
        "link_lead": min(lead(odds, 0), CLEAR_LEAD),
        "cosine_lead": lead(cosines, LEAST_CROWD_COSINE) * sentences,
        "sentences": sentences,
        "unbroken": len(distinct) / len(alignment.columns),
    }


def _by_thesaurus(laid: Laid, alignment: Alignment, evidence: Evidence) -> dict[str, float]:
    rows, columns = list(alignment.rows), sorted({j for _, j in alignment.links})
    draft, shared = laid.draft, laid.shared
    _, terms, _, translated = evidence.weights.sum(axis=1).tolist()
    held = np.unique(draft.columns[np.isin(draft.side.features.rows, rows)])
    drawn_on = (shared.exact[columns] + shared.reworded[columns] > 0) & shared.draft[rows].any(axis=0)
    ours, theirs = _sizes(draft.side)[rows].sum(), _sizes(laid.source)[columns].sum()
    return {
        "terms": terms**0.5,
        "translated": translated**0.5,
        "share": (terms + translated) / float(draft.weights[TERMS, held].sum() + SHORT_SENTENCE_WEIGHT),
        "source_share": float(drawn_on.sum() / (shared.sizes[columns].sum() + 3)),
        "japanese": float(draft.side.sentences[rows[0]].japanese),
        "length": float(np.log(ours)),
        "lengths": float(abs(np.log(ours / theirs))),
    }
