"""A submission as arrays, with what is not the student's own writing left out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tenkyo.formats.document import SKIP, Block, Document
from tenkyo.language.background import Keys, pair_keys
from tenkyo.language.features import KANJI, PAIR, TERM, keys_of
from tenkyo.language.prose import Placed, Sentence, analyse
from tenkyo.language.words import Kind, Word, term_key
from tenkyo.reuse.distance import frequencies
from tenkyo.reuse.side import paragraphs
from tenkyo.spans import Span

PHRASE = max(TERM, PAIR, KANJI) + 1
PHRASE_WORDS = 3
# A rewriter splits and joins short sentences freely, and they agree by chance. Values from 5 to 14 do alike.
FEWEST_TERMS = 8
# A run this long that the template has too is the template's. Shorter ones are common by chance.
TEMPLATE_WORDS = 6
# Two students may quote the same lines. Shorter "quotations" are terms and titles.
SHORTEST_QUOTATION = 20
# Beyond this share of a document, quotation marks would be a way to escape comparison.
MOST_QUOTED = 1 / 3


@dataclass(frozen=True, slots=True)
class Profile:
    """Parallel arrays, with an entry for each term, kanji and phrase in each statement."""

    keys: Keys
    rows: NDArray[np.int32]
    kinds: NDArray[np.int8]
    sizes: NDArray[np.intp]
    """The number of terms in each statement."""
    terms: frozenset[str]
    frequencies: Counter[str]
    """What the first paper's distance counts."""
    japanese: bool


def sentences_of(document: Document) -> list[Placed]:
    """The sentences that the live check reads."""
    analysed = ((block.start, analyse(block.masked)) for block in paragraphs(document))
    return [Placed(prose, sentence, start) for start, prose in analysed for sentence in prose.sentences]


def statements_of(document: Document) -> list[list[Placed]]:
    """The sentences, with each short one joined to those after it."""
    statements: list[list[Placed]] = []
    terms = FEWEST_TERMS
    for placed in sentences_of(document):
        if terms >= FEWEST_TERMS:
            statements.append([])
            terms = 0
        statements[-1].append(placed)
        terms += len(placed.sentence.terms)
    return statements


def profile_of(documents: Iterable[Document]) -> Profile:
    statements = [statement for document in documents for statement in statements_of(document)]
    sentences = [placed.sentence for statement in statements for placed in statement]
    owners = np.arange(len(statements)).repeat([len(statement) for statement in statements])
    features = keys_of(sentences)
    single = features.kinds != PAIR
    phrases, phrase_rows, _ = _runs(sentences, PHRASE_WORDS)
    keys = np.concatenate([features.keys[single], phrases])
    rows = owners[np.concatenate([features.rows[single], phrase_rows])]
    kinds = np.concatenate([features.kinds[single], np.full(len(phrases), PHRASE)])
    _, once = np.unique(keys.astype(np.uint64) << np.uint64(32) | rows.astype(np.uint64), return_index=True)
    words = [word for sentence in sentences for word in sentence.words if word.term]
    return Profile(
        keys[once],
        rows[once].astype(np.int32),
        kinds[once].astype(np.int8),
        np.bincount(owners[features.rows[features.kinds == TERM]], minlength=len(statements)),
        frozenset([word.term for word in words]),
        frequencies(words),
        2 * sum(sentence.japanese for sentence in sentences) > len(sentences),
    )


def template_runs(documents: Iterable[Document]) -> Keys:
    """What `own_writing` recognises the template by."""
    sentences = [
        each
        for document in documents
        for block in document.blocks
        for each in analyse(block.masked).sentences
    ]
    return np.unique(_runs(sentences, TEMPLATE_WORDS)[0])


def own_writing(document: Document, template: Keys, credited: Sequence[Span]) -> Document:
    """The document with the template's wording, quotations and the `credited` stretches masked."""
    quotations = [span for span in document.quotations if span.length >= SHORTEST_QUOTATION]
    if sum(span.length for span in quotations) > MOST_QUOTED * sum(len(b.masked) for b in document.blocks):
        quotations = []
    spans = [*credited, *quotations, *(_from_template(document, template) if len(template) else ())]
    if not spans:
        return document
    hidden = np.zeros(len(document.text), np.bool_)
    for span in spans:
        hidden[span.start : span.end] = True
    return replace(document, blocks=tuple(_masked(block, hidden) for block in document.blocks))


def _masked(block: Block, hidden: NDArray[np.bool_]) -> Block:
    inside = hidden[block.start : block.end]
    if not inside.any():
        return block
    return replace(
        block, masked="".join(SKIP if hide else c for c, hide in zip(block.masked, inside, strict=True))
    )


def _from_template(document: Document, template: Keys) -> Iterator[Span]:
    sentences = sentences_of(document)
    keys, rows, firsts = _runs([placed.sentence for placed in sentences], TEMPLATE_WORDS)
    known = np.isin(keys, template)
    located = -1
    spans: list[Span] = []
    for row, first in zip(rows[known].tolist(), firsts[known].tolist(), strict=True):
        if row != located:
            placed, located = sentences[row], row
            spans = [span for span, word in zip(placed.spans(), placed.words, strict=True) if _is_word(word)]
        yield Span(spans[first].start, spans[first + TEMPLATE_WORDS - 1].end)


def _runs(sentences: Sequence[Sentence], length: int) -> tuple[Keys, NDArray[np.intp], NDArray[np.intp]]:
    """The key of each run of words, function words included, with its sentence and its place there."""
    listed = [[w.key or term_key(w.lemma or w.surface) for w in s.words if _is_word(w)] for s in sentences]
    sizes = np.array([len(keys) for keys in listed], np.intp)
    words = np.array([key for keys in listed for key in keys], np.uint32)
    rows = np.arange(len(listed)).repeat(sizes)
    starts = np.flatnonzero(rows[: max(0, len(rows) - length + 1)] == rows[length - 1 :])
    keys = words[starts]
    for step in range(1, length):
        keys = pair_keys(keys, words[starts + step])
    return keys, rows[starts], starts - (sizes.cumsum() - sizes)[rows[starts]]


def _is_word(word: Word) -> bool:
    return word.kind is not Kind.SYMBOL
