"""Fit the citation models, and measure them by cross-validation over source papers.

python training/citations.py FOLDER      FOLDER holds the unpacked suites cite-ja, cite-en and miscite-en
"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from citations_suites import FOLDS, Case, read_suite, votes
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from tenkyo.citations import source_text
from tenkyo.citations.assessment import FEWEST_TERMS, gather
from tenkyo.citations.backing import backing_inputs
from tenkyo.citations.conflicts import Dispute
from tenkyo.citations.models import WEIGHTS_FILE
from tenkyo.citations.query import build_query
from tenkyo.citations.ranking import passage_inputs
from tenkyo.citations.verdicts import Evidence, best_rival, decide, doubt_inputs

SUITES = {"ja": ("cite-ja",), "en": ("cite-en", "miscite-en")}
SOUND = ("real", "written", "mention", "accurate")
FLAGGED = ("unsupported", "wrong-source", "contradicted", "misquoted")

INPUTS = {
    "ja": {
        "ranking": "local_bm25 pairs kanji trigrams terms sentence near_marker closing results "
        "apparatus tree",
        "fit": "sentence source density pairs usual_pairs lacking_kanji title size",
        "elsewhere": "sentence fit mention lead shortness",
        "absent": "passage source near_marker lacking lacking_kanji mention shortness",
        "backed": "sentence passage pairs",
    },
    "en": {
        "ranking": "bm25 pairs terms sentence near_marker neighbours length place closing own_work "
        "apparatus centrality",
        "fit": "sentence source near_marker density pairs usual_pairs title size",
        "elsewhere": "sentence fit mention lead",
        "absent": "source near_marker pairs",
        "backed": "sentence passage pairs",
    },
}
# The log odds from which a citation is flagged. They keep false alarms within the budget.
THRESHOLDS = {
    "ja": {"elsewhere": 1.2, "absent": 1.1, "backed": 1.0},
    "en": {"elsewhere": 3.5, "absent": -1.6, "backed": 1.0},
}


@dataclass(frozen=True)
class Row:
    case: Case
    suite: str
    checkable: bool
    cues: dict
    backing: dict
    rivals: dict
    dispute: Dispute | None
    passages: dict
    votes: np.ndarray | None
    abridged: dict | None = None
    """`backing`, had the library held only a few paragraphs of the source."""
    outdone: bool = True

    @property
    def evidence(self):
        return Evidence(
            self.cues,
            self.backing,
            False,
            lambda: self.outdone,
            lambda: list(self.rivals.values()),
            lambda: self.dispute,
        )


def collect(folder):
    shelf, cases, truth = read_suite(folder)
    library = shelf.library
    for case in sorted(cases, key=lambda case: case.right or case.source):
        query = build_query(case.claim, library, shelf.thesaurus)
        overlap = source_text.find_overlap(query, library, case.source)
        labelled = "passages" in case.truth or "annotations" in case.truth
        passages = passage_inputs(overlap, shelf.thesaurus) if labelled else {}
        chosen = np.array(votes(case, overlap.text.passages, truth)) if labelled else None
        if len(query.terms) < FEWEST_TERMS or query.language != overlap.text.language:
            yield Row(case, folder.name, False, {}, {}, {}, None, passages, chosen)
            continue
        evidence, others = gather(overlap, frozenset([case.source]), shelf)
        rivals = dict(zip((other.text.path for other in others()), evidence.rivals(), strict=True))
        yield Row(
            case,
            folder.name,
            True,
            evidence.cues,
            evidence.backing,
            rivals,
            evidence.dispute(),
            passages,
            chosen,
            backing_inputs(abridge(overlap, chosen), shelf) if query.language == "ja" else None,
            evidence.outdone(),
        )


def abridge(overlap, chosen):
    """Five paragraphs around the labelled one, or else around the one that holds most of the claim."""
    middle = np.argmax(overlap.by_passage(overlap.soft) @ overlap.focus if chosen is None else chosen)
    text = source_text.read(overlap.text.passages[max(middle - 2, 0) : middle + 3])
    return source_text.overlap(overlap.query, text)


def fit_choice(choices, names, penalty):
    """Weights that give the right rows of each (inputs, right) the most of a softmax."""
    inputs = np.vstack([table for table, _ in choices]).astype(float)
    right = np.concatenate([chosen for _, chosen in choices])
    sizes = np.array([len(chosen) for _, chosen in choices])
    starts = sizes.cumsum() - sizes

    def loss(weights):
        odds = np.exp(inputs @ weights)
        every, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        errors = odds / every.repeat(sizes) - odds * right / good.repeat(sizes)
        return np.log(
            every / good
        ).sum() + penalty * weights @ weights, inputs.T @ errors + 2 * penalty * weights

    return dict(
        zip(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x.tolist(), strict=True)
    )


def fit_odds(examples, names, freedom, threshold=0.0):
    model = LogisticRegression(C=freedom, max_iter=1000)
    model.fit(
        [[inputs[name] for name in names] for inputs, _ in examples], [answer for _, answer in examples]
    )
    return dict(zip(names, model.coef_[0].tolist(), strict=True)) | {
        "bias": float(model.intercept_[0]) - threshold
    }


def table(row, names):
    return np.array([row.passages[name] for name in names]).T


def fit_ranking(rows, names):
    choices = [
        (table(row, names), row.votes > 0) for row in rows if row.votes is not None and row.votes.any()
    ]
    return fit_choice(choices, names, 0.5)


def fit_mention(rows):
    examples = [
        (row.cues, row.case.group == "mention")
        for row in rows
        if row.checkable and row.case.group in SOUND and row.suite != "abridged"
    ]
    return fit_odds(examples, list(examples[0][0]), 2)


def swapped(row):
    """No English suite cites a similar paper instead, so a sound claim is made to cite its runner-up."""
    (first, one), (second, other) = row.rivals.items()
    case = replace(row.case, source=second, group="swapped-by-script")
    return replace(
        row,
        case=case,
        backing=other,
        outdone=True,
        rivals={row.case.source: row.backing, first: one},
        dispute=None,
        votes=None,
    )


def fit(rows, language, mention):
    names = {model: inputs.split() for model, inputs in INPUTS[language].items()}
    models = {"ranking": fit_ranking(rows, names["ranking"]), "mention": mention}
    rows = [row for row in rows if row.checkable]
    backed = [row for row in rows if row.case.right == row.case.source]
    choices = [
        [[each[name] for name in names["fit"]] for each in (row.backing, *row.rivals.values())]
        for row in backed
        if row.suite != "abridged"
    ]
    models["fit"] = fit_choice([(each, np.arange(len(each)) == 0) for each in choices], names["fit"], 0.3)
    wrong = {
        "elsewhere": [row for row in rows if row.case.right not in (None, row.case.source)],
        "absent": [row for row in rows if row.case.right is None],
    }
    for model, others in wrong.items():
        examples = [
            (doubt_inputs(row.evidence, models, best_rival(row.evidence, models)[0]), answer)
            for group, answer in ((backed, False), (others, True))
            for row in group
        ]
        models[model] = fit_odds(examples, names[model], 9, THRESHOLDS[language][model])
    examples = [
        (row.backing, row.case.right == row.case.source) for row in rows if row.case.group != "mention"
    ]
    models["backed"] = fit_odds(examples, names["backed"], 9, THRESHOLDS[language]["backed"])
    return models


def in_order(row, weights):
    return row.votes[np.argsort(-table(row, weights) @ list(weights.values()), kind="stable")]


def report(answers):
    """Print the scorer's figures for (row, the models fitted without its paper)."""
    shares, verdicts, sums = defaultdict(list), defaultdict(Counter), Counter()
    for row, models in answers:
        case = row.case
        decision = decide(row.evidence, models) if row.checkable else None
        verdict = decision.verdict if decision else "mention"
        verdicts[row.suite, case.group][verdict] += 1
        shares[row.suite, "flagged", case.group].append(verdict in FLAGGED)
        if case.group in SOUND:
            shares[row.suite, "false alarms", ""].append(verdict in FLAGGED)
        if case.group.startswith("swapped"):
            shares[row.suite, "right key", ""].append(
                verdict == "wrong-source" and list(row.rivals)[decision.rival] == case.right
            )
        if row.votes is not None:
            ranked = in_order(row, models["ranking"])
            for top in (1, 4):
                shares[row.suite, f"top {top}", case.group].append(ranked[:top].any())
            for chosen in case.truth.get("annotations", ()):
                sums["chosen"] += 2 + len(chosen)
            sums["common"] += ranked[:2].sum() * ("annotations" in case.truth)
    for name, values in sorted(shares.items()):
        print(*name, f"{np.mean(values):.3f} of {len(values)}")
    for name, counts in sorted(verdicts.items()):
        print(*name, dict(counts.most_common()))
    print(f"cite-en F1 {2 * sums['common'] / sums['chosen']:.3f}")
    print(f"miscite-en macro-F1 {macro_f1(verdicts):.3f}")


def macro_f1(verdicts):
    labels = {"contradicted": "inaccurate", "unsupported": "irrelevant", "wrong-source": "irrelevant"}
    classes = ("accurate", "inaccurate", "irrelevant")
    pairs = Counter()
    for label in classes:
        for verdict, count in verdicts["miscite-en", label].items():
            pairs[label, labels.get(verdict, "accurate")] += count
    return np.mean([2 * pairs[c, c] / sum(n * pair.count(c) for pair, n in pairs.items()) for c in classes])


def train(rows):
    """Report on held-out papers, and then write the weights that are fitted on all."""
    rows["ja"] += [
        replace(row, suite="abridged", backing=row.abridged, outdone=True, dispute=None, votes=None)
        for row in rows["ja"]
        if row.abridged
    ]
    rows["en"] += [swapped(row) for row in rows["en"] if row.case.group in SOUND and len(row.rivals) == 2]
    answers = []
    for held in (*range(FOLDS), None):
        kept = {language: [row for row in own if row.case.fold != held] for language, own in rows.items()}
        # Only Japanese mentions are labelled. The English cues share the weights of their counterparts.
        mention = fit_mention(kept["ja"])
        models = {language: fit(kept[language], language, mention) for language in rows}
        answers += [
            (row, models[language]) for language in rows for row in rows[language] if row.case.fold == held
        ]
    report(answers)
    rounded = json.loads(json.dumps(models), parse_float=lambda number: round(float(number), 3))
    WEIGHTS_FILE.write_text(json.dumps(rounded, indent=2) + "\n", encoding="utf-8")
    return answers


if __name__ == "__main__":
    train(
        {
            language: [row for suite in suites for row in collect(Path(sys.argv[1], suite))]
            for language, suites in SUITES.items()
        }
    )
