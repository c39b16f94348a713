"""Fit what meaning adds to a passage in the draft's own language, and print cross-validated figures.

    python training/meaning_likeness.py ../shared

Folds are drafts. The word model's own odds are taken as they are, and were fitted on these suites.
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import reuse_suites
from meaning_fitting import fit, fit_best, records, write
from reuse import NEIGHBOURS, case_at, label, scored, spans
from reuse_suites import Example
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.linear import score
from tenkyo.meaning.models import Models
from tenkyo.reuse.decision import THRESHOLDS, weigh
from tenkyo.reuse.leads import Study, study
from tenkyo.reuse.likeness import (
    WORTH_ASKING,
    Pairing,
    entailment_inputs,
    grown,
    is_in_doubt,
    odds_alone,
    pair,
    weighed_by_meaning,
)
from tenkyo.reuse.model import load_model
from tenkyo.reuse.refinement import Refinement

FOLDS = 5
# Taken off the fitted bias, so that zero is inside the false-alarm budget.
CAUTION = -1.4


@dataclass(frozen=True)
class Row:
    pairing: Pairing
    words: float
    """The lead's odds by words, in the whole draft."""
    alone: float
    planted: list
    """The case that each sentence of the paragraph lies in."""
    answer: int


@dataclass(frozen=True)
class Table:
    example: Example
    studies: list[Study]
    rows: list[Row]


def table(example, refinement):
    studies, rows = [], []
    for draft, source in example.units:
        found = study(draft, source, load_model())
        studies.append(replace(found, leads=(*found.leads, *refinement.overlooked(draft, found.leads))))
    odds = {one.lead: one.odds for one in weigh(studies)}
    for (draft, _), found in zip(example.units, studies, strict=True):
        planted = [case_at(example, span) for span in spans(draft.side)]
        for lead in found.leads:
            if odds_alone(lead) > WORTH_ASKING:
                answer = label(lead, planted[lead.links[0].sentence : lead.links[-1].sentence + 1])
                pairing = pair(draft, lead, refinement.models)
                rows.append(Row(pairing, odds[lead], odds_alone(lead), planted, answer))
    return Table(example, studies, rows)


def link_rows(row):
    """Each sentence in or near a true lead's planted passage, against the lead's other links."""
    links = row.pairing.links
    case = next(filter(None, (row.planted[i] for i in links)), None)
    inside = [i for i, other in enumerate(row.planted) if other is case]
    for i in range(max(0, inside[0] - NEIGHBOURS), min(len(row.planted), inside[-1] + NEIGHBOURS + 1)):
        if others := {k: j for k, j in links.items() if k != i}:
            yield row.pairing.link_inputs(i, others), i in inside


def fit_beside(odds, inputs, pairings, answers, caution):
    """Weights for what the inputs add to these odds, which go on counting as they do."""
    inputs = [each | {"odds": value} for each, value in zip(inputs, odds, strict=True)]
    sizes = np.where(answers, 1, [len(pairing.links) for pairing in pairings])
    model = fit(inputs, answers, list(inputs[0]), sizes, 1, caution)
    scale = model.pop("odds")
    return {name: weight / scale for name, weight in model.items()}


def fit_likeness(tables, models):
    rows = [row for one in tables for row in one.rows if row.answer >= 0]
    link = fit_best(*zip(*(each for row in rows if row.answer for each in link_rows(row)), strict=True))
    pairings, inputs = zip(*(grown(row.pairing, link) for row in rows), strict=True)
    likeness = fit_beside([row.words for row in rows], inputs, pairings, [row.answer for row in rows], 0)
    doubtful = [
        (row.words + meaning, entailment_inputs(pairing, models), pairing, row.answer)
        for row, pairing, each in zip(rows, pairings, inputs, strict=True)
        if is_in_doubt(row.alone, meaning := score(likeness, each))
    ]
    in_doubt = fit_beside(*zip(*doubtful, strict=True), CAUTION)
    return {"likeness_link": link, "likeness": likeness, "likeness_in_doubt": in_doubt}


def refined(one, weights, models):
    return [
        replace(found, leads=tuple(weighed_by_meaning(draft, found.leads, models, weights)))
        for (draft, _), found in zip(one.example.units, one.studies, strict=True)
    ]


def train(shared, suite, tables, models):
    *by_fold, weights = (
        fit_likeness([one for n, one in enumerate(tables) if n % FOLDS != fold], models)
        for fold in (*range(FOLDS), None)
    )
    drafts = [refined(one, by_fold[n % FOLDS], models) for n, one in enumerate(tables)]
    for threshold in THRESHOLDS.values():
        results = [records(*each, threshold) for each in zip(suite.examples, drafts, strict=True)]
        print(suite.name, f"at {threshold:+}:", scored(shared, suite, results))
    write("reuse", weights)


def read_tables(shared, name, models):
    library = open_library(Scope((reuse_suites.scorer(shared).unpack(name) / "library",)))
    suite = reuse_suites.planted(shared, name)
    refinement = Refinement(library, frozenset(), load_thesaurus(), models)
    return suite, [table(example, refinement) for example in suite.examples]


if __name__ == "__main__":
    shared, models = Path(sys.argv[1]), Models()
    train(shared, *read_tables(shared, "reuse-ja-academic", models), models)
