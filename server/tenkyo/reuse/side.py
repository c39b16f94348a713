"""One side of a comparison: paragraphs as one list of sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tenkyo.formats.document import Block, Document
from tenkyo.language.features import Features, keys_of
from tenkyo.language.prose import Prose, Sentence, analyse
from tenkyo.library.passages import Passage, pieces
from tenkyo.spans import Span

# Passages this close in a file are read as running on: only line ends or a little markup lie between.
ADJACENT_CHARACTERS = 40


@dataclass(frozen=True, slots=True, eq=False)
class Side:
    passages: Sequence[Passage]
    proses: Sequence[Prose]
    sentences: list[Sentence]
    owners: list[int]
    """The number of each sentence's passage."""
    runs: list[range]
    """For each sentence, the sentences that it runs on with, in one file."""
    features: Features

    def span(self, number: int) -> Span:
        """Where a sentence is in its file."""
        owner = self.owners[number]
        return self.proses[owner].locate(self.sentences[number].span).shifted(self.passages[owner].start)

    def part(self, numbers: Sequence[int]) -> "Side":
        """Some of the passages, in order."""
        return _side([self.passages[at] for at in numbers], [self.proses[at] for at in numbers])


def paragraphs(document: Document) -> list[Block]:
    """What is checked. Headings are not: they are names, and texts on one subject share them."""
    return [block for block in pieces(document) if block.kind != "heading"]


def side_of(blocks: Sequence[Block], path: Path = Path()) -> Side:
    """Paragraphs of one file, in order."""
    return gathered([Passage(path, block.start, block.masked) for block in blocks])


# About 25 MB. Neighbouring paragraphs, and successive edits of one, retrieve much the same passages.
REMEMBERED_PASSAGES = 2048
prose_of = lru_cache(REMEMBERED_PASSAGES)(analyse)


def gathered(passages: Sequence[Passage]) -> Side:
    """Passages in the order of their files."""
    return _side(passages, [prose_of(passage.masked) for passage in passages])


def _side(passages: Sequence[Passage], proses: Sequence[Prose]) -> Side:
    sentences = [sentence for prose in proses for sentence in prose.sentences]
    owners: list[int] = []
    runs: list[range] = []
    for at, (passage, prose) in enumerate(zip(passages, proses, strict=True)):
        owners += [at] * len(prose.sentences)
        if at + 1 == len(passages) or not _runs_on(passage, passages[at + 1]):
            runs += [range(len(runs), len(owners))] * (len(owners) - len(runs))
    return Side(passages, proses, sentences, owners, runs, keys_of(sentences))


def _runs_on(passage: Passage, following: Passage) -> bool:
    return 0 <= following.start - passage.end <= ADJACENT_CHARACTERS and passage.path == following.path
