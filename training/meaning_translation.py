"""Fit the models for translated passages, and print cross-validated figures.

    python training/meaning_translation.py ../shared

The suite is used in both directions, and made harder with English papers from cite-en. Folds are drafts.
"""

import json
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import reuse_suites
from meaning_fitting import fit, fit_best, records, write
from reuse import case_at, is_true_source, label, scored, spans
from reuse_suites import Case, Example, Suite
from tenkyo import formats
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.linear import score
from tenkyo.meaning.models import Models
from tenkyo.meaning.vectors import OFFSET_FILE, gists
from tenkyo.reuse.decision import THRESHOLDS
from tenkyo.reuse.leads import Study
from tenkyo.reuse.overlap import profile
from tenkyo.reuse.refinement import Refinement
from tenkyo.reuse.side import paragraphs, side_of
from tenkyo.reuse.translation import aligned, lay_over
from tenkyo.spans import Span

FOLDS = 5
LINK = (
    *("cosine", "passage", "joined", "in_step", "lengths"),
    *("terms", "reworded", "term_share", "reworded_share", "nearby_share", "length"),
)
# These are taken off the fitted biases: the first for the best edges, the second for few false alarms.
LINK_CAUTION, PASSAGE_CAUTION = -3.0, 0.8
# An English draft needs this much more for as few.
ENGLISH_CAUTION = 1.1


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


def with_papers(folder, papers):
    """A harder suite: its library also has whole papers of the field, and its drafts' paragraphs run on."""
    crowded = Path(shutil.copytree(folder, Path(tempfile.mkdtemp()).resolve() / "suite"))
    for path in (crowded / "drafts").iterdir():
        path.write_text(path.read_text(encoding="utf-8").replace("\n\n", "  "), encoding="utf-8")
    for path in papers.iterdir():
        # These come with a sentence to a paragraph.
        lines = path.read_text(encoding="utf-8").split("\n\n")
        text = "\n\n".join(" ".join(lines[at : at + 5]) for at in range(0, len(lines), 5))
        (crowded / "library" / path.name).write_text(text, encoding="utf-8")
    return crowded


def write_offset(folder, models):
    """The drafts and the library say much the same, so their mean vectors differ by language alone."""
    japanese, english = (
        gists([side_of([block]).sentences for block in blocks], models).mean(axis=0)
        for part in ("drafts", "library")
        for blocks in [[block for path in (folder / part).iterdir() for block in formats.read(path).blocks]]
    )
    np.save(OFFSET_FILE, (japanese - english).astype(np.float16))


def laid_suite(name, folder, truth, models):
    """Its units are each paragraph's profile, and how it lies over its candidates."""
    library = open_library(Scope((folder / "library",)))
    refinement, examples = Refinement(library, frozenset(), load_thesaurus(), models), []
    for path in sorted((folder / "drafts").iterdir()):
        document = formats.read(path)
        blocks = paragraphs(document)
        sides = [side_of([block]) for block in blocks]
        cases = [
            Case(Span(case["start"], case["end"]), case["source"], [Span(**p) for p in case["passages"]])
            for case in truth["cases"]
            if case["draft"] == path.name
        ]
        units = [
            (profile(side, load_thesaurus()), (pool := refinement.pool(side)) and lay_over(pool))
            for side in sides
        ]
        examples.append(Example(path.name, document, blocks, units, cases))
    return Suite(name, truth, examples)


def link_rows(example):
    """Each sentence against its true source if it has one, and against the other candidates."""
    for draft, laid in example.units:
        if laid:
            source = laid.source
            places = [
                (source.passages[at].path, s) for at, s in zip(source.owners, spans(source), strict=True)
            ]
            for row, span in enumerate(spans(draft.side)):
                case = case_at(example, span)
                true = np.array([bool(case) and is_true_source(case, *place) for place in places])
                for mask in filter(np.any, (true, ~true)):
                    yield {name: laid.inputs[name][row, mask] for name in LINK}, mask is true


def fit_link(examples):
    tables, answers = zip(*(row for example in examples for row in link_rows(example)), strict=True)
    y = np.array(answers)
    return fit_best(tables, y, np.where(y, 0.5 / y.mean(), 0.5 / (1 - y.mean())), 0.1, LINK_CAUTION)


def leads_of(example, link):
    """For each paragraph, its leads with their inputs and labels."""
    found = []
    for draft, laid in example.units:
        planted = [case_at(example, span) for span in spans(draft.side)]
        found.append(
            [
                (lead, inputs, label(lead, planted[lead.links[0].sentence : lead.links[-1].sentence + 1]))
                for lead, inputs in (aligned(laid, link) if laid else ())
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


def train(shared, suites):
    folds = [
        [example for suite in suites for n, example in enumerate(suite.examples) if n % FOLDS != fold]
        for fold in (*range(FOLDS), None)
    ]
    links = list(map(fit_link, folds))
    passages = [
        fit_passage([leads_of(example, link) for example in kept])
        for kept, link in zip(folds, links, strict=True)
    ]
    for suite in suites:
        tables = [leads_of(example, links[n % FOLDS]) for n, example in enumerate(suite.examples)]
        for threshold in THRESHOLDS.values():
            results = [
                findings(example, tables[n], passages[n % FOLDS], threshold)
                for n, example in enumerate(suite.examples)
            ]
            print(suite.name, f"at {threshold:+}:", scored(shared, suite, results))
    write("reuse", {"translation_link": links[-1], "translation": passages[-1]})


def read_suites(shared, models):
    folder, papers = map(reuse_suites.scorer(shared).unpack, ("reuse-translated", "cite-en"))
    truth = json.loads((folder / "truth.json").read_bytes())
    write_offset(folder, models)
    return [
        laid_suite("into Japanese", folder, truth, models),
        laid_suite("among papers", with_papers(folder, papers / "library"), truth, models),
        laid_suite("into English", *reversed_suite(folder), models),
    ]


if __name__ == "__main__":
    models = Models()
    train(Path(sys.argv[1]), read_suites(Path(sys.argv[1]), models))
