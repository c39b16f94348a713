"""Check papers' abstracts against the papers: sound claims that no model or threshold was fitted on.

    python training/citations_abstracts.py FOLDER ../shared/corpora/jnlp-paragraphs.jsonl.xz

FOLDER holds the unpacked suite cite-ja, whose library is these papers without their abstracts.
"""

import json
import lzma
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from citations_suites import read_suite
from tenkyo.citations.claims import Claim
from tenkyo.citations.conflicts import strongest_dispute
from tenkyo.citations.query import build_query
from tenkyo.citations.ranking import rank
from tenkyo.citations.source_text import find_overlap
from tenkyo.language.prose import analyse

# A quarter of the papers. The rules for disagreements were revised on the other three.
SAMPLE = slice(3, None, 4)


def main():
    folder = Path(sys.argv[1], "cite-ja").resolve()
    shelf, _, _ = read_suite(folder)
    with lzma.open(sys.argv[2], "rt", encoding="utf-8") as lines:
        papers = list(map(json.loads, lines))[SAMPLE]
    shares = defaultdict(list)
    for paper in papers:
        path = folder / "library" / f"{paper['id']}.txt"
        if path not in shelf.library.sources:
            continue

        def look_up(sentence, translated=False, path=path):
            query = build_query(Claim(sentence.text), shelf.library, shelf.thesaurus, translated)
            return find_overlap(query, shelf.library, path)

        def passages(overlap):
            return [each.passage for each in rank(overlap, shelf.thesaurus, 4)]

        japanese, english = (analyse(paper[name] or "").sentences for name in ("jabstract", "eabstract"))
        overlaps = [look_up(sentence) for sentence in japanese]
        disputes = (
            strongest_dispute(overlap, shelf.thesaurus) for overlap in overlaps if overlap.query.terms
        )
        shares["contradicted"] += [bool(dispute and dispute.sure) for dispute in disputes]
        # Abstracts with as many sentences are taken to match one to one.
        if len(english) == len(japanese):
            for overlap, sentence in zip(overlaps, english, strict=True):
                best = set(passages(overlap)[:1])
                for name, translated in (("English as it is", False), ("English translated", True)):
                    shares[f"top 4, {name}"].append(bool(best & set(passages(look_up(sentence, translated)))))
    for name, values in shares.items():
        print(name, f"{np.mean(values):.3f} of {len(values)}")


if __name__ == "__main__":
    main()
