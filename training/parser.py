"""Fit the bunsetsu parser on the KNB corpus, and measure it on held-out essays.

python training/parser.py ../shared/lexicon/knbc-dependencies.jsonl.xz
"""

import json
import lzma
import sys
import time
from dataclasses import dataclass
from itertools import accumulate, pairwise
from zlib import crc32

import numpy as np
from tenkyo.language import bunsetsu, dependencies, japanese
from tenkyo.language.folding import fold

FOLDS = 5
EPOCHS = 6
RATE = 0.05
# Damps the first steps of rare features, which is all the regularisation that the models need.
DAMPING = 0.1
DROPOUT = 0.3


@dataclass(frozen=True)
class Example:
    fold: int
    text: str
    nodes: tuple
    heads: list


def read(path):
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            pieces = [fold(piece).replace(" ", "") or "・" for piece in row["bunsetsu"]]
            words = japanese.words("".join(pieces))
            starts = {at: n for n, at in enumerate(accumulate((len(w.surface) for w in words), initial=0))}
            cuts = list(accumulate(map(len, pieces), initial=0))
            if all(cut in starts for cut in cuts):
                nodes = tuple(words[starts[a] : starts[b]] for a, b in pairwise(cuts))
            else:
                nodes = tuple(map(japanese.words, pieces))
            yield Example(crc32(row["essay"].encode()) % FOLDS, "".join(pieces), nodes, row["heads"])


def descend(cases, gradient):
    """AdaGrad over (slots, answer) pairs, with the weights rounded to bytes."""
    weights = np.zeros(bunsetsu.TABLE_SIZE, np.float32)
    squares = np.full(bunsetsu.TABLE_SIZE, DAMPING, np.float32)
    random = np.random.default_rng(0)
    for _ in range(EPOCHS):
        for number in random.permutation(len(cases)):
            slots, answer = cases[number]
            slots = slots[random.random(len(slots)) > DROPOUT]
            used, places = np.unique(slots, return_inverse=True)
            errors = gradient(weights[slots].sum(axis=0), answer)
            step = np.bincount(places.ravel(), np.tile(errors, len(slots)))
            squares[used] += step**2
            weights[used] -= RATE * step / np.sqrt(squares[used])
    return np.round(weights * 127 / np.abs(weights).max()).astype(np.int8)


def boundary_gradient(scores, answer):
    return 1 / (1 + np.exp(-scores)) - answer


def head_gradient(scores, answer):
    rows, right = answer
    odds = np.exp(scores - scores.max())
    return odds / np.bincount(rows, odds)[rows] - right


def fit(examples):
    boundaries, heads = [], []
    for example in examples:
        words = [word for node in example.nodes for word in node]
        if len(words) > 1:
            first = [n == 0 for node in example.nodes for n in range(len(node))]
            boundaries.append((bunsetsu.boundary_slots(words), np.array(first[1:])))
        if len(example.nodes) > 2:
            rows, columns = np.triu_indices(len(example.nodes), 1)
            right = np.array(example.heads)[rows] == columns
            heads.append((dependencies.pair_slots(example.nodes), (rows, right)))
    return {"bunsetsu": descend(boundaries, boundary_gradient), "dependencies": descend(heads, head_gradient)}


def arcs(lengths, heads):
    """Each dependency as the character ranges of its two ends."""
    spans = list(pairwise(accumulate(lengths, initial=0)))
    return {(spans[node], spans[head]) for node, head in enumerate(heads) if head >= 0}


def lengths(nodes):
    return [sum(len(word.surface) for word in node) for node in nodes]


def measure(examples, weights):
    """Dependencies right with the corpus's bunsetsu, right from raw text, and in all."""
    counts = np.zeros(3)
    for example in examples:
        truth = arcs(lengths(example.nodes), example.heads)
        given = arcs(lengths(example.nodes), dependencies.attach(example.nodes, weights["dependencies"]))
        nodes = bunsetsu.chunk(japanese.words(example.text), weights["bunsetsu"])
        raw = arcs(lengths(nodes), dependencies.attach(nodes, weights["dependencies"]))
        counts += len(truth & given), len(truth & raw), len(truth)
    return counts


def main():
    examples = list(read(sys.argv[1]))
    given, raw, total = sum(
        measure([e for e in examples if e.fold == held], fit([e for e in examples if e.fold != held]))
        for held in range(FOLDS)
    )
    print(
        f"{total:.0f} heads: {given / total:.3f} with the corpus's bunsetsu, {raw / total:.3f} from raw text"
    )
    np.savez_compressed(bunsetsu.WEIGHTS_FILE, **fit(examples))
    started = time.process_time()
    for example in examples:
        dependencies.parse(japanese.words(example.text))
    print(f"{(time.process_time() - started) / len(examples) * 1000:.2f} ms a sentence")


if __name__ == "__main__":
    main()
