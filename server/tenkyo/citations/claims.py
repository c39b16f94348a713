"""What each citation is offered in support of."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

from tenkyo.formats.document import SKIP, Block, Document, Marker
from tenkyo.language.prose import analyse
from tenkyo.spans import Span


@dataclass(frozen=True, slots=True)
class Claim:
    """A sentence or clause. It holds no position in the draft, so equal claims share their results."""

    masked: str
    anchor: int | None = None
    """Where in `masked` the marker stands."""
    shared: bool = False
    """Several works are cited for it, so that one of them may back only a part."""
    quotations: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Cited:
    """A claim at its place in the draft."""

    marker: Marker
    claim: Claim
    span: Span | None = None
    quotations: tuple[Span, ...] = ()


# A marker at the head of a sentence is its subject when a particle or a verb goes on from it.
GOES_ON = re.compile(rf"[{SKIP}\s]*(?:ら?(?:[はがもでにのをと]|による)|[a-z])")
_ONLY_A_LIST = re.compile(rf"(?:[{SKIP}\s,;、，・]|\band\b|\bor\b|や|と|および|及び)*")
_CLAUSE_BREAK = re.compile(r"[、，；;]|,(?!\d)| (?=(?:and|but|while|whereas) )")
_SUBJECT = re.compile(r"\s*ら?(?:[はが]|で[はも]|によ)|\s+(?!and |or |but |while |whereas )[a-z]+ed\b")


def find_claims(document: Document, markers: Iterable[Marker]) -> Iterator[Cited]:
    """One for each marker, in no set order."""
    by_block: dict[Block, list[tuple[Span, Marker]]] = {}
    for marker in markers:
        place, block = marker.span, _block_of(document, marker.span)
        # A footnote that holds nothing but the citation cites for the sentence that calls it.
        if marker.anchor and not (block and block.kind == "note" and _sentences_in(block.masked)):
            place, block = marker.anchor, _block_of(document, marker.anchor)
        if block:
            by_block.setdefault(block, []).append((place, marker))
        else:
            yield Cited(marker, Claim(""))
    for block, placed in by_block.items():
        for span, together, whole in _stretches(block, sorted(placed, key=lambda pair: pair[0])):
            masked = _between(block, *span)
            found = list(_quotations(document, block, span, by_block)) if whole else []
            spans, texts = tuple(span for span, _ in found), tuple(text for _, text in found)
            for place, marker in together:
                anchor = min(max(place.start - span.start, 0), span.length)
                yield Cited(marker, Claim(masked, anchor, len(together) > 1, texts), span, spans)


def claim_at(document: Document, offset: int) -> tuple[Claim, Span] | None:
    """The sentence at or just before a place in the draft, if that is in prose."""
    block = _block_of(document, Span(offset, offset))
    if not block or not (sentences := _sentences_in(block.masked)):
        return None
    number = max(bisect_right(sentences, offset - block.start, key=lambda span: span.start) - 1, 0)
    return Claim(sentences[number].of(block.masked)), sentences[number].shifted(block.start)


def _block_of(document: Document, place: Span) -> Block | None:
    """A paragraph's range may leave out a marker at either end of it."""
    nearby = (place.start, place.end, place.start - 1, place.start - 2)
    return next(filter(None, map(document.block_at, nearby)), None)


@lru_cache(maxsize=2048)
def _sentences_in(masked: str) -> tuple[Span, ...]:
    prose = analyse(masked)
    return tuple(prose.locate(sentence.span) for sentence in prose.sentences if sentence.terms)


_Placed = list[tuple[Span, Marker]]


def _stretches(block: Block, placed: _Placed) -> Iterator[tuple[Span, _Placed, bool]]:
    """Each claim's span, its markers, and whether it is the whole of its sentence."""
    sentences = [span.shifted(block.start) for span in _sentences_in(block.masked)]
    sentences = sentences or [Span(block.start, block.end)]
    for sentence, group in groupby(placed, lambda pair: _sentence_of(pair[0], pair[1], block, sentences)):
        lists: list[_Placed] = []
        for place, marker in group:
            if not (lists and _ONLY_A_LIST.fullmatch(_between(block, lists[-1][-1][0].end, place.start))):
                lists.append([])
            lists[-1].append((place, marker))
        cuts = [_cut(block, a[-1][0].end, b[0][0].start) for a, b in pairwise(lists)]
        edges = [sentence.start, *(min(max(cut, sentence.start), sentence.end) for cut in cuts), sentence.end]
        for (start, end), together in zip(pairwise(edges), lists, strict=True):
            yield Span(start, end), together, len(lists) == 1


def _between(block: Block, start: int, end: int) -> str:
    return block.masked[max(start - block.start, 0) : max(end - block.start, 0)]


def _sentence_of(place: Span, marker: Marker, block: Block, sentences: Sequence[Span]) -> Span:
    number = max(bisect_right(sentences, place.start, key=lambda span: span.start) - 1, 0)
    if place.start >= sentences[number].end and number + 1 < len(sentences):
        number += bool(marker.narrative or GOES_ON.match(block.masked, place.end - block.start))
    return sentences[number]


def _cut(block: Block, start: int, end: int) -> int:
    """Where one work's clause ends and the next one's begins, between their markers."""
    between = _between(block, start, end)
    breaks = [match.end() for match in _CLAUSE_BREAK.finditer(between)]
    if _SUBJECT.match(between):
        return start + (breaks[-1] if breaks else len(between))
    return start + (breaks[0] if breaks else 0)


def _quotations(
    document: Document, block: Block, claim: Span, citing: Container[Block]
) -> Iterator[tuple[Span, str]]:
    """Those in the claim, and an uncited block quotation that it leads into or stands alone after."""
    # The full stop inside a quotation may end the sentence before the marker's.
    for span in block.quotations_in(Span(claim.start - 1, claim.end)):
        yield span, _between(block, *span)
    if block.kind != "paragraph":
        return
    number = bisect_left(document.blocks, block.start, key=lambda other: other.start)
    if not _sentences_in(block.masked):
        beside = document.blocks[max(number - 1, 0) : number]
    elif claim.end - block.start >= _sentences_in(block.masked)[-1].end:
        beside = document.blocks[number + 1 : number + 2]
    else:
        return
    for other in beside:
        if other.kind == "quotation" and other not in citing:
            yield Span(other.start, other.end), other.masked
