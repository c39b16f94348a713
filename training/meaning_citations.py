"""Fit the ranking and verdicts that use the optional models, and print figures cross-validated by paper.

    python training/meaning_citations.py FOLDER      FOLDER holds the unpacked suites

The word models' own odds are taken as they are, and were fitted on these suites.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from citations import FLAGGED, INPUTS, SOUND, fit_choice, macro_f1
from citations_suites import FOLDS, Case, read_suite, votes
from meaning_fitting import fit, write
from tenkyo.citations.assessment import FEWEST_TERMS, gather
from tenkyo.citations.entailment import OPEN_VERDICTS, consult, reconsider, word_inputs
from tenkyo.citations.models import load_models
from tenkyo.citations.nearness import shortlist_inputs
from tenkyo.citations.query import build_query
from tenkyo.citations.source_text import find_overlap
from tenkyo.citations.verdicts import decide
from tenkyo.meaning.models import Models

WRONG = {"contradicted": ("reversed", "number"), "unsupported": ("unsupported",)}
# For each verdict: its inputs, and the log odds from which it is given. They keep false alarms in the budget.
JAPANESE = {
    "contradicted": ("opposed denied_together entailed mention", 1.1),
    "unsupported": ("absent cosine", 0.6),
}
# For English, and across languages. It too is fitted on the Japanese suite, without the inputs from words:
# few of the English suite's inaccurate citations contradict anything, and no model here can tell them.
GENERAL = {"contradicted": ("opposed denied_together entailed", 0.8)}
RANKING = (*INPUTS["en"]["ranking"].split(), "cosine", "opening")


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
        # What words have already caught is still an example to learn from.
        if verdict in (*OPEN_VERDICTS, "contradicted"):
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
    if row.inputs and row.verdict in OPEN_VERDICTS:
        return reconsider(row.verdict, row.inputs, weights, row.case.claim.shared)
    return row.verdict


def report(title, suite, rows, verdicts):
    counts, flagged = defaultdict(Counter), defaultdict(list)
    for row, verdict in zip(rows, verdicts, strict=True):
        counts[suite, row.case.group][verdict] += 1
        flagged["sound" if row.case.group in SOUND else row.case.group].append(verdict in FLAGGED)
    print(suite, title, *(f"{group} {np.mean(each):.3f}" for group, each in sorted(flagged.items())))
    print("  called supported:", {group: each["supported"] for (_, group), each in sorted(counts.items())})
    if suite == "miscite-en":
        print(f"  macro-F1 {macro_f1(counts):.3f}")


def fit_ranking(folder, models):
    shelf, cases, truth = read_suite(folder)
    rows = []
    for case in sorted(cases, key=lambda case: case.source):
        query = build_query(case.claim, shelf.library, shelf.thesaurus)
        overlap = find_overlap(query, shelf.library, case.source)
        ranked, inputs = shortlist_inputs(overlap, shelf.thesaurus, models)
        chosen = np.array(votes(case, [overlap.text.passages[each.passage] for each in ranked], truth))
        rows.append((case, np.array([inputs[name] for name in RANKING]).T, chosen))
    *by_fold, weights = (
        fit_choice([(t, v > 0) for case, t, v in rows if case.fold != fold and v.any()], RANKING, 0.5)
        for fold in (*range(FOLDS), None)
    )
    common = sum(v[np.argsort(-t @ list(by_fold[case.fold].values()))[:2]].sum() for case, t, v in rows)
    total = sum(2 + len(each) for case in cases for each in case.truth["annotations"])
    print(f"cite-en F1 {2 * common / total:.3f}")
    return weights


def main():
    models, folder = Models(), Path(sys.argv[1])
    japanese, english = (list(collect(folder / suite, models)) for suite in ("cite-ja", "miscite-en"))
    *by_fold, weights = (
        fit_verdicts([row for row in japanese if row.case.fold != fold], JAPANESE)
        for fold in (*range(FOLDS), None)
    )
    report("by words", "cite-ja", japanese, [row.verdict for row in japanese])
    report("with models", "cite-ja", japanese, [verdict_of(row, by_fold[row.case.fold]) for row in japanese])
    write("ja", weights)
    weights = fit_verdicts(japanese, GENERAL)
    report("by words", "miscite-en", english, [row.verdict for row in english])
    report("with models", "miscite-en", english, [verdict_of(row, weights) for row in english])
    write("en", weights | {"ranking": fit_ranking(folder / "cite-en", models)})


if __name__ == "__main__":
    main()
