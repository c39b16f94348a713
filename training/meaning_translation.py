"""Fit the models for translated passages, and print cross-validated figures.

    python training/meaning_translation.py ../shared

The suite is used in both directions. Folds are drafts.
"""

import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import reuse_suites
from meaning_fitting import fit, records, write
from reuse import case_at, is_true_source, label, scored, spans
from reuse_suites import Case, Example, Suite
from tenkyo import formats
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.linear import score
from tenkyo.meaning.models import Models
from tenkyo.meaning.vectors import open_vectors
from tenkyo.reuse.decision import THRESHOLDS
from tenkyo.reuse.leads import Study
from tenkyo.reuse.overlap import profile
from tenkyo.reuse.side import paragraphs, side_of
from tenkyo.reuse.translation import aligned, lay_over
from tenkyo.spans import Span

FOLDS = 5
LINK = (
    *("cosine", "margin", "joined", "in_step", "lengths"),
    *("terms", "reworded", "term_share", "reworded_share", "nearby_share", "length"),
)
# These are taken off the fitted biases: the first for the best edges, the second for few false alarms.
LINK_CAUTION, PASSAGE_CAUTION = -1.5, 0.5
# An English draft needs this much more for as few.
ENGLISH_CAUTION = 1.5


def reversed_suite(folder):
    """The English abstracts as drafts, against the Japanese ones."""
    truth, turned = json.loads((folder / "truth.json").read_bytes()), Path(tempfile.mkdtemp()).resolve()
    for part in ("library", "drafts"):
        (turned / part).mkdir()
    counterparts = {}
    for draft in sorted((folder / "drafts").iterdir()):
        own = {case["start"]: case["source"] for case in truth["cases"] if case["draft"] == draft.name}
        for block in formats.read(draft).blocks:
            name = f"{draft.stem}-{block.start}.txt"
            (turned / "library" / name).write_text(block.masked, encoding="utf-8")
            counterparts[own.get(block.start)] = name, len(block.masked)
    cases, clean, texts = [], [], {}
    for number, path in enumerate(sorted((folder / "library").iterdir())):
        draft, text = f"draft{number % 10:02}.txt", " ".join(path.read_text(encoding="utf-8").split())
        start = len(texts.get(draft, ""))
        texts[draft] = f"{texts.get(draft, '')}{text}\n\n"
        if path.name in counterparts:
            source, size = counterparts[path.name]
            place = {"draft": draft, "start": start, "end": start + len(text), "group": "abstract"}
            cases.append({**place, "source": source, "passages": [{"start": 0, "end": size}]})
        else:
            side = side_of(formats.parse(text, ".txt").blocks)
            clean += [{"draft": draft, **span.shifted(start)._asdict()} for span in spans(side)]
    for draft, text in texts.items():
        (turned / "drafts" / draft).write_text(text, encoding="utf-8")
    return turned, {"kind": "reuse", "cases": cases, "clean": clean}


def laid_suite(name, folder, truth, japanese, models):
    """Its units are each paragraph's profile, and how it lies over its candidates."""
    library = open_library(Scope((folder / "library",)))
    vectors, examples = open_vectors(library, japanese, models), []
    for path in sorted((folder / "drafts").iterdir()):
        document = formats.read(path)
        blocks = paragraphs(document)
        drafts = [profile(side_of([block]), load_thesaurus(), library.weight, True) for block in blocks]
        cases = [
            Case(Span(case["start"], case["end"]), case["source"], [Span(**p) for p in case["passages"]])
            for case in truth["cases"]
            if case["draft"] == path.name
        ]
        units = [(draft, lay_over(draft, vectors, frozenset(), models)) for draft in drafts]
        examples.append(Example(path.name, document, blocks, units, cases))
    return Suite(name, truth, examples)


def link_rows(example):
    """Each sentence against its true source if it has one, and against the other candidates."""
    for draft, laid in example.units:
        if laid:
            source, table = laid.source, np.stack([laid.inputs[name] for name in LINK])
            places = [
                (source.passages[at].path, s) for at, s in zip(source.owners, spans(source), strict=True)
            ]
            for row, span in enumerate(spans(draft.side)):
                case = case_at(example, span)
                true = np.array([bool(case) and is_true_source(case, *place) for place in places])
                yield from ((table[:, row, mask], mask is true) for mask in (true, ~true) if mask.any())


def fit_link(examples):
    """As in `reuse.py`, the best source sentence under the last fit stands in for the unlabelled one."""
    tables, answers = zip(*(row for example in examples for row in link_rows(example)), strict=True)
    y, link = np.array(answers), dict.fromkeys(LINK, 0.0) | {"cosine": 1.0}
    for _ in range(3):
        slopes = np.array([link[name] for name in LINK])
        rows = [dict(zip(LINK, table[:, (slopes @ table).argmax()], strict=True)) for table in tables]
        link = fit(rows, y, LINK, np.where(y, 0.5 / y.mean(), 0.5 / (1 - y.mean())), 0.1, LINK_CAUTION)
    return link


def leads_of(example, link, models):
    """For each paragraph, its leads with their inputs and labels."""
    found = []
    for draft, laid in example.units:
        planted = [case_at(example, span) for span in spans(draft.side)]
        found.append(
            [
                (lead, inputs, label(lead, planted[lead.links[0].sentence : lead.links[-1].sentence + 1]))
                for lead, inputs in (aligned(laid, link, models) if laid else ())
            ]
        )
    return found


def fit_passage(tables):
    rows = [row for table in tables for paragraph in table for row in paragraph]
    inputs, answers = [inputs for _, inputs, _ in rows], [answer == 1 for *_, answer in rows]
    weights = fit(inputs, answers, list(inputs[0]), None, 0.5, PASSAGE_CAUTION + ENGLISH_CAUTION)
    return weights | {"japanese": weights["japanese"] + ENGLISH_CAUTION}


def findings(example, table, passage, threshold):
    studies = [
        Study(
            tuple(draft.side.proses),
            draft.side.owners,
            draft.held,
            tuple(replace(lead, meaning=score(passage, inputs)) for lead, inputs, _ in leads),
        )
        for (draft, _), leads in zip(example.units, table, strict=True)
    ]
    return records(example, studies, threshold)


def train(shared, suites, models):
    folds = [
        [example for suite in suites for n, example in enumerate(suite.examples) if n % FOLDS != fold]
        for fold in (*range(FOLDS), None)
    ]
    links = list(map(fit_link, folds))
    passages = [
        fit_passage([leads_of(example, link, models) for example in kept])
        for kept, link in zip(folds, links, strict=True)
    ]
    for suite in suites:
        tables = [leads_of(example, links[n % FOLDS], models) for n, example in enumerate(suite.examples)]
        for threshold in THRESHOLDS.values():
            results = [
                findings(example, tables[n], passages[n % FOLDS], threshold)
                for n, example in enumerate(suite.examples)
            ]
            print(suite.name, f"at {threshold:+}:", scored(shared, suite, results))
    write("reuse", {"translation_link": links[-1], "translation": passages[-1]})


def read_suites(shared, models):
    folder = reuse_suites.scorer(shared).unpack("reuse-translated")
    return [
        laid_suite("into Japanese", folder, json.loads((folder / "truth.json").read_bytes()), False, models),
        laid_suite("into English", *reversed_suite(folder), True, models),
    ]


if __name__ == "__main__":
    models = Models()
    train(Path(sys.argv[1]), read_suites(Path(sys.argv[1]), models), models)
