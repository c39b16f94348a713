"""Fitting a match's edges to the words that are really shared."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel

from tenkyo.language.prose import Placed

# A neighbouring sentence of the source was joined in if it alone has this many of the draft's terms,
# and they are this share of its own.
JOINED_TERMS, JOINED_SHARE = 2, 0.3
# A sentence is cut where a copied run of this many words begins after this many words with no common term.
COPIED_RUN, OWN_RUN = 8, 8


def widen(draft: Sequence[Placed], source: Sequence[Placed], first: int, last: int) -> Sequence[Placed]:
    """`source[first : last + 1]`, with the neighbours that the draft's sentences also draw on."""
    missing = _terms(draft) - _terms(source[first : last + 1])

    def was_joined(sentence: Placed) -> bool:
        terms = _terms([sentence])
        supplied = terms & missing
        if len(supplied) < max(JOINED_TERMS, JOINED_SHARE * len(terms)):
            return False
        missing.difference_update(supplied)
        return True

    while first > 0 and was_joined(source[first - 1]):
        first -= 1
    while last + 1 < len(source) and was_joined(source[last + 1]):
        last += 1
    return source[first : last + 1]


def trim(passage: Sequence[Placed], other: Sequence[Placed]) -> list[Placed]:
    """The passage without a long start or end of its own, where the rest of that sentence is copied."""
    known = _terms(other)
    theirs = [word.lemma for sentence in other for word in sentence.words]
    trimmed = list(passage)
    if cut := _own_words(trimmed[0], known, theirs, 1):
        trimmed[0] = replace(trimmed[0], first=cut)
    if cut := _own_words(trimmed[-1], known, theirs, -1):
        trimmed[-1] = replace(trimmed[-1], last=-cut)
    return trimmed


def _own_words(sentence: Placed, known: set[str], theirs: list[str], step: int) -> int:
    """How many words to cut from the sentence's start, or with `step` -1 from its end."""
    words = sentence.words[::step]
    if sum(word.term in known for word in words[:OWN_RUN]) > 1:
        return 0
    blocks = Indel.editops([word.lemma for word in words], theirs[::step]).as_matching_blocks()
    cut = next((block.a for block in blocks if block.size >= COPIED_RUN), 0)
    terms = [word.term for word in words[:cut] if word.term]
    if cut < OWN_RUN or 4 * sum(term in known for term in terms) > len(terms):
        return 0
    return cut


def _terms(sentences: Sequence[Placed]) -> set[str]:
    return {word.term for sentence in sentences for word in sentence.words if word.term}
