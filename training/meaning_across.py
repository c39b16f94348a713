"""Measure citations across languages, which no suite has, with the sentences of papers' two abstracts.

python training/meaning_across.py ../shared/corpora/jnlp-paragraphs.jsonl.xz
"""

import json
import lzma
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from tenkyo.citations.assessment import assess
from tenkyo.citations.claims import Claim
from tenkyo.citations.references import find_references
from tenkyo.citations.shelf import open_shelf
from tenkyo.formats.document import Document
from tenkyo.language.prose import analyse
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.meaning.models import Models
from tenkyo.settings import Settings

PAPERS = 30


def measure(cases, folder, models):
    """A case is a source's text, an abstract in its language, and one in the other."""
    paths = [folder / f"{number}.txt" for number in range(len(cases))]
    for (text, *_), path in zip(cases, paths, strict=True):
        path.write_text(text, encoding="utf-8")
    references = find_references(None, Document("", ()), Settings(folder))
    by_words = open_shelf(references, open_library(Scope((folder,))), load_thesaurus(), frozenset())
    by_meaning, counts = replace(by_words, models=models), defaultdict(Counter)

    def cite(sentence, path, shelf):
        return assess(Claim(sentence.text), path, frozenset(), shelf)

    for number, (case, path) in enumerate(zip(cases, paths, strict=True)):
        own, other = (analyse(text).sentences for text in case[1:])
        for at, sentence in enumerate(other):
            found = cite(sentence, path, by_meaning)
            counts["citing its own paper"][found.verdict] += 1
            counts["citing another"][cite(sentence, paths[number - 1], by_meaning).verdict] += 1
            # Abstracts with as many sentences are taken to match one to one.
            if len(own) == len(other) and (best := cite(own[at], path, by_words).passages):
                for way, each in (("words", cite(sentence, path, by_words)), ("meaning", found)):
                    starts = [passage.span.start for passage in each.passages[:4]]
                    counts[f"passage among the first four, by {way}"][best[0].span.start in starts] += 1
    for name, each in counts.items():
        print(f"  {name} ({each.total()}):", *(f"{key} {n / each.total():.3f}" for key, n in each.items()))


def main():
    with lzma.open(sys.argv[1], "rt", encoding="utf-8") as lines:
        papers = [
            p for p in map(json.loads, lines) if p["lang"] == "ja" and p["jabstract"] and p["eabstract"]
        ]
    papers, models = papers[:: len(papers) // PAPERS][:PAPERS], Models()
    directions = {
        "English sentences, Japanese papers": [
            ("\n\n".join(part["text"] for part in p["paragraphs"]), p["jabstract"], p["eabstract"])
            for p in papers
        ],
        "Japanese sentences, English abstracts": [(p["eabstract"], "", p["jabstract"]) for p in papers],
    }
    for name, cases in directions.items():
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            measure(cases, Path(folder).resolve(), models)


if __name__ == "__main__":
    main()
