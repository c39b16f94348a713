"""The planted rewrites of an evaluation suite, each with its source and with texts it was not made from."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from tenkyo.formats.decoding import read_text
from tenkyo.language.prose import terms

OTHERS = 5
# Shorter lines are headings and captions.
MIN_PARAGRAPH = 60


@dataclass(frozen=True)
class Rewrite:
    group: str
    changes: list[int]
    """Their numbers in the first paper, where the suite lists them."""
    draft: str
    source: str
    same_topic: list[str]
    """The paragraphs of the library's other files that are nearest to the draft by tf-idf."""
    unrelated: list[str]
    """Paragraphs of those files drawn at random."""


def read_rewrites(suite: Path) -> list[Rewrite]:
    library = {path.name: read_text(path) for path in sorted((suite / "library").iterdir())}
    lines = [
        (name, line)
        for name, text in library.items()
        for line in text.split("\n")
        if len(line) >= MIN_PARAGRAPH
    ]
    vectorizer = TfidfVectorizer(analyzer=terms, sublinear_tf=True)
    vectors = vectorizer.fit_transform(line for _, line in lines)
    draw = random.Random(0)
    rewrites = []
    for case in json.loads(read_text(suite / "truth.json"))["cases"]:
        draft = read_text(suite / "drafts" / case["draft"])[case["start"] : case["end"]]
        source = " ".join(library[case["source"]][part["start"] : part["end"]] for part in case["passages"])
        ranking = (-(vectors @ vectorizer.transform([draft]).toarray()[0])).argsort(kind="stable")
        others = [lines[at][1] for at in ranking.tolist() if lines[at][0] != case["source"]]
        rewrites.append(
            Rewrite(
                case["group"],
                case.get("ops", []),
                draft,
                source,
                others[:OTHERS],
                draw.sample(others, OTHERS),
            )
        )
    return rewrites
