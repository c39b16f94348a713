"""A paragraph, analysed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from tenkyo.language import english, japanese
from tenkyo.language.folding import fold, origins
from tenkyo.language.sentences import sentence_spans
from tenkyo.language.words import Word
from tenkyo.spans import Span


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    span: Span
    """In `Prose.text`."""
    text: str
    words: tuple[Word, ...]

    @property
    def japanese(self) -> bool:
        return bool(japanese.is_japanese(self.text))

    @property
    def terms(self) -> list[str]:
        return [word.term for word in self.words if word.term]

    def word_spans(self) -> list[Span]:
        """Where each word is in `Prose.text`."""
        spans = []
        at = 0
        for word in self.words:
            start = self.text.index(word.surface, at)
            at = start + len(word.surface)
            spans.append(Span(self.span.start + start, self.span.start + at))
        return spans


@dataclass(frozen=True, eq=False)
class Prose:
    masked: str
    text: str
    """The folded text, which the sentences' spans count in."""
    sentences: tuple[Sentence, ...]

    @cached_property
    def _origins(self) -> tuple[list[int], list[int]]:
        return origins(self.masked)

    def locate(self, span: Span) -> Span:
        """Where a stretch of `text`, which must not be empty, is in `masked`."""
        if self.masked.isascii():
            return span
        starts, ends = self._origins
        return Span(starts[span.start], ends[span.end - 1])


@dataclass(frozen=True, slots=True)
class Placed:
    """A sentence, or a run of its words, at its place in a document."""

    prose: Prose
    sentence: Sentence
    offset: int
    """Where `prose.masked` starts in the document."""
    first: int = 0
    last: int | None = None
    """`first` and `last` slice the sentence's words."""

    @property
    def words(self) -> tuple[Word, ...]:
        return self.sentence.words[self.first : self.last]

    def spans(self) -> list[Span]:
        """Where each of `words` is in the document."""
        spans = self.sentence.word_spans()[self.first : self.last]
        return [self.prose.locate(span).shifted(self.offset) for span in spans]


def words(folded: str) -> tuple[Word, ...]:
    """Latin words get the same terms from both analysers, so mixed text needs no more than this choice."""
    return japanese.words(folded) if japanese.is_japanese(folded) else english.words(folded)


def terms(masked: str) -> list[str]:
    """The terms of a word, a sentence or a short paragraph."""
    return terms_of_each([masked])[0]


def terms_of_each(masked: Iterable[str]) -> list[list[str]]:
    """`terms` for many paragraphs, which is faster than one at a time."""
    folded = list(map(fold, masked))
    found = iter(japanese.terms_of_each(filter(japanese.is_japanese, folded)))
    return [
        next(found)
        if japanese.is_japanese(text)
        else [word.term for word in english.words(text) if word.term]
        for text in folded
    ]


def analyse(masked: str) -> Prose:
    text = fold(masked)
    pieces = ((span, span.of(text)) for span in sentence_spans(text))
    return Prose(masked, text, tuple(Sentence(span, piece, words(piece)) for span, piece in pieces))
