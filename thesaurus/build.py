"""Compile the thesaurus that the wheel carries. See docs/thesaurus.md for the inputs."""

import argparse
import json
from itertools import chain
from pathlib import Path

import numpy as np
from tenkyo.language.thesaurus import TABLE
from tenkyo.language.thesaurus_table import Edge, Relation, write_table

from thesaurus import antonyms, corpus, fitting, relations
from thesaurus.evidence import Evidence, Matrix, gather
from thesaurus.lexicons import Lexicons, read_lexicons
from thesaurus.rewrites import read_rewrites

WEIGHTS = Path(__file__).with_name("weights.json")


def relate(lexicons: Lexicons, evidence: Evidence, weights: dict[str, float]) -> dict[Relation, Matrix]:
    opposed = antonyms.opposition(lexicons, evidence)
    opposites = antonyms.antonyms(lexicons, evidence, opposed)
    synonyms = relations.synonyms(evidence, opposed + opposites)
    return {
        Relation.SYNONYM: synonyms,
        Relation.ANTONYM: opposites,
        Relation.RELATED: relations.related(evidence, weights, opposed + opposites),
        Relation.TRANSLATION: relations.translations(lexicons, evidence).sign(),
    }


def write(path: Path, lexicons: Lexicons, evidence: Evidence, pairs: dict[Relation, Matrix]) -> None:
    # Most unused phrases are species, names and sayings, and they would take a third of the file.
    sizes = np.array([key.count(" ") + 1 for key in evidence.keys])
    wanted = (evidence.counts > 0) | (sizes <= 1 + evidence.japanese) | (evidence.sudachi.sum(axis=1) > 0)
    tied = sum(cells.sum(axis=0) + cells.sum(axis=1) for cells in pairs.values()) + evidence.senses.sum(
        axis=1
    )
    kept = np.flatnonzero(wanted & (tied > 0))
    keys = [evidence.keys[number] for number in kept]
    longest = {
        key.partition(" ")[0]: key.count(" ") + 1
        for key in sorted(keys, key=lambda key: key.count(" "))
        if " " in key
    }
    keys += sorted(longest.keys() - set(keys))
    nodes: list[list[Edge]] = [
        [(Relation.COMPOUND, longest[key], 0)] if key in longest else [] for key in keys
    ]
    for relation, cells in pairs.items():
        chosen = cells[kept][:, kept].tocoo()
        for a, b, value in zip(chosen.row.tolist(), chosen.col.tolist(), chosen.data.tolist(), strict=True):
            nodes[a].append((relation, b, value))

    concepts: dict[str, int] = {}

    def concept(name: str) -> Edge:
        if name not in concepts:
            parents = [concept(target) for target in lexicons.synsets[name].hypernyms]
            concepts[name] = len(nodes)
            nodes.append(parents)
        return Relation.CONCEPT, concepts[name], 0

    names = list(lexicons.synsets)
    for key, synset in zip(*evidence.senses[kept].nonzero(), strict=True):
        nodes[key].append(concept(names[synset]))
    write_table(path, keys, nodes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordnet", type=Path, required=True, help="the folder with jpn/ and pwn30/")
    parser.add_argument("--sense-counts", type=Path, required=True, help="WordNet 3.0's cntlist.rev")
    parser.add_argument("--sudachi", type=Path, required=True, help="sudachi-synonyms-dictionary.json")
    parser.add_argument("--papers", type=Path, required=True, help="JSON lines, each with `paragraphs`")
    parser.add_argument("--texts", type=Path, nargs="*", default=[], help="folders of UTF-8 .txt files")
    parser.add_argument("--fit", type=Path, nargs="*", help="refit weights.json to these reuse suites first")
    parser.add_argument("--output", type=Path, default=TABLE)
    options = parser.parse_args()

    lexicons = read_lexicons(options.wordnet, options.sense_counts, options.sudachi)
    # WordNet's definitions are the largest body of general English at hand.
    glosses = (synset.gloss for synset in lexicons.synsets.values())
    usage = corpus.measure(chain(corpus.paragraphs(options.papers, options.texts), glosses), lexicons.keys())
    evidence = gather(lexicons, usage)
    if options.fit:
        weights = fitting.fit(
            evidence, [rewrite for suite in options.fit for rewrite in read_rewrites(suite)]
        )
        WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
    write(
        options.output, lexicons, evidence, relate(lexicons, evidence, json.loads(WEIGHTS.read_text("utf-8")))
    )


if __name__ == "__main__":
    main()
