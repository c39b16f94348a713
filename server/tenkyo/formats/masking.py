"""What the markup scanners share: masking a text from left to right, and cutting it into blocks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from tenkyo.formats.document import GAP, SKIP, Block, Document, Kind, Links, Marker, Note, Syntax
from tenkyo.formats.entry import Entry
from tenkyo.problems import Refused, problem
from tenkyo.spans import Span

# Real documents nest a caption in a figure in a footnote at most. Python's stack allows about 200.
DEEPEST_NESTING = 50

CUT = "\uffff"
"""Masks what ends a block. It is a noncharacter, and no block contains it."""

IN_PARAGRAPH = r"\n(?![ \t]*+\n)"
"""A pattern for a line end that does not end the paragraph."""

ADDRESS = r"https?://[!#-'*-;=?-Z^-z~]*[\w/#=-](?<![^ -~])"
"""A pattern for a bare URL, without the punctuation after it."""

CROSS_REFERENCE = re.compile(r"(?i)(?:fig|tbl|tab|eqn?|sec|lst|thm|lem|cor|prp|cnj|def|exm|exr|alg|chap)[:-]")
"""How pandoc-crossref's and Quarto's labels start, which are written like keys."""

# Matching a run of cuts is many times faster than searching past it.
_BLOCK = re.compile(rf"{CUT}++|[^\s{CUT}](?:[^\r\n{CUT}]++|(?>\r\n?|\n)(?![^\S\r\n]*+[\r\n]))*+")
_LETTER = re.compile(r"[^\W\d_]")


def with_line_feeds(text: str) -> str:
    """The text at the same length, with every line ending in LF, so that patterns know one line end."""
    return text.replace("\r\n", " \n").replace("\r", "\n")


def unmasked(masked: str) -> str:
    """A short field, such as a title, as plain words on one line."""
    return " ".join(masked.replace(SKIP, "").replace(GAP, "").replace(CUT, " ").split())


class Mask:
    """A document while it is scanned. Text is prose until it is masked, and masking never goes back."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.done = 0
        self.markers: list[Marker] = []
        self.comments: list[Span] = []
        self.notes: list[Note] = []
        self.entries: list[Entry] = []
        self.bibliographies: list[str] = []
        self.includes: list[str] = []
        self._pieces: list[str] = []
        self._kinds: list[tuple[Span, Kind | None]] = []
        self._note_blocks: list[Block] = []
        self._depth = 0

    def put(self, start: int, end: int, shown: str = SKIP) -> int:
        """Mask a stretch as `shown` and then `SKIP`. Returns where scanning goes on."""
        if start < self.done:
            start = self.done
        if end > start:
            self._pieces += self.text[self.done : start], shown + SKIP * (end - start - 1)
            self.done = end
        return end

    def cut(self, start: int, end: int) -> int:
        """Mask a stretch that no block runs across."""
        if start < self.done:
            start = self.done
        if end > start:
            self._pieces += self.text[self.done : start], CUT * (end - start)
            self.done = end
        return end

    def classify(self, start: int, end: int, kind: Kind | None) -> None:
        """Set the kind of the blocks that touch a stretch. `None` drops them."""
        self._kinds.append((Span(start, end), kind))

    def descend(self) -> None:
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            raise Refused(problem(None, "has markup nested more than {limit} deep", limit=DEEPEST_NESTING))

    def ascend(self) -> None:
        self._depth -= 1

    @contextmanager
    def inline_note(self, anchor: Span, body: Span) -> Iterator[None]:
        """What is scanned inside becomes blocks of its own, and leaves the host sentence whole."""
        host, done = self._pieces, self.done
        self._pieces, self.done = [], body.start
        yield
        self._note_blocks += _blocks(self.masked(body.end)[: body.length], body.start, "note")
        self.notes.append(Note(anchor, body))
        self._pieces, self.done = host, done
        self.put(*anchor)

    def masked(self, end: int) -> str:
        return "".join(self._pieces) + self.text[self.done : end]

    def document(self, syntax: Syntax, root: str = "", standalone: bool = False) -> Document:
        blocks = [*self._classified(), *self._note_blocks]
        return Document(
            self.text,
            tuple(sorted(blocks, key=lambda block: block.start) if self._note_blocks else blocks),
            tuple(self.markers),
            syntax=syntax,
            comments=tuple(self.comments),
            notes=tuple(self.notes),
            entries=tuple(self.entries),
            links=Links(tuple(self.bibliographies), tuple(self.includes), root, standalone),
        )

    def _classified(self) -> Iterator[Block]:
        kinds = sorted(self._kinds, key=lambda pair: pair[0], reverse=True)
        for block in _blocks(self.masked(len(self.text)), 0, "paragraph"):
            while kinds and kinds[-1][0].end <= block.start:
                kinds.pop()
            if not kinds or kinds[-1][0].start >= block.end:
                yield block
            elif kind := kinds[-1][1]:
                yield replace(block, kind=kind)


def _blocks(masked: str, offset: int, kind: Kind) -> Iterator[Block]:
    for match in _BLOCK.finditer(masked):
        if masked[match.start()] != CUT and _LETTER.search(masked, *match.span()):
            yield Block(offset + match.start(), match[0].rstrip(), kind)
