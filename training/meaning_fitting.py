"""What the scripts that fit `tenkyo/meaning/weights.json` share."""

import json
from functools import cache

import numpy as np
from reuse import regress
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.meaning.weights import WEIGHTS_FILE
from tenkyo.reuse.decision import decide
from tenkyo.reuse.matches import draw, sketches


def fit(rows, answers, names, weights=None, strength=1.0, caution=0.0):
    """A logistic model over the named inputs of the rows. `caution` is taken off its bias."""
    x = np.array([[row[name] for name in names] for row in rows], float)
    *slopes, bias = regress(x, np.array(answers), weights, strength).tolist()
    return dict(zip(names, slopes, strict=True)) | {"bias": bias - caution}


def fit_best(tables, answers, weights=None, strength=1.0, caution=0.0):
    """`fit`, where each input has a value for every sentence of a source, and nobody labelled the right one.

    The best under the last fit stands in.
    """
    names = list(tables[0])
    model = dict.fromkeys(names, 0.0) | {"cosine": 1.0}
    for _ in range(3):
        best = (sum(model[name] * table[name] for name in names).argmax() for table in tables)
        rows = [{name: table[name][at] for name in names} for table, at in zip(tables, best, strict=True)]
        model = fit(rows, answers, names, weights, strength, caution)
    return model


_draw = cache(lambda sketch: draw(sketch, lambda _: (), load_thesaurus()))


def records(example, studies, threshold):
    """A draft's findings, as the scorer takes them."""
    placed = sketches(example.document, example.blocks, studies, decide(studies, threshold))
    return [
        {
            "code": "reuse",
            **match.span.shifted(origin)._asdict(),
            "source": {"path": str(match.source.path), **match.source.span._asdict()},
        }
        for origin, sketch in placed
        for match in [_draw(sketch)]
    ]


def write(group, models):
    groups = json.loads(WEIGHTS_FILE.read_bytes())
    rounded = {name: {key: round(value, 4) for key, value in each.items()} for name, each in models.items()}
    groups[group] = groups.get(group, {}) | rounded
    WEIGHTS_FILE.write_text(json.dumps(groups, indent=2) + "\n", encoding="utf-8")
