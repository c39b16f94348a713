"""How a passage differs from its source: the evidence that a finding shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from tenkyo.findings import Change, Closeness, Swap
from tenkyo.language.prose import Placed
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.language.words import Kind, Word
from tenkyo.reuse.changes import changes
from tenkyo.reuse.distance import distance
from tenkyo.reuse.explain_pairing import Pairing, Tokens, pair
from tenkyo.spans import Span

# The share of the draft's words that stand as in the source. It leaves room for a PDF's misread characters.
VERBATIM = 0.95
# The share of its content words that keep a neighbour. It best tells surface edits from heavy rewrites.
EDITED = 0.55


@dataclass(frozen=True, slots=True)
class Explanation:
    closeness: Closeness
    distance: float
    draft_marks: tuple[Span, ...]
    """The shared words in order, in the document's offsets. A shared phrase is one span."""
    source_marks: tuple[Span, ...]
    swaps: tuple[Swap, ...]
    changes: tuple[Change, ...]


def explain(draft: Sequence[Placed], source: Sequence[Placed], thesaurus: Thesaurus | None) -> Explanation:
    pairing = pair(Tokens(draft), Tokens(source), thesaurus)
    new, old = pairing.draft, pairing.source
    phrases = _phrases(pairing)
    in_draft, in_source = _Locator(new), _Locator(old)
    swaps = tuple(
        Swap(
            _wording(old, before),
            _wording(new, after),
            in_source.span(old.places[before[0]], old.places[before[-1]]),
            in_draft.span(new.places[after[0]], new.places[after[-1]]),
        )
        for after, before in pairing.swaps
    )
    return Explanation(
        _closeness(pairing),
        distance(new.words, old.words, thesaurus),
        tuple(in_draft.span(d, d + size - 1) for d, _, size in phrases),
        tuple(sorted(in_source.span(s, s + size - 1) for _, s, size in phrases)),
        swaps,
        changes(pairing),
    )


class _Locator:
    def __init__(self, side: Tokens) -> None:
        self._side = side
        self._spans: dict[int, list[Span]] = {}

    def span(self, first: int, last: int) -> Span:
        """From one of `Tokens.words` to another of the same sentence, in the document."""
        number = self._side.sentence_of[first]
        placed = self._side.passage[number]
        if number not in self._spans:
            self._spans[number] = placed.sentence.word_spans()
        spans, shift = self._spans[number], placed.first - self._side.starts[number]
        folded = Span(spans[first + shift].start, spans[last + shift].end)
        return placed.prose.locate(folded).shifted(placed.offset)


def _phrases(pairing: Pairing) -> list[tuple[int, int, int]]:
    """Shared stretches within a sentence: the first word on each side, and how many words."""
    draft, source = pairing.draft, pairing.source
    paired = {draft.places[d]: source.places[s] for d, s in pairing.same.items()}

    def shared(d: int, s: int, anchor_d: int, anchor_s: int) -> bool:
        return (
            0 <= d < len(draft.words)
            and 0 <= s < len(source.words)
            and (paired.get(d) == s if draft.words[d].term else _same_glue(draft.words[d], source.words[s]))
            and draft.sentence_of[d] == draft.sentence_of[anchor_d]
            and source.sentence_of[s] == source.sentence_of[anchor_s]
        )

    phrases = []
    done = 0
    for d, s in paired.items():
        if d >= done:
            size = 1
            while shared(d + size, s + size, d, s):
                size += 1
            done = d + size
            # A particle goes with the word before it, but the words that open a sentence have none.
            opening = d - draft.starts[draft.sentence_of[d]]
            alike = opening == s - source.starts[source.sentence_of[s]] and all(
                shared(d - n, s - n, d, s) for n in range(1, opening + 1)
            )
            back = opening if alike else 0
            phrases.append((d - back, s - back, size + back))
    return phrases


def _same_glue(a: Word, b: Word) -> bool:
    # 、 and ， are a journal's style, not a writer's wording.
    return a.lemma == b.lemma or (a.surface in "、," and b.surface in "、,")


def _closeness(pairing: Pairing) -> Closeness:
    same, links, size = pairing.same, pairing.links, len(pairing.draft.terms)
    in_runs = sum(links.get(d - 1) == s - 1 or links.get(d + 1) == s + 1 for d, s in same.items())
    if same and not pairing.swaps and sum(_is_intact(pairing, d) for d in same) >= VERBATIM * size:
        return "verbatim"
    return "edited" if same and in_runs >= EDITED * size else "paraphrase"


def _is_intact(pairing: Pairing, position: int) -> bool:
    """Whether a word and what follows it are as in the source, whose sentence may run on."""
    draft, partner = pairing.draft, pairing.same[position]
    new, old = _spelling(draft, position), _spelling(pairing.source, partner)
    if position + 1 == len(draft.terms) or draft.sentences[position + 1] != draft.sentences[position]:
        return new == old[: len(new)]
    return new == old and pairing.same.get(position + 1) == partner + 1


def _spelling(side: Tokens, position: int) -> list[str]:
    return [
        word.surface.casefold()
        for at, word in enumerate((side.content[position], *side.glue[position]), side.places[position])
        if word.kind is not Kind.SYMBOL and side.sentence_of[at] == side.sentences[position]
    ]


def _wording(side: Tokens, positions: range) -> str:
    """The words as written, but for a Japanese inflection, which would be cut off: 使う rather than 使っ."""
    *first, last = side.words[side.places[positions[0]] : side.places[positions[-1]] + 1]
    inflected = last.form and not last.form.startswith(("終止形", "連体形"))
    parts = [*(word.surface for word in first), last.lemma if inflected else last.surface]
    return ("" if last.reading else " ").join(parts)
