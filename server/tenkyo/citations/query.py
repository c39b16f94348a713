"""A claim's words, weighted for looking it up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tenkyo.citations.claims import Claim
from tenkyo.language.background import Floats, Keys, pair_keys, rarity
from tenkyo.language.features import KANJI, PAIR, TERM, keys_of
from tenkyo.language.folding import fold
from tenkyo.language.prose import Prose, Sentence, analyse, terms
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.language.words import Kind, term_key
from tenkyo.library.snapshot import Library
from tenkyo.spans import Span

Language = Literal["ja", "en", "other"]

# Words that say that someone said something, which the source has no reason to hold.
_REPORTING = frozenset(
    terms(
        """文献、論文、研究、先行、報告、述べる、指摘、示す、結論、考察、論じる、主張、知る、分かる、挙げる、例えば、
        本稿、既存、従来、参照、著者、解説、彼ら、行う、言及、紹介。"""
    )
    + terms(
        """et al study paper work author report show shown find found demonstrate suggest according
        previous previously recent recently example see note argue claim conclude reveal indicate describe
        colleagues"""
    )
)
# Authors (深谷ら, Smith et al.), and the English that a Japanese sentence gives in brackets after a term.
_ASIDES = re.compile(
    r"(?:(?:[一-鿿々]{1,3}[・,])*[一-鿿々]{1,3}(?<![自彼我])|[A-Za-z-]+ ?)ら"
    r"(?:[はがのも ,(]|によ|と[^ぁ-ん]|$)"
    r"|\b[A-Z][\w-]+ (?:et al|and colleagues)|(?<=[ァ-ヺー一-鿿]) ?\([A-Za-z]+ [A-Za-z][^()]*\)"
)
_TWO_AUTHORS = re.compile(r"\b[A-Z][\w-]+ (?:and|&) [A-Z][\w-]+[ ,(]*$")
# More would add only weak relatives, at a cost for each.
_RELATIVES = 24
# A long sentence cites a work for the few words beside the marker.
_DECAY = 0.85

_KANA = re.compile("[ぁ-ゖァ-ヺ]")
# A Japanese paper has English abstracts and examples, and an English one may have Japanese examples.
_JAPANESE_SHARE = 0.3
# English has about 0.4. French and German have a few words that are spelled like English ones.
_ENGLISH_SHARE = 0.12
_SHORT_CLAUSE = 16


@dataclass(frozen=True, slots=True, eq=False)
class Query:
    claim: Claim
    prose: Prose
    anchor: int
    """Where the marker stands in `prose.text`."""
    language: Language
    terms: dict[str, float]
    """The weight of each distinct term but authors and reporting words. `keys` begins with them."""
    keys: Keys
    kinds: NDArray[np.intp]
    weights: Floats
    numbers: NDArray[np.bool_]
    """Which terms are numbers."""
    nearness: Floats
    """For each term, from 1 beside the marker down towards 0."""
    relatives: tuple[Keys, NDArray[np.intp], Floats]
    """The keys that can stand for a term, which term each stands for, and how well."""
    translated: bool
    """Whether the relatives are the terms' translations, for a source in the other language."""


def language_of(sentences: Sequence[Sentence]) -> Language:
    """Kana tell Japanese from Chinese, and function words tell English from its neighbours."""
    if sum(bool(_KANA.search(sentence.text)) for sentence in sentences) > len(sentences) * _JAPANESE_SHARE:
        return "ja"
    words = [word for sentence in sentences for word in sentence.words if word.surface.isalpha()]
    english = sum(
        word.kind is Kind.FUNCTION and len(word.surface) > 1 and word.surface.isascii() for word in words
    )
    # A short clause may have no function word at all.
    short = len(words) < _SHORT_CLAUSE and all(word.surface.isascii() for word in words)
    return "en" if short or english > len(words) * _ENGLISH_SHARE else "other"


def build_query(claim: Claim, library: Library, thesaurus: Thesaurus, translated: bool = False) -> Query:
    prose = analyse(claim.masked)
    anchor = len(fold(claim.masked[: claim.anchor]))
    asides = [*_ASIDES.finditer(prose.text), *_TWO_AUTHORS.finditer(prose.text, max(anchor - 60, 0), anchor)]
    aside = {at for match in asides for at in range(*match.span())}
    placed = [
        (word, span)
        for sentence in prose.sentences
        for word, span in zip(sentence.words, sentence.word_spans(), strict=True)
        if span.start not in aside and word.term not in _REPORTING
    ]
    words = tuple(word for word, _ in placed)
    content = [(word.term, span) for word, span in placed if word.term]
    weights = {term: library.weight(term) for term, _ in content}
    before = sum(span.start < anchor for _, span in content)
    nearness = dict.fromkeys(weights, 0.0)
    for number, (term, _) in enumerate(content):
        nearness[term] = max(nearness[term], _DECAY ** abs(number + 0.5 - before))
    kept = "".join(word.surface for word in words if word.term)
    features = keys_of([Sentence(Span(0, 0), kept, words)])
    pairs, kanji = (np.unique(features.keys[features.kinds == kind]) for kind in (PAIR, KANJI))
    others = np.concatenate([pairs, kanji])
    relatives = list(_relatives([term for term, _ in content], list(weights), thesaurus, translated))
    return Query(
        claim,
        prose,
        anchor,
        language_of(prose.sentences),
        weights,
        np.concatenate([np.array([term_key(term) for term in weights], np.uint32), others]),
        np.repeat([TERM, PAIR, KANJI], [len(weights), len(pairs), len(kanji)]),
        np.concatenate([np.array(list(weights.values()), np.float32), rarity(others)]),
        np.array([term[0].isdigit() for term in weights], np.bool_),
        np.array(list(nearness.values()), np.float32),
        (
            np.array([key for key, _, _ in relatives], np.uint32),
            np.array([column for _, column, _ in relatives], np.intp),
            np.array([strength for _, _, strength in relatives], np.float32),
        ),
        translated,
    )


def _relatives(
    run: list[str], distinct: list[str], thesaurus: Thesaurus, translated: bool
) -> Iterator[tuple[int, int, float]]:
    columns = {term: column for column, term in enumerate(distinct)}
    entries = [(term, [term]) for term in distinct]
    entries += [(key, run[start:end]) for start, end, key in thesaurus.compounds(run)]
    for key, parts in entries:
        found = (
            dict.fromkeys(sorted(thesaurus.translations(key)), 1.0) if translated else thesaurus.related(key)
        )
        for relative, strength in list(found.items())[:_RELATIVES]:
            # A term of the claim can't stand for another of its terms too.
            if relative not in columns:
                yield from ((_key(relative), columns[part], strength) for part in parts)


def _key(entry: str) -> int:
    """A compound is looked up by its last two terms."""
    if " " not in entry:
        return term_key(entry)
    keys = np.array([term_key(term) for term in entry.split(" ")[-2:]], np.uint32)
    return int(pair_keys(keys[:1], keys[1:])[0])
