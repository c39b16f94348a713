"""What each part adds: fit the Japanese model again without it, and compare at equal false alarms.

python training/reuse_ablation.py ../shared
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import reuse
from tenkyo.reuse.alignment import LINK_INPUTS
from tenkyo.reuse.evidence import PASSAGE_INPUTS

# Each part, and what the names of its inputs hold.
PARTS = {
    "nothing": (),
    "the thesaurus": ("reworded", "nearby"),
    "kanji": ("kanji",),
    "pairs of terms, and stock phrases": ("pairs", "habits"),
    "word order": ("wording",),
    "the rest of the draft": ("context", "elsewhere"),
}
BUDGETS = {"reuse-ja-academic": 0.003, "reuse-ja-rewritten": 0.005}
THRESHOLDS = np.arange(-1.5, 4, 0.25)


def kept(names: tuple[str, ...], marks: tuple[str, ...]) -> np.ndarray:
    return np.array([not any(mark in name for mark in marks) for name in names])


def main(shared: Path) -> None:
    suites = reuse.suites_of(shared, "japanese", 1)
    for part, marks in PARTS.items():
        link = reuse.fit_link([e for suite in suites for e in suite.examples], kept(LINK_INPUTS, marks))
        link[-1] -= reuse.LINK_CAUTION["japanese"]
        tables = {
            suite.name: [reuse.studied(example, link) for example in suite.examples] for suite in suites
        }
        mask = kept(PASSAGE_INPUTS, marks)
        blinded = {name: [replace(one, x=one.x * mask) for one in table] for name, table in tables.items()}
        by_fold = [reuse.fit_passage(blinded, fold) for fold in range(reuse.FOLDS)]
        drawn: dict = {}
        for threshold in THRESHOLDS:
            measured = {
                suite.name: reuse.figures(
                    shared, suite, tables[suite.name], by_fold, threshold, reuse.WHOLE, drawn
                )
                for suite in suites
            }
            if all(measured[name]["false_alarms"] <= budget for name, budget in BUDGETS.items()):
                print(f"without {part}:", *(f"{name} {one['recall']:.3f}" for name, one in measured.items()))
                break


if __name__ == "__main__":
    main(Path(sys.argv[1]))
