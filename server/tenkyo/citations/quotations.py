"""Whether what stands in quotation marks is what the source says."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from tenkyo.citations.query import language_of
from tenkyo.citations.source_text import SourceText
from tenkyo.findings import Conflict
from tenkyo.language.folding import readable
from tenkyo.language.prose import Prose, analyse
from tenkyo.language.words import Kind, Word
from tenkyo.spans import Span

# What the quoter leaves out or puts in: …, (中略), [sic], 〔引用者注〕, and formulas, which are not compared.
_LIBERTY = re.compile(
    r"\[[^\]]*\]|〔[^〕]*〕|\([^()]*(?:略|ママ|sic|引用者|筆者|強調|傍点|下線|emphasis)[^()]*\)"
    r"|中略|(?:\. ?){2,}|・{2,}|[⋯\ufffc]"
)
# After or before these, the quoted words are a name or an example.
_NOT_QUOTED = re.compile(
    r"\W*(?:のよう|など|等|とい[うっ](?!\W|と)|と[呼名題称]|[やをがは]|の[^ぁ-ん]|と?[「『])"
)
_NAMED = re.compile(r"(?:例えば|たとえば|\b(?:such as|e\.g\.|like|called|termed|(?:en)?titled|example))\W*$")
# With these, they are given as the source's very words. A quotation block needs one too: many hold examples.
_SAYING = "述べ|書[いか]|記[しさ]|指摘|主張|論じ|語[っる]|明言|結論"
_WRITES = r"\b(?:wr[io]tes?|state[sd]|says?|said|puts? it|argue[sd]?|note[sd])\b"
_SAID = re.compile(rf"\W*と[,、，]?(?:{_SAYING}|言[うっ]|あ[るり])")
_SAYS = re.compile(rf"{_WRITES}(?: that)?\W*$")
_INTRODUCES = re.compile(f"{_SAYING}|引用|{_WRITES}")
# Fewer words than these are a term.
_FEWEST_WORDS = 6
# Two sentences on one subject share about half of their characters, and a misquotation nearly all.
_ALIKE = 75
# An alignment may start a little off when the first or last words are the ones that differ.
_SLACK = 4


@dataclass(frozen=True, slots=True)
class Quoted:
    sentence: int | None
    """Where the source has it, if anywhere."""
    conflict: Conflict | None
    """Its span counts in the quotation."""


@dataclass(frozen=True, slots=True)
class _Token:
    letters: str
    prose: Prose
    span: Span
    sentence: int


def compare_quotation(masked: str, claim: str, text: SourceText) -> Quoted | None:
    """None for a term, a title or an example. `claim` is the masked sentence that holds or introduces it."""
    prose = analyse(masked)
    before, inside, after = claim.partition(masked)
    inline = bool(inside) and bool(before or after)
    before, after = readable(before), readable(after)
    said = bool(
        (_SAID.match(after) or _SAYS.search(before)) if inline else not inside and _INTRODUCES.search(before)
    )
    if not _is_a_clause([word for sentence in prose.sentences for word in sentence.words], said):
        return None
    if inline and not said and (_NOT_QUOTED.match(after) or _NAMED.search(before)):
        return None
    source = [
        token
        for passage, first in zip(text.prose, text.firsts.tolist(), strict=True)
        for token in _tokens(passage, first)
    ]
    found = [_compare(piece, source) for piece in _pieces(prose)]
    if differing := next((each for each in found if each and each.conflict), None):
        return differing
    if all(found):
        return found[0] if found else None
    # The writer may have translated it.
    if not said or not language_of(prose.sentences) == text.language != "other":
        return None
    return Quoted(None, Conflict("quotation", Span(0, len(masked.rstrip())), readable(masked), ""))


def _is_a_clause(words: list[Word], said: bool) -> bool:
    words = [word for word in words if word.kind is not Kind.SYMBOL]
    if len(words) < _FEWEST_WORDS:
        return False
    if words[-1].pos and not words[-1].surface.isascii():
        return said or bool(words[-1].form)
    # A title has its words in capitals.
    return said or sum(word.surface[0].isupper() for word in words) * 2 < len(words)


def _tokens(prose: Prose, first: int) -> Iterator[_Token]:
    for number, sentence in enumerate(prose.sentences, first):
        for word, span in zip(sentence.words, sentence.word_spans(), strict=True):
            if letters := "".join(filter(str.isalnum, word.surface.casefold())):
                yield _Token(letters, prose, span, number)


def _pieces(prose: Prose) -> list[list[_Token]]:
    """The runs of words between the quoter's liberties."""
    edges = [edge for match in _LIBERTY.finditer(prose.text) for edge in match.span()]
    pieces: dict[int, list[_Token]] = {}
    for token in _tokens(prose, 0):
        if (place := bisect_right(edges, token.span.start)) % 2 == 0:
            pieces.setdefault(place, []).append(token)
    return list(pieces.values())


def _compare(piece: list[_Token], source: list[_Token]) -> Quoted | None:
    """None when the source has nothing like it."""
    ours, theirs = ("".join(token.letters for token in tokens) for tokens in (piece, source))
    ends = list(accumulate(len(token.letters) for token in source))
    if (at := theirs.find(ours)) >= 0:
        return Quoted(source[bisect_right(ends, at)].sentence, None)
    alignment = fuzz.partial_ratio_alignment(ours, theirs, score_cutoff=_ALIKE)
    if not alignment:
        return None
    first, last = (bisect_right(ends, at) for at in (alignment.dest_start, alignment.dest_end - 1))
    quoted = [token.letters for token in piece]
    # Of the stretches that are equally near, the one whose length is nearest shows a changed word as changed.
    stretch = min(
        (
            source[start:end]
            for start in range(max(first - _SLACK, 0), first + _SLACK)
            for end in range(max(last - _SLACK, start + 1), last + 2 * _SLACK)
            if start < len(source)
        ),
        key=lambda tokens: (
            Levenshtein.distance(quoted, [t.letters for t in tokens]),
            abs(len(tokens) - len(piece)),
        ),
    )
    original = [token.letters for token in stretch]
    head = Prefix.similarity(quoted, original)
    tail = Postfix.similarity(quoted[head:], original[head:])
    # A word that is only added or dropped is shown with its neighbour, so that the two can be exchanged.
    if head + tail == min(len(quoted), len(original)):
        head, tail = (head - 1, tail) if head else (head, max(tail - 1, 0))
    wrong, right = piece[head : len(piece) - tail], stretch[head : len(stretch) - tail]
    # A page's header or footnote may stand in the middle of a sentence.
    if right[0].prose is not right[-1].prose:
        return Quoted(stretch[0].sentence, None)
    (span, wording), (_, correct) = _stretch(wrong), _stretch(right)
    return Quoted(right[0].sentence, Conflict("quotation", span, wording, correct))


def _stretch(tokens: list[_Token]) -> tuple[Span, str]:
    prose = tokens[0].prose
    span = prose.locate(Span(tokens[0].span.start, tokens[-1].span.end))
    return span, readable(span.of(prose.masked))
