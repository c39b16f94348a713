"""The citation suites, read the way that the product reads a draft."""

import json
from dataclasses import dataclass
from pathlib import Path

from tenkyo import formats
from tenkyo.citations.claims import Claim, find_claims
from tenkyo.citations.references import find_references
from tenkyo.citations.shelf import open_shelf
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.settings import Settings

FOLDS = 5


@dataclass(frozen=True)
class Case:
    claim: Claim
    source: Path
    group: str
    right: Path | None
    """The source that the claim comes from, if any does."""
    fold: int
    """Shared by all the claims that come from one paper."""
    truth: dict


def read_suite(folder):
    """The shelf, the cases and the whole of `truth.json`, for an unpacked suite."""
    folder = folder.resolve()
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    cited = {}
    for draft in (folder / "drafts").iterdir():
        document = formats.read(draft)
        for each in find_claims(document, document.markers):
            cited[draft.name, each.marker.span.start] = each
    rows = []
    for case in truth["cases"]:
        each = next(
            filter(None, (cited.get((case["draft"], at)) for at in range(case["start"], case["end"])))
        )
        source = folder / "library" / f"{each.marker.key}.txt"
        paper = source.with_name(f"{case['right_key']}.txt") if "right_key" in case else source
        rows.append((each.claim, source, case.get("group") or case.get("label") or "real", paper, case))
    folds = {paper: number % FOLDS for number, paper in enumerate(sorted({row[3] for row in rows}))}
    cases = [
        Case(
            claim,
            source,
            group,
            None if group in ("unsupported", "irrelevant") else paper,
            folds[paper],
            case,
        )
        for claim, source, group, paper, case in rows
    ]
    references = find_references(draft, document, Settings(folder, bibliography=(folder / "references.bib",)))
    library = open_library(Scope((folder / "library",)))
    return open_shelf(references, library, load_thesaurus(), frozenset()), cases, truth


def votes(case, passages, truth):
    """For each passage, how many annotators chose it."""
    if "annotations" not in case.truth:
        labelled = case.truth["passages"]
        return [
            sum(gold["start"] <= passage.start < gold["end"] for gold in labelled) for passage in passages
        ]
    numbers = {start: number for number, start, _ in truth["sentences"][case.source.name]}
    return [sum(numbers.get(p.start) in chosen for chosen in case.truth["annotations"]) for p in passages]
