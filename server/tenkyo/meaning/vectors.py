"""The sentences of a library's sources in the other language, to be searched by meaning.

Sources in the draft's own language are left out. Their words retrieve them nearly as well, at no cost.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tenkyo.language.background import Floats
from tenkyo.language.folding import fold
from tenkyo.language.japanese import is_japanese
from tenkyo.language.sentences import sentence_spans
from tenkyo.library.passages import Passage
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Source
from tenkyo.meaning.models import Codes, Models

# Shorter "sentences" are headings and the debris of tables, which are near everything of their kind.
FEWEST_BYTES = 30


@dataclass(frozen=True, slots=True, eq=False)
class Embedded:
    """One source."""

    passages: Sequence[Passage]
    owners: NDArray[np.intp]
    """The number of each sentence's passage."""
    codes: Codes
    lengths: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Vectors:
    sources: dict[Path, Embedded]

    @property
    def size(self) -> int:
        """The number of sentences."""
        return sum(len(source.owners) for source in self.sources.values())

    def nearest(
        self, queries: Floats, limit: int, hidden: frozenset[Path]
    ) -> list[list[tuple[float, Passage]]]:
        """For each query, the cosines and the passages of the nearest sentences, best first."""
        sources = [source for path, source in self.sources.items() if path not in hidden]
        if not sources:
            return [[] for _ in queries]
        cosines = np.hstack([queries @ one.codes.astype(np.float32).T / one.lengths for one in sources])
        firsts = np.cumsum([0, *(len(one.owners) for one in sources)])

        def passage(column: int) -> Passage:
            number = int(firsts.searchsorted(column, "right")) - 1
            return sources[number].passages[int(sources[number].owners[column - firsts[number]])]

        best = np.argpartition(-cosines, min(limit, firsts[-1]) - 1, axis=1)[:, :limit]
        return [
            [(float(row[column]), passage(column)) for column in sorted(columns, key=lambda c: (-row[c], c))]
            for row, columns in zip(cosines, best, strict=True)
        ]


def mostly_japanese(paragraphs: Sequence[str]) -> bool:
    """A Japanese text with English examples, or an English abstract, still is."""
    japanese = sum(len(text) for text in paragraphs if is_japanese(text))
    return 2 * japanese > sum(map(len, paragraphs))


_Known = dict[tuple[Source, bool], Embedded | None]
# A source's record changes with its file, so a library's next snapshot costs only the changed files.
_known: WeakKeyDictionary[Models, _Known] = WeakKeyDictionary()


def open_vectors(library: Library, japanese: bool, models: Models) -> Vectors:
    """The sources that are in Japanese, or those that are not. Work that is cut short is not lost."""
    known = _known.setdefault(models, {})
    for done, (path, source) in enumerate(library.sources.items()):
        if (source, japanese) not in known:
            models.checkpoint()
            models.progress("embedding", done, library.source_count)
            known[source, japanese] = embed_source(library.passages(path), japanese, models)
    found = ((path, known[source, japanese]) for path, source in library.sources.items())
    return Vectors({path: embedded for path, embedded in found if embedded})


def embed_source(passages: Sequence[Passage], japanese: bool, models: Models) -> Embedded | None:
    """None when it is not in that language."""
    if mostly_japanese([passage.masked for passage in passages]) != japanese:
        return None
    sentences = [
        (number, sentence)
        for number, text in enumerate(fold(passage.masked) for passage in passages)
        for sentence in (span.of(text) for span in sentence_spans(text))
        if bool(is_japanese(sentence)) == japanese and len(sentence.encode(errors="replace")) >= FEWEST_BYTES
    ]
    if not sentences:
        return None
    owners, texts = zip(*sentences, strict=True)
    codes = models.codes(texts)
    return Embedded(passages, np.array(owners), codes, np.linalg.norm(codes.astype(np.float32), axis=1))
