"""Fit `tenkyo/reuse/weights.json`, and print cross-validated figures.

    python training/reuse.py ../shared

Folds are drafts. The figures come from the product's own decision and the suites' own scorer.
"""

import argparse
import gc
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import reuse_suites
from reuse_suites import Case, Example, Suite
from sklearn.linear_model import LogisticRegression
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.reuse.alignment import LINK_INPUTS, link_inputs
from tenkyo.reuse.decision import THRESHOLDS, decide, inputs_in_draft, placed_leads, source_span
from tenkyo.reuse.evidence import PASSAGE_INPUTS, inputs
from tenkyo.reuse.leads import Lead, Study, study
from tenkyo.reuse.matches import Sketch, draw, sketches
from tenkyo.reuse.model import LANGUAGES, WEIGHTS_FILE, Model
from tenkyo.reuse.overlap import overlap
from tenkyo.reuse.side import Side
from tenkyo.spans import Span

FOLDS = 5
# Links are fitted on balanced classes. These move the bias to where passages' edges come out best.
LINK_CAUTION = {"english": -1.25, "japanese": -0.25}
# Moves each fitted bias so that zero is inside every false-alarm budget, with a margin for unseen text.
PASSAGE_CAUTION = {"english": -2.25, "japanese": 0.0}
# Sentences this near a planted passage are the ones that its edges must be told from.
NEIGHBOURS = 3
# What each suite's planted passages weigh in all, and its clean leads for each of their sentences.
WEIGHTS = {
    "reuse-ja-academic": (600, 4_000),
    "reuse-ja-rewritten": (200, 5_000),
    "align-en": (400, 10_000),
    "honest-en": (0, 10_000),
}
REGULARISATION = 0.3
# Writers start from nothing, so each draft is also seen cut into drafts of so many paragraphs.
WHOLE = 10_000
DRAFT_SIZES = (WHOLE, 20, 5, 1)
# What a false alarm weighs with no context, and at each of those sizes. Short drafts have more of them.
ALARM_WEIGHTS = (1.0, 0.6, 1.2, 1.5, 1.2)


def regress(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None, strength: float = 1.0
) -> np.ndarray:
    """The weights for unscaled inputs, and then the bias."""
    mean, scale = x.mean(axis=0), x.std(axis=0) + 1e-6
    fit = LogisticRegression(C=strength, solver="newton-cholesky").fit((x - mean) / scale, y, weights)
    slopes = fit.coef_[0] / scale
    return np.append(slopes, fit.intercept_[0] - slopes @ mean).astype(np.float32)


def case_at(example: Example, span: Span) -> Case | None:
    return next((case for case in example.cases if 2 * case.span.overlap(span) > span.length), None)


def is_true_source(case: Case, path: Path, span: Span) -> bool:
    return path.name == case.source and 2 * sum(map(span.overlap, case.passages)) >= span.length


def spans(side: Side) -> list[Span]:
    return [side.span(number) for number in range(len(side.sentences))]


def link_rows(example: Example) -> Iterator[tuple[np.ndarray, bool]]:
    """Each sentence in or near a planted passage, against each sentence of that passage's true source."""
    for draft, source in example.units:
        planted = [case_at(example, span) for span in spans(draft.side)]
        if source is None or not len(source.features.keys) or not any(planted):
            continue
        table = link_inputs(draft, overlap(draft, source))
        places = [
            (source.passages[at].path, span) for at, span in zip(source.owners, spans(source), strict=True)
        ]
        for case in example.cases:
            rows = [i for i, other in enumerate(planted) if other is case]
            columns = [j for j, place in enumerate(places) if is_true_source(case, *place)]
            if rows and columns:
                for i in range(max(0, rows[0] - NEIGHBOURS), min(len(planted), rows[-1] + NEIGHBOURS + 1)):
                    yield table[:, i, columns], i in rows


def fit_link(examples: Sequence[Example], kept: np.ndarray | bool = True) -> np.ndarray:
    """Nobody labelled which source sentence each one came from, so the best under the last fit stands in."""
    tables, labels = zip(*(row for example in examples for row in link_rows(example)), strict=True)
    y = np.array(labels)
    weights = np.ones(len(LINK_INPUTS) + 1)
    for _ in range(3):
        x = np.stack([table[:, (weights[:-1] @ table).argmax()] for table in tables]) * kept
        weights = regress(x, y, np.where(y, 0.5 / y.mean(), 0.5 / (1 - y.mean())), 0.1)
    return weights


@dataclass(frozen=True)
class Studied:
    example: Example
    studies: list[Study]
    x: np.ndarray
    y: np.ndarray
    """1 for a planted passage, 0 for clean text, and -1 for a planted passage matched with another source."""
    sizes: np.ndarray

    @property
    def fold(self) -> int:
        return zlib.crc32(self.example.name.encode()) % FOLDS


def studied(example: Example, link: np.ndarray) -> Studied:
    model = Model(np.stack([link, link]), np.zeros((2, len(PASSAGE_INPUTS) + 1), np.float32))
    studies = [study(draft, source, model) for draft, source in example.units]
    planted = [case_at(example, span) for draft, _ in example.units for span in spans(draft.side)]
    leads = placed_leads(studies)
    y = [
        label(lead, planted[base + lead.links[0].sentence : base + lead.links[-1].sentence + 1])
        for lead, base in leads
    ]
    views = [inputs([lead.evidence for lead, _ in leads], 0.0, 0.0) if leads else []]
    for size in DRAFT_SIZES:
        drafts = (studies[at : at + size] for at in range(0, len(studies), size))
        views.append([row for draft in drafts if placed_leads(draft) for row in inputs_in_draft(draft)])
    x = np.array(views).reshape(-1, len(PASSAGE_INPUTS))
    sizes = [len(lead.links) for lead, _ in leads]
    return Studied(example, studies, x, np.tile(y, len(views)), np.outer(ALARM_WEIGHTS, sizes).ravel())


def label(lead: Lead, planted: list[Case | None]) -> int:
    place = lead.passages[0].path, source_span(lead.links)
    right = sum(case is not None and is_true_source(case, *place) for case in planted)
    return 1 if 2 * right >= len(planted) else -1 if any(planted) else 0


def fit_passage(suites: dict[str, list[Studied]], without_fold: int | None = None) -> np.ndarray:
    x, y, weights = [], [], []
    for name, suite in suites.items():
        kept = [one for one in suite if one.fold != without_fold]
        labels = np.concatenate([one.y for one in kept])
        sizes = np.concatenate([one.sizes for one in kept])
        planted, clean = WEIGHTS[name]
        balance = np.where(
            labels == 1, planted / max(1, (labels == 1).sum()), sizes * clean / (labels == 0).sum()
        )
        x.append(np.concatenate([one.x for one in kept])[labels >= 0])
        y.append(labels[labels >= 0])
        weights.append(balance[labels >= 0])
    return regress(np.concatenate(x), np.concatenate(y), np.concatenate(weights), REGULARISATION)


def _sketches(
    example: Example, studies: list[Study], threshold: float, size: int
) -> Iterator[tuple[int, Sketch]]:
    for at in range(0, len(studies), size):
        part = studies[at : at + size]
        yield from sketches(example.document, example.blocks[at:], part, decide(part, threshold))


def findings(one: Studied, weights: np.ndarray, threshold: float, size: int, drawn: dict) -> list[dict]:
    studies = [
        replace(s, leads=tuple(replace(lead, weights=weights) for lead in s.leads)) for s in one.studies
    ]
    found = []
    for origin, sketch in _sketches(one.example, studies, threshold, size):
        if sketch not in drawn:
            drawn[sketch] = draw(sketch, lambda _: (), load_thesaurus())
        match = drawn[sketch]
        source = {"path": str(match.source.path), **match.source.span._asdict()}
        found.append({"code": "reuse", **match.span.shifted(origin)._asdict(), "source": source})
    return found


def figures(
    shared: Path,
    suite: Suite,
    table: list[Studied],
    by_fold: list[np.ndarray],
    threshold: float,
    size: int,
    drawn: dict,
) -> dict[str, float]:
    return scored(shared, suite, [findings(one, by_fold[one.fold], threshold, size, drawn) for one in table])


def scored(shared: Path, suite: Suite, results: list[list[dict]]) -> dict[str, float]:
    records = [
        {"path": example.name, "draft": example.name, "source": example.source, "findings": found}
        for example, found in zip(suite.examples, results, strict=True)
    ]
    score, _ = reuse_suites.scorer(shared).KINDS[suite.truth["kind"]]
    return score(suite.truth, {"files": records, "pairs": records}, [])


def fit_language(shared: Path, language: str, suites: list[Suite], thresholds: Sequence[float]) -> dict:
    link = fit_link([example for suite in suites for example in suite.examples if example.cases])
    link[-1] -= LINK_CAUTION[language]
    tables = {suite.name: [studied(example, link) for example in suite.examples] for suite in suites}
    *by_fold, passage = (fit_passage(tables, fold) for fold in (*range(FOLDS), None))
    for weights in (*by_fold, passage):
        weights[-1] -= PASSAGE_CAUTION[language]
    drawn: dict = {}
    for suite, table in zip(suites, tables.values(), strict=True):
        cut = DRAFT_SIZES[1:] if suite.truth["kind"] == "reuse" else ()
        for threshold, size in [*((t, WHOLE) for t in thresholds), *((0.0, size) for size in cut)]:
            measured = figures(shared, suite, table, by_fold, threshold, size, drawn)
            print(
                suite.name,
                f"at {threshold:+}, {size} paragraphs:",
                *(f"{name} {value:.4f}" for name, value in measured.items()),
            )
    return {
        "link": dict(zip((*LINK_INPUTS, "bias"), link.astype(float).round(4).tolist(), strict=True)),
        "passage": dict(zip((*PASSAGE_INPUTS, "bias"), passage.astype(float).round(4).tolist(), strict=True)),
    }


def suites_of(shared: Path, language: str, every: int) -> list[Suite]:
    if language == "english":
        return [reuse_suites.pairs(shared, every), reuse_suites.honest_english(shared)]
    return [reuse_suites.planted(shared, name) for name in ("reuse-ja-academic", "reuse-ja-rewritten")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--languages", nargs="+", default=LANGUAGES, choices=LANGUAGES)
    parser.add_argument("--thresholds", nargs="+", type=float, default=list(THRESHOLDS.values()))
    parser.add_argument("--every", type=int, default=1, help="use only every Nth English pair")
    arguments = parser.parse_args()
    # Millions of small objects live to the end, and looking for cycles among them doubles the time.
    gc.disable()
    for language in arguments.languages:
        suites = suites_of(arguments.shared, language, arguments.every)
        fitted = fit_language(arguments.shared, language, suites, arguments.thresholds)
        weights = json.loads(WEIGHTS_FILE.read_bytes()) | {language: fitted}
        WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
