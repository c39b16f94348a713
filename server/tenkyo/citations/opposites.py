"""What a sentence affirms and denies, and what it compares with what."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from tenkyo.citations.kernel import tree_of
from tenkyo.citations.statements import Statement
from tenkyo.language.dependencies import Tree
from tenkyo.language.words import Kind, Word
from tenkyo.spans import Span


@dataclass(frozen=True, slots=True)
class Stance:
    """A word that is affirmed or denied."""

    term: str
    span: Span
    """With the words that inflect or deny it."""
    denied: bool
    asserted: bool = True
    """False where it only picks something out ("the words that are not listed") or sets a condition."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """`subject` is more `quality` than `standard`, which may be left unsaid."""

    span: Span
    subject: frozenset[str]
    standard: frozenset[str]
    quality: Stance


_DENIALS = ("ない", "無い", "ず", "ぬ")
_DENYING_PREFIXES = ("不", "非", "未", "無")
# Negative in form only, or leaving the matter open.
_NO_STANCE = re.compile(
    "なけれ|なくて[はも]|ねば|ざるを|だけで|のみ|ばかり|かも|ないか|かどうか|わけで|とは$"
)
_IDIOMS = ("過ぎる", "限る", "関わる", "拘わる", "知れる", "問う", "違い", "他", "来る", "行く")
_CONDITION = re.compile("ば|たら|たり|ほど|ように|ために|ことに|ことで|ことがあ|もの|より")
_ENGLISH_DENIAL = re.compile(r"not?|never|cannot|neither|nor|without|none|unable|fail(?:s|ed)?|.*n't")
_DENIED_WORDS = 3
_ENGLISH_OPENERS = ("if", "whether", "unless", "who", "without")


def stances(statement: Statement) -> list[Stance]:
    find = _japanese_stances if statement.sentence.japanese else _english_stances
    return list(find(statement))


def _japanese_stances(statement: Statement) -> Iterator[Stance]:
    words, spans = statement.sentence.words, statement.spans
    for number, following in pairwise([*statement.content, len(words)]):
        word = words[number]
        end = next((n for n in range(number + 1, following) if words[n].kind is Kind.SYMBOL), following)
        tail = words[number + 1 : end]
        denials = sum(other.lemma in _DENIALS for other in tail)
        able = end == following < len(words) and not tail and words[following].lemma == "可能"
        # A noun that only takes a particle is spoken of, and neither affirmed nor denied.
        inflected = any(other.form for other in (word, *tail[:1]))
        if not (denials or able or inflected or word.kind is Kind.MODIFIER or word.lemma.startswith("最")):
            continue
        ending = "".join(other.surface for other in tail)
        if word.term in _IDIOMS or word.kind is Kind.NUMBER or _NO_STANCE.search(ending):
            continue
        prefixed = number > 0 and words[number - 1].surface in _DENYING_PREFIXES
        only = bool(denials) and any(other.lemma == "しか" for other in words[max(number - 4, 0) : end])
        modifies = end == following < len(words) and not able and _leans_on(words[end - 1], words[end])
        yield Stance(
            word.term,
            Span(spans[number - prefixed].start, spans[end - 1].end),
            (denials + prefixed + only) % 2 == 1,
            not (modifies or only or _CONDITION.search(ending)),
        )


def _leans_on(word: Word, following: Word) -> bool:
    """Whether a word only qualifies the next one, as an attribute, an adverb or a part of a compound."""
    bare = (
        word.kind is Kind.MODIFIER
        and not word.form.startswith("終止")
        and following.kind is not Kind.MODIFIER
    )
    return bare or word.form.startswith("連体") or following.kind is Kind.AFFIX or following.term in _IDIOMS


def _english_stances(statement: Statement) -> Iterator[Stance]:
    words, spans = statement.sentence.words, statement.spans
    denial, asserted, reached = None, True, 0
    for number, word in enumerate(words):
        asserted = word.surface in ",;" or (asserted and word.lemma not in _ENGLISH_OPENERS)
        if _ENGLISH_DENIAL.fullmatch(word.lemma):
            denial, reached = number, 0
        elif word.kind is Kind.SYMBOL or word.lemma in ("only", "but"):
            denial = None
        elif word.term and word.kind is not Kind.NUMBER and not word.lemma.endswith(("ly", "significant")):
            start = spans[number if denial is None else denial].start
            yield Stance(
                word.term, Span(start, spans[number].end), denial is not None, asserted and not reached
            )
            # "No detectable weight loss": the later words are denied less surely than the first.
            reached += denial is not None
        if denial is None or reached > _DENIED_WORDS:
            denial, reached = None, 0


_COMPARES = re.compile("より|比べ|比較|方が|ほうが|[上下]回|凌")
_STANDARD = re.compile("[^に,、]より[もは]?$")
_SUBJECT = re.compile("[はが]$")
_PREFERRED = re.compile("(?:方|ほう)が$")
_SURPASSES = frozenset(("上回る", "下回る", "凌ぐ", "outperform", "exceed", "surpass"))


def comparisons(statement: Statement) -> list[Comparison]:
    if not statement.sentence.japanese:
        return list(_english_comparisons(statement))
    return list(_japanese_comparisons(statement)) if _COMPARES.search(statement.sentence.text) else []


def _terms(words: Sequence[Word]) -> frozenset[str]:
    return frozenset(word.term for word in words if word.term)


def _japanese_comparisons(statement: Statement) -> Iterator[Comparison]:
    tree, words, spans = tree_of(statement.sentence), statement.sentence.words, statement.spans
    edges = list(accumulate(map(len, tree.nodes), initial=0))
    texts = ["".join(word.surface for word in node).rstrip(",、") for node in tree.nodes]
    gradable = {word.term for word in words if word.kind is not Kind.AFFIX and word.pos != "副詞"}
    qualities = [
        stance
        for stance in stances(statement)
        if stance.term in gradable and not stance.span.of(statement.prose.text).endswith("に")
    ]
    for subject, standard in _sides(tree, texts):
        nodes = [subject] if standard is None else [subject, standard]
        after = spans[edges[max(nodes) + 1] - 1].end
        if quality := next(
            (q for q in qualities if q.span.start >= after and q.term not in ("比べる", "比較")), None
        ):
            firsts = [edges[_phrase_start(tree, texts, node)] for node in nodes]
            sides = [
                _terms(words[first : edges[node + 1]]) for first, node in zip(firsts, nodes, strict=True)
            ]
            span = Span(spans[min(firsts)].start, quality.span.end)
            yield Comparison(span, sides[0], frozenset().union(*sides[1:]), quality)


def _sides(tree: Tree, texts: Sequence[str]) -> Iterator[tuple[int, int | None]]:
    """The nodes of each subject and its standard: AはBより, Bに比べAの方が, AがBを上回る, Aの方が."""
    preferred = [node for node, text in enumerate(texts) if _PREFERRED.search(text)]
    alone = set(preferred)
    for node, (text, following) in enumerate(pairwise(texts)):
        surpassed = text.endswith("を") and _SURPASSES & _terms(tree.nodes[tree.heads[node]])
        compared = text.endswith(("に", "と")) and following.startswith(("比べ", "比較"))
        if surpassed or compared or _STANDARD.search(text):
            earlier = [
                other for other in range(_phrase_start(tree, texts, node)) if _SUBJECT.search(texts[other])
            ]
            if subjects := preferred or earlier:
                subject = min(subjects, key=lambda other: abs(other - node))
                alone.discard(subject)
                yield subject, node
    yield from ((node, None) for node in sorted(alone))


def _phrase_start(tree: Tree, texts: Sequence[str], node: int) -> int:
    """The first node under this one, short of a comma or the other side of the comparison."""
    first = node
    while first and tree.heads[first - 1] <= node and tree.nodes[first - 1][-1].surface not in ",、":
        if _SUBJECT.search(texts[first - 1]) or _STANDARD.search(texts[first - 1]):
            break
        first -= 1
    return first


# How many words on either side of "than" are taken for what is compared.
_REACH = 8
_LESS = ("less", "fewer")


def _english_comparisons(statement: Statement) -> Iterator[Comparison]:
    words, spans = statement.sentence.words, statement.spans
    for number, (word, following) in enumerate(pairwise(words)):
        quality = number if word.term in _SURPASSES else 0
        if word.lemma == "than" and following.kind is not Kind.NUMBER:
            quality = _comparative(words, number)
        if not quality:
            continue
        start, end = max(quality - _REACH, 0), min(number + _REACH, len(words))
        # "Higher in women than in men" has its subject after the quality.
        inverted = following.lemma in ("in", "for", "among", "on", "with") and number > quality + 1
        yield Comparison(
            Span(spans[start].start, spans[end - 1].end),
            _terms(words[quality + 1 : number] if inverted else words[start:quality]),
            _terms(words[number + 1 : end]),
            Stance(words[quality].term, spans[quality], words[quality - 1].lemma in _LESS),
        )


def _comparative(words: Sequence[Word], than: int) -> int:
    """The word that "than" grades, or 0."""
    for number in range(than - 1, max(than - _REACH, 0), -1):
        word = words[number]
        graded = word.lemma.endswith(("er", "worse")) or words[number - 1].lemma in ("more", *_LESS)
        if word.term and graded and word.lemma != "rather":
            return number
    return 0
