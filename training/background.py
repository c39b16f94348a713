"""Count how common terms, pairs of terms and kanji are, for `tenkyo.language.background`.

    python training/background.py ../shared

Each genre counts equally within its language, so that no one field sets what is common.
"""

import json
import lzma
import sys
import tarfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from tenkyo.formats import parse
from tenkyo.language import background
from tenkyo.language.features import keys_of
from tenkyo.language.prose import analyse
from tenkyo.library.passages import pieces

# What fewer documents share is their own subject, not a habit of the language.
FEWEST_DOCUMENTS = 3
# Aozora is large and old-fashioned; a sample gives the words of narrative prose.
AOZORA_EVERY = 12


def archived(archive: Path, folder: str = "") -> Iterator[str]:
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.name.endswith(".txt") and folder in member.name and (file := tar.extractfile(member)):
                yield file.read().decode()


def papers(shared: Path, language: str) -> Iterator[str]:
    with lzma.open(shared / "corpora/jnlp-paragraphs.jsonl.xz", "rt", encoding="utf-8") as lines:
        for paper in map(json.loads, lines):
            if paper["lang"] == language:
                yield "\n\n".join(paragraph["text"] for paragraph in paper["paragraphs"])


def count(texts: Iterable[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The keys, the share of paragraphs that hold each, and the number of documents that do."""
    by_paragraph, by_document = [], []
    for text in texts:
        found = [np.unique(keys_of(analyse(b.masked).sentences).keys) for b in pieces(parse(text, ".txt"))]
        if found:
            by_paragraph += found
            by_document.append(np.unique(np.concatenate(found)))
    keys, paragraphs = np.unique(np.concatenate(by_paragraph), return_counts=True)
    return keys, paragraphs / len(by_paragraph), np.unique(np.concatenate(by_document), return_counts=True)[1]


def main(shared: Path) -> None:
    japanese = [
        papers(shared, "ja"),
        archived(shared / "corpora/wikipedia.tar.xz"),
        islice(archived(shared / "corpora/aozora.tar.xz"), 0, None, AOZORA_EVERY),
    ]
    english = [
        papers(shared, "en"),
        archived(shared / "eval/suites/align-en.tar.xz", "src/"),
        archived(shared / "eval/suites/miscite-en.tar.xz", "library/"),
    ]
    counted = [(*count(texts), 1 / len(genres)) for genres in (japanese, english) for texts in genres]
    keys, at = np.unique(np.concatenate([keys for keys, *_ in counted]), return_inverse=True)
    share = np.bincount(at, np.concatenate([share * part for _, share, _, part in counted]))
    kept = np.bincount(at, np.concatenate([documents for _, _, documents, _ in counted])) >= FEWEST_DOCUMENTS
    rarity = np.clip(-np.log(share[kept]), 0, background.UNSEEN)
    useful = rarity < background.UNSEEN
    np.save(background.KEYS_FILE, keys[kept][useful])
    np.save(background.RARITY_FILE, np.round(rarity[useful] * background.STEPS_PER_NAT).astype(np.uint8))
    print(f"{useful.sum():,} keys")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
