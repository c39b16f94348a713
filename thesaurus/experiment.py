"""Measure the thesaurus, the distance and the explanations on the planted rewrites of reuse suites."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import get_args

from sklearn.metrics import roc_auc_score
from tenkyo.findings import Change
from tenkyo.language.prose import Placed, analyse, terms
from tenkyo.language.thesaurus import Thesaurus, load_thesaurus
from tenkyo.language.words import Word
from tenkyo.reuse.distance import cluster_distance, distance, frequencies
from tenkyo.reuse.explain import explain

from thesaurus.rewrites import Rewrite, read_rewrites

PAPER_THRESHOLD = 0.85
# The paper compares whole texts. These groups rewrite all of their source paragraph.
WHOLE = ("surface", "heavy", "passage")
# Whole documents, each compared with the next.
DOCUMENTS = 6

Distance = Callable[[Sequence[Word], Sequence[Word]], float]


def chained(synonymous: Callable[[str, str], bool]) -> Distance:
    """The paper's own clustering: two clusters are joined if any of their words are synonyms."""

    def measure(a: Sequence[Word], b: Sequence[Word]) -> float:
        first, second = frequencies(a), frequencies(b)
        free = set(first + second)
        cluster_of = {}
        while free:
            members = [free.pop()]
            for member in members:
                cluster_of[member] = members[0]
                joined = [key for key in free if synonymous(member, key)]
                free.difference_update(joined)
                members += joined
        return cluster_distance(first, second, cluster_of)

    return measure


def placed(text: str) -> list[Placed]:
    prose = analyse(text)
    return [Placed(prose, sentence, 0) for sentence in prose.sentences]


def words(text: str) -> list[Word]:
    return [word for sentence in placed(text) for word in sentence.words]


def compare(rewrites: list[Rewrite], measure: Callable[[str, str], float]) -> list[list[float]]:
    """Each draft against its source, against paragraphs on its topic, and against unrelated ones."""
    return [
        [measure(rewrite.draft, rewrite.source) for rewrite in rewrites],
        [measure(rewrite.draft, text) for rewrite in rewrites for text in rewrite.same_topic],
        [measure(rewrite.draft, text) for rewrite in rewrites for text in rewrite.unrelated],
    ]


def auc(high: list[float], low: list[float]) -> str:
    return f"{roc_auc_score([1] * len(high) + [0] * len(low), high + low):.3f}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def spread(values: Iterable[float]) -> str:
    values = list(values)
    return f"{fmean(values):.2f} ± {stdev(values):.2f}"


def distances(rewrites: list[Rewrite], documents: list[list[Word]], thesaurus: Thesaurus) -> None:
    methods: dict[str, Distance] = {
        "No thesaurus": lambda a, b: distance(a, b, None),
        "The paper's clusters": chained(lambda a, b: thesaurus.similarity(a, b) > PAPER_THRESHOLD),
        "Chained synonyms": chained(lambda a, b: b in thesaurus.synonyms(a)),
        "Tenkyo": lambda a, b: distance(a, b, thesaurus),
    }
    whole = [rewrite for rewrite in rewrites if rewrite.group in WHOLE]
    groups = sorted({rewrite.group for rewrite in whole})
    row("Distance", *groups, "same topic", "unrelated", "AUC against same topic", "whole documents")
    for name, method in methods.items():
        true, near, far = compare(whole, lambda a, b, method=method: method(words(a), words(b)))
        by_group = ([x for x, rewrite in zip(true, whole, strict=True) if rewrite.group == g] for g in groups)
        long = map(method, documents, documents[1:])
        row(name, *map(spread, [*by_group, near, far]), auc(near, true), spread(long))


def coverage(rewrites: list[Rewrite], thesaurus: Thesaurus) -> None:
    def share(neighbours: Callable[[str], Iterable[str]]) -> Callable[[str, str], float]:
        def measure(draft: str, source: str) -> float:
            new, old = set(terms(draft)), terms(source)
            keys = {*old, *(key for _, _, key in thesaurus.compounds(old))}
            dropped = {key for key in keys if not new.issuperset(key.split(" "))}
            return fmean([not dropped.isdisjoint(neighbours(term)) for term in new - keys] or [0])

        return measure

    row("New words tied to a dropped one", "rewrite", "same topic", "unrelated")
    for name, neighbours in (("synonyms", thesaurus.synonyms), ("related", thesaurus.related)):
        row(name, *(f"{fmean(values):.2f}" for values in compare(rewrites, share(neighbours))))


def kinds(rewrites: list[Rewrite], thesaurus: Thesaurus) -> None:
    explained = [(case, explain(placed(case.draft), placed(case.source), thesaurus)) for case in rewrites]
    for (group, closeness), count in sorted(Counter((c.group, e.closeness) for c, e in explained).items()):
        row(group, closeness, count)
    labelled = [(case, explanation) for case, explanation in explained if case.changes]
    if labelled:
        row("Change", "labelled", "precision", "recall")
        for number, change in enumerate(get_args(Change), 1):
            found = [number in case.changes for case, shown in labelled if change in shown.changes]
            total = sum(number in case.changes for case, _ in labelled)
            row(change, total, f"{fmean(found or [0]):.2f}", f"{sum(found) / max(total, 1):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", type=Path, nargs="+", help="folders with truth.json, drafts/ and library/")
    thesaurus = load_thesaurus()
    for suite in parser.parse_args().suites:
        print(f"\n{suite.name}")
        rewrites = read_rewrites(suite)
        paths = sorted((suite / "library").iterdir())
        documents = [words(path.read_text("utf-8")) for path in paths[:: len(paths) // DOCUMENTS][:DOCUMENTS]]
        distances(rewrites, documents, thesaurus)
        coverage(rewrites, thesaurus)
        kinds(rewrites, thesaurus)


if __name__ == "__main__":
    main()
