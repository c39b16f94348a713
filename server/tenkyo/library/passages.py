"""The unit that is indexed and retrieved."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tenkyo.formats.document import Block, Document
from tenkyo.language.sentences import sentence_spans

# About 700 Japanese characters or 350 English words. Few paragraphs are longer, and a longer passage
# would be retrieved for merely holding many words.
LONGEST_PASSAGE_BYTES = 2100


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph of a source, or a piece of a very long one."""

    path: Path
    start: int
    masked: str

    @property
    def end(self) -> int:
        return self.start + len(self.masked)


def pieces(document: Document) -> Iterator[Block]:
    """The document's blocks, with long ones cut at sentence ends into pieces of about equal length."""
    for block in document.blocks:
        count = -(-len(block.masked.encode(errors="replace")) // LONGEST_PASSAGE_BYTES)
        if count == 1:
            yield block
            continue
        start = 0
        for sentence in sentence_spans(block.masked):
            if (sentence.start - start) * count >= len(block.masked):
                yield Block(block.start + start, block.masked[start : sentence.start], block.kind)
                start = sentence.start
        yield Block(block.start + start, block.masked[start:], block.kind)
