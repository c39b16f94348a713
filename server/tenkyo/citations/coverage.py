"""Which sentences a reader takes each citation to cover."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from tenkyo.citations.claims import GOES_ON
from tenkyo.formats.document import GAP, SKIP, Block, Document, Marker
from tenkyo.language.sentences import sentence_spans
from tenkyo.spans import Span

_OWN_VOICE = re.compile(
    r"本(?:研究|稿|論文|章|節|実験|手法|レポート)|我々|われわれ|筆者|私[はがの]"
    r"|\b(?:[Ww]e|[Oo]ur|[Mm]y|I)\b|[Tt]his thesis"
)
_REFERS_BACK = re.compile(
    r"\W*(?:彼[ら女は]|同(?:氏|書|論文|研究|調査|報告)|[こそ]の(?:研究|論文|文献|調査|実験|報告|手法)|著者"
    r"|(?:They|Their|He|His|She|Her|The authors?|Th(?:is|at|e same|e) (?:study|paper|survey|report))\b)"
    r"|(?s:.*)(?:という|としている|と(?:述べ|指摘し|報告し|論じ|主張し)(?:た|ている))\W*$"
)
_ANNOUNCES = re.compile(r"以下|次の|下記|\bfollow(?:s|ing)\b|[:：]\W*$")
_ITEM = re.compile(r"(?:^|[\r\n])[ \t]*(?:[-+*・•●①-⑳]|\(?\d{1,2}[.)．）]|\\item\b)[^\r\n]{0,5}\Z")
_LETTER = re.compile(r"[^\W_]")
_FURTHEST_LEAD_IN = 30


@dataclass(slots=True)
class Sentence:
    span: Span
    own: set[str] = field(default_factory=set)
    """The keys that are cited in it."""
    keys: set[str] = field(default_factory=set)
    """The keys that cover it."""
    closes: bool = False
    """Whether a citation ends it, and so may stand for what came before."""
    leads: bool = False
    """Whether a citation is part of its wording, and so introduces what comes after."""


@lru_cache(maxsize=2048)
def _spans(masked: str) -> tuple[Span, ...]:
    return tuple(sentence_spans(masked.replace(SKIP, " ")))


class Coverage:
    def __init__(self, document: Document, markers: Iterable[Marker]) -> None:
        self._document = document
        self._running = document.running_blocks
        self._placed: dict[int, list[tuple[Span, Marker]]] = defaultdict(list)
        self._sentences: dict[int, list[Sentence]] = {}
        for marker in markers:
            for place in filter(None, (marker.span, marker.anchor)):
                if block := document.block_at(place.start) or self._quotation_above(place):
                    self._placed[block.start].append((place, marker))

    def sentences(self, block: Block, span: Span) -> list[Sentence]:
        """The sentences in a stretch of a block, with the keys that cover each."""
        around = set() if block.kind == "note" else self._from_other_blocks(block)
        sentences = self._within(block)
        low = bisect_right(sentences, span.start, key=lambda each: each.span.end)
        high = bisect_left(sentences, span.end, key=lambda each: each.span.start)
        return [Sentence(each.span, each.own, each.keys | around) for each in sentences[low:high]]

    def _number(self, at: int) -> int:
        return bisect_right(self._running, at, key=lambda block: block.start) - 1

    def _quotation_above(self, place: Span) -> Block | None:
        """A citation on a line of its own is in no block, and belongs to the text above it."""
        number = self._number(place.start)
        near = number >= 0 and place.start - self._running[number].end < _FURTHEST_LEAD_IN
        return self._running[number] if near else None

    def _within(self, block: Block) -> list[Sentence]:
        if block.start not in self._sentences:
            sentences = [Sentence(span.shifted(block.start)) for span in _spans(block.masked)]
            for place, marker in self._placed.get(block.start, ()) if sentences else ():
                _place(block, sentences, place, marker)
            _spread(block, sentences)
            self._sentences[block.start] = sentences
        return self._sentences[block.start]

    def _from_other_blocks(self, block: Block) -> set[str]:
        """A block quotation or a list is cited in the sentence that leads into it, or just after it."""
        number = self._number(block.start)
        keys: set[str] = set()
        if block.kind == "quotation":
            for step in (-1, 1):
                for other in self._from(number, step):
                    if other.kind != "quotation":
                        keys.update(*(each.keys for each in self._within(other)[::step][:1]))
                        break
                    keys.update(marker.key for _, marker in self._placed.get(other.start, ()))
        elif self._is_item(block):
            lead_in = next((other for other in self._from(number, -1) if not self._is_item(other)), None)
            for last in self._within(lead_in)[-1:] if lead_in else ():
                if _ANNOUNCES.search(last.span.of(self._document.text)):
                    keys |= last.keys
        return keys

    def _from(self, number: int, step: int) -> Iterator[Block]:
        numbers = range(number, number + step * _FURTHEST_LEAD_IN, step)
        return (self._running[at] for at in numbers if 0 <= at < len(self._running))

    def _is_item(self, block: Block) -> bool:
        return bool(_ITEM.search(self._document.text[max(0, block.start - 20) : block.start + 3]))


def _place(block: Block, sentences: list[Sentence], place: Span, marker: Marker) -> None:
    """A marker after a full stop belongs to the sentence before it, unless a sentence goes on from it."""
    number = max(0, bisect_left(sentences, place.end, key=lambda each: each.span.start) - 1)
    after = place.end - block.start
    if place.start >= sentences[number].span.end and GOES_ON.match(block.masked, after):
        number = min(number + 1, len(sentences) - 1)
    sentence = sentences[number]
    sentence.own.add(marker.key)
    goes_on = bool(_LETTER.search(block.masked, after, sentence.span.end - block.start))
    sentence.closes |= not goes_on
    sentence.leads |= goes_on or marker.narrative


def _spread(block: Block, sentences: list[Sentence]) -> None:
    """A citation reaches over its neighbours, as far as another citation or the writer's own voice."""
    texts = [each.span.shifted(-block.start).of(block.masked).replace(GAP, "") for each in sentences]
    reach: set[str] = set()
    for sentence, text in zip(reversed(sentences), reversed(texts), strict=True):
        if sentence.own:
            reach = sentence.own if sentence.closes else set()
        elif reach and _OWN_VOICE.search(text):
            reach = set()
        sentence.keys |= sentence.own or reach
    reach, leads = set(), False
    for sentence, text in zip(sentences, texts, strict=True):
        if sentence.own:
            reach, leads = sentence.own, sentence.leads
        elif reach and not _OWN_VOICE.search(text) and (leads or _REFERS_BACK.match(text)):
            sentence.keys |= reach
        else:
            reach = set()
