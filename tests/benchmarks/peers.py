"""What Tenkyo's speed is measured against, written as a competent user would write it.

    python tests/benchmarks/peers.py floor FOLDER...       MeCab alone, on every core
    python tests/benchmarks/peers.py bm25s FOLDER...       an index of paragraphs, from fugashi's nodes
    python tests/benchmarks/peers.py tfidf LIBRARY DRAFTS  each draft sentence's nearest library sentence

The files are UTF-8 text.
"""

import os
import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import fugashi

CONTENT = {"名詞", "動詞", "形容詞", "形状詞", "副詞"}


def files(*folders):
    return sorted(file for folder in folders for file in Path(folder).rglob("*.txt"))


def paragraphs(file):
    return [line for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]


@cache
def tagger(options=""):
    return fugashi.Tagger(options)


def lemmas(text):
    return [node.feature.lemma or node.surface for node in tagger()(text) if node.feature.pos1 in CONTENT]


def cut(file):
    for paragraph in paragraphs(file):
        tagger("-Owakati").parse(paragraph)


def floor(*folders):
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    with ProcessPoolExecutor(cores) as pool:
        list(pool.map(cut, files(*folders), chunksize=16))


def bm25(*folders):
    import bm25s

    index = bm25s.BM25()
    index.index([lemmas(text) for file in files(*folders) for text in paragraphs(file)], show_progress=False)
    with tempfile.TemporaryDirectory() as folder:
        index.save(folder)


def tfidf(library, drafts):
    from sklearn.feature_extraction.text import TfidfVectorizer

    def sentences(file):
        return [sentence for text in paragraphs(file) for sentence in re.findall("[^。．]+", text)]

    vectorizer = TfidfVectorizer(analyzer=lemmas)
    sources = vectorizer.fit_transform(text for file in files(library) for text in sentences(file)).T.tocsr()
    for draft in files(drafts):
        cosines = vectorizer.transform(sentences(draft)) @ sources
        print(draft.name, cosines.max(axis=1).toarray().round(2).ravel().tolist())


if __name__ == "__main__":
    {"floor": floor, "bm25s": bm25, "tfidf": tfidf}[sys.argv[1]](*sys.argv[2:])
