"""Fit what meaning adds to the odds of a passage that words proposed, and print cross-validated figures.

    python training/meaning_likeness.py ../shared

Folds are drafts. The word model's own odds are taken as they are, and were fitted on these suites.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import reuse_suites
from meaning_fitting import fit, records, write
from reuse import case_at, label, scored, spans
from tenkyo.meaning.models import Models
from tenkyo.reuse.decision import THRESHOLDS, uses_elsewhere
from tenkyo.reuse.evidence import passage_odds
from tenkyo.reuse.leads import study
from tenkyo.reuse.likeness import likeness_inputs, weighed_by_meaning
from tenkyo.reuse.model import load_model

FOLDS = 5
INPUTS = ["whole", "mean", "sentences"]
# Taken off the fitted bias, so that zero is inside the false-alarm budget.
CAUTION = -1.0


def table(example, models):
    """The draft's studies, and each lead's inputs and label."""
    studies = [study(draft, source, load_model()) for draft, source in example.units]
    planted = [case_at(example, span) for draft, _ in example.units for span in spans(draft.side)]
    inputs = dict(each for one in studies for each in likeness_inputs(one, models))
    rows = {
        lead: (
            inputs[lead] | {"words": passage_odds(lead.evidence, lead.weights, elsewhere, context)},
            label(lead, planted[base + lead.links[0].sentence : base + lead.links[-1].sentence + 1]),
        )
        for lead, base, elsewhere, context in uses_elsewhere(studies)
        if lead in inputs
    }
    return studies, rows


def fit_likeness(tables):
    """Scaled so that the words' odds count as they do without the models."""
    kept = [
        (inputs, answer, len(lead.links))
        for _, rows in tables
        for lead, (inputs, answer) in rows.items()
        if answer >= 0
    ]
    inputs, answers, sizes = zip(*kept, strict=True)
    model = fit(inputs, answers, ["words", *INPUTS], np.where(answers, 1, sizes), 3, CAUTION)
    scale = model.pop("words")
    return {name: weight / scale for name, weight in model.items()}


def train(shared, suite, tables, models):
    *by_fold, likeness = (
        fit_likeness([one for n, one in enumerate(tables) if n % FOLDS != fold])
        for fold in (*range(FOLDS), None)
    )
    drafts = [
        [replace(one, leads=tuple(weighed_by_meaning(one, models, by_fold[n % FOLDS]))) for one in studies]
        for n, (studies, _) in enumerate(tables)
    ]
    for threshold in THRESHOLDS.values():
        results = [records(*each, threshold) for each in zip(suite.examples, drafts, strict=True)]
        print(suite.name, f"at {threshold:+}:", scored(shared, suite, results))
    write("reuse", {"likeness": likeness})


if __name__ == "__main__":
    academic, models = reuse_suites.planted(Path(sys.argv[1]), "reuse-ja-academic"), Models()
    train(Path(sys.argv[1]), academic, [table(example, models) for example in academic.examples], models)
