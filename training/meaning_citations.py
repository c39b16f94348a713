"""Fit the verdicts that use the optional models, and print figures cross-validated over source papers.

    python training/meaning_citations.py FOLDER      FOLDER holds the unpacked suites cite-ja and miscite-en

The word models' own odds are taken as they are, and were fitted on these suites.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from citations import FLAGGED, SOUND, macro_f1
from citations_suites import FOLDS, Case, read_suite
from meaning_fitting import fit, write
from tenkyo.citations.assessment import FEWEST_TERMS, gather
from tenkyo.citations.entailment import OPEN_VERDICTS, consult, reconsider, word_inputs
from tenkyo.citations.models import load_models
from tenkyo.citations.query import build_query
from tenkyo.citations.source_text import find_overlap
from tenkyo.citations.verdicts import decide
from tenkyo.meaning.models import Models

WRONG = {"contradicted": ("reversed", "number"), "unsupported": ("unsupported",)}
# For each verdict: its inputs, and the log odds from which it is given. They keep false alarms in the budget.
JAPANESE = {
    "contradicted": ("denied_back denied_together denier_cosine entailed mention", 0.3),
    "unsupported": ("absent cosine", 0.7),
}
# For English, and across languages. They too are fitted on the Japanese suite, without the inputs from words:
# no suite cites across languages, and weights fitted on the English one only raised more false alarms.
GENERAL = {"contradicted": ("denied_back denied_together denier_cosine entailed", 0.5)}


@dataclass(frozen=True)
class Row:
    case: Case
    verdict: str
    """By words."""
    inputs: dict | None = None


def collect(folder, models):
    shelf, cases, _ = read_suite(folder)
    for case in sorted(cases, key=lambda case: case.right or case.source):
        query = build_query(case.claim, shelf.library, shelf.thesaurus)
        overlap = find_overlap(query, shelf.library, case.source)
        if len(query.terms) < FEWEST_TERMS or query.language != overlap.text.language:
            yield Row(case, "mention")
            continue
        evidence, weights = gather(overlap, frozenset([case.source]), shelf)[0], load_models(query.language)
        verdict = decide(evidence, weights).verdict
        if verdict in OPEN_VERDICTS:
            yield Row(case, verdict, consult(overlap, models).inputs | word_inputs(evidence, weights))
        else:
            yield Row(case, verdict)


def fit_verdicts(rows, plans):
    fitted = {}
    for verdict, (names, threshold) in plans.items():
        kept = [row for row in rows if row.inputs and row.case.group in (*SOUND, *WRONG[verdict])]
        answers = [row.case.group not in SOUND for row in kept]
        fitted[verdict] = fit([row.inputs for row in kept], answers, names.split(), caution=threshold)
    return fitted


def verdict_of(row, weights):
    return reconsider(row.verdict, row.inputs, weights, row.case.claim.shared) if row.inputs else row.verdict


def report(title, suite, rows, verdicts):
    counts, flagged = defaultdict(Counter), defaultdict(list)
    for row, verdict in zip(rows, verdicts, strict=True):
        counts[suite, row.case.group][verdict] += 1
        flagged["sound" if row.case.group in SOUND else row.case.group].append(verdict in FLAGGED)
    print(suite, title, *(f"{group} {np.mean(each):.3f}" for group, each in sorted(flagged.items())))
    print("  called supported:", {group: each["supported"] for (_, group), each in sorted(counts.items())})
    if suite == "miscite-en":
        print(f"  macro-F1 {macro_f1(counts):.3f}")


def main():
    models = Models()
    japanese, english = (
        list(collect(Path(sys.argv[1], suite), models)) for suite in ("cite-ja", "miscite-en")
    )
    report("by words", "cite-ja", japanese, [row.verdict for row in japanese])
    for group, plans in (("ja", JAPANESE), ("general", GENERAL)):
        *by_fold, weights = (
            fit_verdicts([row for row in japanese if row.case.fold != fold], plans)
            for fold in (*range(FOLDS), None)
        )
        report(group, "cite-ja", japanese, [verdict_of(row, by_fold[row.case.fold]) for row in japanese])
        write(group, weights)
    report("by words", "miscite-en", english, [row.verdict for row in english])
    report("general", "miscite-en", english, [verdict_of(row, weights) for row in english])


if __name__ == "__main__":
    main()
