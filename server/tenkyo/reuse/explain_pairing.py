"""Pair the content words of a passage with those of its source, in any order."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from tenkyo.language.prose import Placed
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.language.words import Kind, Word

# Long runs are paired first, so that a repeated word goes to the place where its neighbours are.
_RUN_LENGTHS = (8, 3, 2, 1)
# How many words from a paired neighbour a synonym may stand: 手法を新たに提案 and 方法を提案.
_REACH = 3
# A related word that is no synonym needs this strength, or paired neighbours on both sides.
_STRONGLY_RELATED = 0.65
_RELATED = 0.3
# Two sentences that share fewer words than this may just be on one topic.
_MIN_SHARED = 3
# A shorter reading turns up inside other words.
_MIN_READING = 3
_TO_HIRAGANA = {code: code - ord("ァ") + ord("ぁ") for code in range(ord("ァ"), ord("ヶ") + 1)}


class Tokens:
    """A passage. A position counts its content words; the words between two of them are their glue."""

    def __init__(self, passage: Sequence[Placed]) -> None:
        self.passage = passage
        self.words: list[Word] = []
        self.sentence_of: list[int] = []
        """For each of `words`."""
        self.starts: list[int] = []
        """Each sentence's first word."""
        for number, placed in enumerate(passage):
            words = placed.words
            self.starts.append(len(self.words))
            self.words += words
            self.sentence_of += [number] * len(words)
        self.places = [at for at, word in enumerate(self.words) if word.term]
        """For each position, its index in `words`."""
        self.content = [self.words[at] for at in self.places]
        self.terms = [word.term for word in self.content]
        self.sentences = [self.sentence_of[at] for at in self.places]
        self.glue = [self.words[at + 1 : end] for at, end in pairwise([*self.places, len(self.words)])]
        """What follows each position."""

        self.symbols = [
            (bisect_left(self.places, at), mark)
            for at, word in enumerate(self.words)
            if word.kind is Kind.SYMBOL
            for mark in word.surface
        ]
        """Each with the position that follows it. The analyser may give several as one word."""

    def glue_before(self, position: int) -> list[Word]:
        return self.glue[position - 1] if position else self.words[: self.places[0]]


@dataclass(frozen=True)
class Pairing:
    draft: Tokens
    source: Tokens
    same: dict[int, int]
    """From the draft's positions, in order, to the source's positions that have the same term."""
    firm: dict[int, int]
    """Those of `same` that can't be chance: they are in a run, or the term occurs once on each side."""
    swaps: list[tuple[range, range]]
    """The draft's positions, and the source's that they are a synonym of."""
    links: dict[int, int]
    """`same`, and the last positions of each swap."""

    @cached_property
    def _sure(self) -> list[tuple[int, int]]:
        return [*self.firm.items(), *((new[-1], old[-1]) for new, old in self.swaps)]

    @cached_property
    def reglued(self) -> list[tuple[int, int]]:
        """The firm pairs and swaps that have other function words or symbols around them."""
        draft, source = self.draft, self.source
        return [
            (d, s)
            for d, s in self._sure
            if draft.glue[d] != source.glue[s] or draft.glue_before(d) != source.glue_before(s)
        ]

    @cached_property
    def joints(self) -> list[tuple[list[Word], list[Word]]]:
        """The two sides' glue, where it differs between the same two words of one sentence."""
        draft, source = self.draft, self.source
        return [
            (draft.glue[d], source.glue[s])
            for d, s in self.links.items()
            if draft.glue[d] != source.glue[s]
            and self.links.get(d + 1) == s + 1
            and draft.sentences[d] == draft.sentences[d + 1]
            and source.sentences[s] == source.sentences[s + 1]
        ]

    @cached_property
    def spelled_out(self) -> tuple[set[int], set[int]]:
        """Positions on each side of words that only one spells in kana, and the analyser then miscuts."""
        new: set[int] = set()
        old: set[int] = set()
        for kanji, kana in _spelled_out(self.draft, self.source, self.links):
            new.update(kanji)
            old.update(kana)
        for kanji, kana in _spelled_out(self.source, self.draft, {s: d for d, s in self.links.items()}):
            old.update(kanji)
            new.update(kana)
        return new, old

    @cached_property
    def sentences(self) -> set[tuple[int, int]]:
        """The draft's sentences, with each of the source's that they draw on."""
        shared = Counter([(self.draft.sentences[d], self.source.sentences[s]) for d, s in self._sure])
        return {sentences for sentences, count in shared.items() if count >= _MIN_SHARED}


def pair(draft: Tokens, source: Tokens, thesaurus: Thesaurus | None) -> Pairing:
    same = _same_terms(draft.terms, source.terms)
    once = _unique(draft.terms) & _unique(source.terms)
    firm = {
        d: s
        for d, s in same.items()
        if same.get(d - 1) == s - 1 or same.get(d + 1) == s + 1 or draft.terms[d] in once
    }
    swaps = _swaps(draft, source, same, thesaurus) if thesaurus else []
    links = same | {new[-1]: old[-1] for new, old in swaps}
    return Pairing(draft, source, same, firm, swaps, dict(sorted(links.items())))


def _spelled_out(kanji: Tokens, kana: Tokens, links: dict[int, int]) -> Iterator[tuple[range, range]]:
    """Unpaired words whose reading stands beside their neighbour in the other text: 類似性 and るいじせい."""
    for start, end in pairwise([-1, *sorted(links), len(kanji.terms)]):
        if end - start > 1 and (anchor := links.get(start, links.get(end))) is not None:
            gap = kanji.content[start + 1 : end]
            reading = "".join([word.reading for word in gap]).translate(_TO_HIRAGANA)
            if len(reading) >= _MIN_READING:
                at = kana.places[anchor]
                near = kana.words[max(0, at - len(reading) - 1) : at + len(reading) + 2]
                written = "".join([word.surface for word in near])
                if reading in written and "".join([word.surface for word in gap]) not in written:
                    yield (
                        range(start + 1, end),
                        range(links.get(start, -1) + 1, links.get(end, len(kana.terms))),
                    )


def _unique(terms: list[str]) -> set[str]:
    return {term for term, count in Counter(terms).items() if count == 1}


def _same_terms(draft: list[str], source: list[str]) -> dict[int, int]:
    """Greedy tiling, in time that grows with the texts' length and not with its square."""
    same: dict[int, int] = {}
    taken: set[int] = set()
    for length in _RUN_LENGTHS:
        starts: dict[tuple[str, ...], list[int]] = {}
        for s, run in enumerate(_runs(source, length)):
            if s not in taken:
                starts.setdefault(run, []).append(s)
        shift = 0
        for d, run in enumerate(_runs(draft, length)):
            if d not in same and run in starts and same.keys().isdisjoint(range(d, d + length)):
                s = _take_nearest(starts[run], d + shift, length, taken)
                end = d
                while 0 <= s < len(source) and s not in taken and end < len(draft) and end not in same:
                    if draft[end] != source[s]:
                        break
                    same[end] = s
                    taken.add(s)
                    end, s = end + 1, s + 1
            if d in same:
                shift = same[d] - d
    return dict(sorted(same.items()))


def _runs(terms: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(terms[skip:] for skip in range(length)), strict=False)


def _take_nearest(starts: list[int], expected: int, length: int, taken: set[int]) -> int:
    """The start of the free run that is nearest to where one is expected, or -1."""
    while starts:
        at = bisect_left(starts, expected)
        if at == len(starts) or (at and expected - starts[at - 1] < starts[at] - expected):
            at -= 1
        start = starts.pop(at)
        if taken.isdisjoint(range(start, start + length)):
            return start
    return -1


def _swaps(
    draft: Tokens, source: Tokens, same: dict[int, int], thesaurus: Thesaurus
) -> list[tuple[range, range]]:
    used_new, used_old = set(same), set(same.values())
    old_keys: dict[int, list[tuple[range, str]]] = {}
    for old, key in _free_keys(source, used_old, thesaurus):
        old_keys.setdefault(old.start, []).append((old, key))
    offers = []
    for new, key in _free_keys(draft, used_new, thesaurus):
        synonyms, related = thesaurus.synonyms(key), thesaurus.related(key)
        if not (synonyms or related):
            continue
        before = _anchor(draft, same, new.start, -1)
        after = _anchor(draft, same, new[-1], 1)
        nearby = {
            *(range(before + 1, before + 1 + _REACH) if before is not None else ()),
            *(range(after - _REACH, after) if after is not None else ()),
        }
        for start in nearby & old_keys.keys():
            for old, old_key in old_keys[start]:
                # 行っ may be read as 行う on one side and 行く on the other.
                reworded = draft.content[new.start].surface != source.content[start].surface or len(new) > 1
                if reworded and (old_key in synonyms or old_key in related):
                    touching = (same.get(new.start - 1) == start - 1) + (same.get(new.stop) == old.stop)
                    strength = 1 if old_key in synonyms else related[old_key]
                    if strength >= (1, _STRONGLY_RELATED, _RELATED)[touching]:
                        offers.append((touching + strength, len(new) + len(old), new, old))
    swaps = []
    for _, _, new, old in sorted(offers, key=lambda offer: (-offer[0], -offer[1])):
        if used_new.isdisjoint(new) and used_old.isdisjoint(old):
            used_new.update(new)
            used_old.update(old)
            swaps.append((new, old))
    return sorted(swaps, key=lambda swap: swap[0].start)


def _anchor(draft: Tokens, same: dict[int, int], position: int, step: int) -> int | None:
    """The source's position for the nearest paired word in that direction, within the sentence."""
    for near in range(position + step, position + step * (_REACH + 1), step):
        if near in same and draft.sentences[near] == draft.sentences[position]:
            return same[near]
    return None


def _free_keys(side: Tokens, used: set[int], thesaurus: Thesaurus) -> Iterator[tuple[range, str]]:
    for at, term in enumerate(side.terms):
        # An affix is no word of its own: 歩行者 → 通行人 is not 者 → 人.
        if at not in used and side.content[at].kind is not Kind.AFFIX:
            yield range(at, at + 1), term
    for start, end, key in thesaurus.compounds(side.terms):
        if used.isdisjoint(range(start, end)) and side.sentences[start] == side.sentences[end - 1]:
            yield range(start, end), key
